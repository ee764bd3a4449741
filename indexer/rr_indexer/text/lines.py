"""Tells the line breaks that end something from those of hard-wrapped text."""

import re

_BREAK = re.compile(r"[\n\r\v\f\x85\u2028\u2029]\s*")
_WRAPPING_WIDTHS = range(36, 111)


def line_starts(text: str) -> tuple[list[int], list[int]]:
    """The offsets at which a new line starts inside a paragraph, and those at which a paragraph does."""
    paragraphs = []
    lines = []
    line_start = 0
    for gap in _BREAK.finditer(text):
        start, end = gap.span()
        spaces = gap.group()
        if spaces == "\n\n" or len((spaces + ".").splitlines()) > 2 or "\u2029" in spaces:
            paragraphs.append(end)
        elif end < len(text):
            lines.append((end, start - line_start))
        line_start = end
    return _unwrapped(text, lines) if lines else [], paragraphs


def _unwrapped(text: str, lines: list[tuple[int, int]]) -> list[int]:
    """A line was wrapped if the next word would not have fitted, in a text whose sentences run on."""
    caseless = text.islower() or text.isupper()
    width = max(before for _, before in lines)
    if width not in _WRAPPING_WIDTHS:
        return [start for start, _ in lines if caseless or not _runs_on(text, start)]
    full = {
        start for start, before in lines if before + len(text[start : start + 30].split()[0]) > 0.8 * width
    }
    if caseless:
        wrapped = 2 * len(full) > len(lines)
    else:
        wrapped = 4 * sum(text[start].islower() for start in full) >= len(full) or len(lines) < 3
    return [
        start
        for start, _ in lines
        if not (wrapped and start in full) and (caseless or not _runs_on(text, start))
    ]


def _runs_on(text: str, start: int) -> bool:
    return text[start].islower() and not text[max(start - 4, 0) : start].rstrip().endswith((".", "?", "!"))
