"""Joins another tagger's marks into names whose edges are those of our tokens and our conventions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rr_indexer.names.guesses import KINDS, LONGEST_NAME
from rr_indexer.names.lists import Listed, listed_words
from rr_indexer.names.outside.marks import Mark
from rr_indexer.names.page import JOINED, LINE, Page
from rr_indexer.text.shapes import fold

_PERSON, _LOCATION, _MISC = map(KINDS.index, ("PERSON", "LOCATION", "MISC"))
_JOINING = frozenset("-'’./&")
_AFFIXES = frozenset({
    "anti", "pro", "ex", "then", "all", "based", "led", "backed", "owned", "born", "run", "controlled",
    "held", "style", "era", "like", "bound", "funded", "made", "speaking", "related", "linked", "area",
    "allied", "affiliated", "dominated", "sponsored", "listed", "wide", "friendly", "leaning",
})  # fmt: skip
_NEVER_AT_AN_EDGE = frozenset([*"-–—'’.,:;/&\"“”()<>", "--", "'s", "’s", "'S", "the", "and", "of"])


class Joined(NamedTuple):
    first: int
    end: int
    odds: tuple[float, ...]
    """As a mark's."""

    @property
    def kind(self) -> int:
        return self.odds.index(max(self.odds))


def joined(page: Page, marks: Sequence[Mark]) -> list[Joined]:
    runs: list[list[Joined]] = []
    for token, opens in _marked_tokens(page, marks):
        if runs and _continues(page, runs[-1][-1], token, opens):
            runs[-1].append(token)
        else:
            runs.append([token])
    names = []
    for run in runs:
        length = len(run)
        # OntoNotes takes in "the" and a possessive, and CoNLL does not split "London-based" or "anti-Nixon".
        while run and _is_loose(page, run[-1].first, -1):
            run.pop()
        while run and _is_loose(page, run[0].first, 1):
            run.pop(0)
        if run and run[-1].end - run[0].first <= LONGEST_NAME:
            odds = tuple(sum(column) / len(run) for column in zip(*(each.odds for each in run), strict=True))
            name = Joined(run[0].first, run[-1].end, odds)
            is_stem = len(run) < length and "-" in (
                *page.words[name.end : name.end + 1],
                page.words[name.first - 1],
            )
            names.append(_as_stem(page, name) if is_stem and name.kind == _MISC else name)
    return names


def _as_stem(page: Page, name: Joined) -> Joined:
    """MISC was the type of all of "London-based". What is left is a place, or for the phases to settle."""
    flags = listed_words().get(fold(page.words[name.end - 1]), 0)
    if flags & Listed.PLACE_ADJECTIVE.value:
        return name
    kind = _LOCATION if flags & (Listed.PLACE | Listed.PART_OF_PLACE).value else _MISC
    return name._replace(odds=tuple(0.5 if number == kind else 0.15 for number in range(len(KINDS))))


def _marked_tokens(page: Page, marks: Sequence[Mark]) -> Iterator[tuple[Joined, bool]]:
    """A token takes the mark on its first character, since models learn from a word's first piece."""
    firsts = page.starts.searchsorted([mark.start for mark in marks]).tolist()
    ends = page.starts.searchsorted([mark.end for mark in marks]).tolist()
    taken = 0
    for mark, first, end in zip(marks, firsts, ends, strict=True):
        if sum(mark.odds) > 0.5:
            for token in range(max(first, taken), end):
                yield Joined(token, token + 1, mark.odds), mark.opens and token == first
        taken = max(taken, end)


def _continues(page: Page, last: Joined, token: Joined, opens: bool) -> bool:
    if page.gaps[token.first] >= LINE or token.first > last.end + 1:
        return False
    same = last.kind == token.kind
    is_one_person = same and token.kind == _PERSON
    joint = token.first - 1
    if page.words[joint] in _JOINING and page.gaps[joint] == page.gaps[token.first] == JOINED:
        return same and (not opens or is_one_person)
    return token.first == last.end and (not opens or (is_one_person and page.words[joint] not in ",;"))


def _is_loose(page: Page, token: int, inwards: int) -> bool:
    word = page.words[token]
    if word in _NEVER_AT_AN_EDGE or (word == "The" and inwards > 0 and page.gaps[token] > JOINED + 1):
        return True
    return word.lower() in _AFFIXES and page.words[token + inwards : token + inwards + 1] == ["-"]
