"""Finds the paragraphs, and the title, of plain text that may be hard-wrapped."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

_CONTROL = re.compile(r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff]")
_SENTENCE_END = re.compile(r"""[.!?:…]["'”’»)\]]{0,3}$""")
_BULLET = re.compile(r"[*•▪-] |\d\d?[.)] ")
_RULE = re.compile(r"[-=_*~#+ ]{3,}")
_ABBREVIATION = re.compile(r"(\b[A-Z]\.[A-Z]|\b(Inc|Corp|Co|Ltd|Jr|Sr|Bros)|\.\.)\.$")
_WIDEST_WRAP = 132
_LONGEST_TITLE = 200


def without_controls(text: str) -> str:
    return _CONTROL.sub("", text)


def one_line(text: str) -> str:
    return " ".join(without_controls(text).split())


def join(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(filter(None, paragraphs))


def split_paragraphs(text: str) -> list[str]:
    """A paragraph ends at a blank line, before an indent, and at a line break that wrapping did not make."""
    lines = (line.rstrip().expandtabs() for line in without_controls(text).splitlines())
    blocks = groupby(lines, key=lambda line: bool(line) and not _RULE.fullmatch(line))
    return [paragraph for is_text, block in blocks if is_text for paragraph in _unwrap(list(block))]


def split_title(paragraphs: list[str]) -> tuple[str, str]:
    """The title and the text. The first paragraph is the title if it is short, no sentence, and not all."""
    first = paragraphs[0] if len(paragraphs) > 1 else ""
    is_sentence = first.rstrip("\"'”’").endswith((".", ",", ";", ":")) and not _ABBREVIATION.search(
        first[-9:]
    )
    if first and len(first) <= _LONGEST_TITLE and not is_sentence:
        return first, join(paragraphs[1:])
    return "", join(paragraphs)


def _unwrap(lines: list[str]) -> Iterator[str]:
    margin = min(map(_indent, lines))
    width = sorted(map(len, lines))[round(0.8 * (len(lines) - 1))]
    sentences = sum(map(_ends_sentence, lines[:-1]))
    wrapped = width <= _WIDEST_WRAP and sentences <= max(1, len(lines) / 2 - 1)
    current = [lines[0]]
    for previous, line in pairwise(lines):
        start = line.lstrip()
        # Wrapping fills a line, so room for the next word shows that the writer ended it.
        used = (len(previous) + 1 + len(start.partition(" ")[0])) / width
        ended = used < 0.6 or (_ends_sentence(previous) and (used < 0.9 or not wrapped))
        indented = _indent(line) > margin and (_indent(previous) == margin or _ends_sentence(previous))
        if not start[0].islower() and (ended or indented or _BULLET.match(start)):
            yield one_line(" ".join(current))
            current = []
        current.append(line)
    yield one_line(" ".join(current))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _ends_sentence(line: str) -> bool:
    return _SENTENCE_END.search(line[-4:]) is not None
