"""A headline's capitals hide where a name ends ("ACME BANK CUTS RATES"), but its story shows it."""

import re
from collections.abc import Iterator, Sequence

from rr_indexer.identity.parsing import word_lists
from rr_indexer.identity.parsing.appearance import parse
from rr_indexer.identity.parsing.name import fold
from rr_indexer.names.spots import Setting, Spot
from rr_mappings.documents import Document

_WORD = re.compile(r"\S+")
_PROSE = Setting.PROSE.value


def _names_in_prose(text: str, spots: Sequence[Spot]) -> set[tuple[str, ...]]:
    """With each name of several words, the starts of it that have two or more."""
    writings = {text[s.start : s.end] for s in spots if s.kind and s.setting & _PROSE and not s.in_title}
    names = [parse(writing, "ORGANIZATION").words for writing in writings]
    return {words[:n] for words in names for n in range(min(2, len(words)), len(words) + 1)}


def _cut(spot: Spot, writing: str, names: set[tuple[str, ...]]) -> Spot:
    words = list(_WORD.finditer(writing))
    for length in range(len(words), 0, -1):
        end = words[length - 1].end()
        if parse(writing[:end], "ORGANIZATION").words in names:
            is_tail = all(map(word_lists.is_word, fold(writing[end:]))) and length < len(words)
            return spot._replace(end=spot.start + end) if is_tail else spot
    return spot


def cut_to_the_prose(document: Document, spots: Sequence[Spot]) -> Iterator[Spot]:
    sides = document.text, document.title
    in_prose: set[tuple[str, ...]] | None = None
    for spot in spots:
        is_loose = spot.kind and not spot.firmness and not spot.setting & _PROSE
        writing = sides[spot.in_title][spot.start : spot.end] if is_loose else ""
        if " " in writing and (spot.in_title or writing.isupper()):
            in_prose = _names_in_prose(document.text, spots) if in_prose is None else in_prose
            yield _cut(spot, writing, in_prose)
        else:
            yield spot
