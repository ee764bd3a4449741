"""Finds where a page's headline ends."""

from rr_indexer.names.page import LINE, PARAGRAPH, USUAL, Page

_LONGEST_HEADLINE = 30


def body_start(page: Page, text_start: int) -> int:
    """The first token after the title, and after the first line of the text if that is a headline too.

    It is one if a blank line follows it, and it repeats the title or is not written as a sentence.
    """
    gaps = page.gaps[text_start + 1 : text_start + _LONGEST_HEADLINE + 1].tolist()
    length = next((count for count, gap in enumerate(gaps, 1) if gap >= LINE), 0)
    if not length or gaps[length - 1] != PARAGRAPH:
        return text_start
    end = text_start + length
    if text_start:
        return end if page.words[:text_start] == page.words[text_start:end] else text_start
    stands_out = page.styles[0] not in (USUAL, page.styles[end])
    return end if stands_out or page.words[end - 1][-1] not in '.!"”' else 0
