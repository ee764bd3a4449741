"""Cuts a text at its marks, so that a template can wrap the pieces without ever handling markup."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rr_expansion import Mark, Marked
from rr_indexer.lexicon.passages import Passage
from rr_mappings.documents import Mention

Marking = TypeVar("Marking", Mark, Mention)

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


def pieces(text: str, spans: Iterable[Marking]) -> Iterator[tuple[str, Marking | None]]:
    """All of the text, in order. Of spans that overlap, the first is kept."""
    done = 0
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if span.start >= done:
            yield text[done : span.start], None
            yield text[span.start : span.end], span
            done = span.end
    yield text[done:], None


def marked(passage: Passage) -> Marked:
    return Marked(passage.text, tuple(Mark(start, end, "word") for start, end in passage.spans))


def paragraphs(text: str, mentions: Iterable[Mention]) -> list[list[tuple[str, Mention | None]]]:
    found: list[list[tuple[str, Mention | None]]] = [[]]
    for piece, mention in pieces(text, mentions):
        first, *others = [piece] if mention else _PARAGRAPH_BREAK.split(piece)
        found[-1].append((first, mention))
        found += [[(other, None)] for other in others]
    return found
