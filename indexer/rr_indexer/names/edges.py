"""What leaves a name's edges in doubt: "and", a sentence's first word, a possessive, and stray marks."""

import re
from collections.abc import Container
from functools import cached_property

from rr_indexer.names.guesses import Guess
from rr_indexer.names.lists import Listed, common_words, listed_words
from rr_indexer.names.markup import Markup
from rr_indexer.names.page import SENTENCE, USUAL

_MAY_END_A_NAME = frozenset(").!+'")


def without_stray_marks(markup: Markup, guesses: list[Guess]) -> list[Guess]:
    """No name starts or ends with a sign such as ® or an emoji, or holds half of a pair of brackets."""
    keys, kept = markup.keys, []
    for guess in guesses:
        first, end = guess.first, guess.end
        if "(" in (inside := keys[first:end]) and ")" not in inside:
            end = first + inside.index("(")
        while first < end and not _has_a_letter(keys[first]):
            first += 1
        while first < end and not _has_a_letter(keys[end - 1]) and keys[end - 1] not in _MAY_END_A_NAME:
            end -= 1
        if first < end:
            kept.append(guess if (first, end) == guess[:2] else guess._replace(first=first, end=end))
    return kept


def _has_a_letter(key: str) -> bool:
    """Or a digit."""
    return key[0].isalnum() or key[-1].isalnum()


def without_stray_first_words(markup: Markup, guesses: list[Guess]) -> list[Guess]:
    """Drop a common word that opens a sentence from a name, if the page has the name without it."""
    doubtful = {
        guess
        for guess in guesses
        if markup.gaps[guess.first] >= SENTENCE
        and guess.kind == "ORGANIZATION"
        and markup.keys[guess.first] in common_words()
        and markup.page.styles[guess.first] == USUAL
        and not markup.page.capital_elsewhere[guess.first]
        and guess.end - guess.first > 2
    }
    if not doubtful:
        return guesses
    names = {markup.key(guess.first, guess.end).rstrip(".") for guess in guesses}
    stray = {guess for guess in doubtful if markup.key(guess.first + 1, guess.end).rstrip(".") in names}
    return [guess._replace(first=guess.first + 1) if guess in stray else guess for guess in guesses]


class Edges:
    def __init__(self, markup: Markup, organisations: Container[str]) -> None:
        self._markup, self._organisations = markup, organisations

    def runs_into(self, token: int) -> bool:
        """Whether this token and the one before it look like parts of one unclaimed name."""
        markup = self._markup
        return (
            0 < token < len(markup.keys)
            and markup.gaps[token] < SENTENCE
            and bool(markup.name_like[token - 1] and markup.name_like[token])
            and markup.is_free(token - 1, token + 1)
        )

    def must_wait(self, first: int, end: int, kind: str) -> bool:
        """Whether a sure-fire match should be left to the relaxed phase."""
        markup = self._markup
        if markup.key(first, end) in self._organisations:
            return False
        joined = first > 1 and markup.keys[first - 1] == "and" and markup.name_like[first - 2]
        return self._opens_with_common_word(first) or (kind == "ORGANIZATION" and bool(joined))

    def settled(self, first: int, end: int) -> list[tuple[int, int]]:
        """The name or names in a relaxed match, by what the rest of the page shows."""
        markup = self._markup
        if markup.key(first, end) in self._organisations:
            return [(first, end)]
        if self._opens_with_common_word(first) and not markup.page.capital_elsewhere[first]:
            first += 1
        if "and" in markup.keys[first:end][1:-2]:
            joint = markup.keys.index("and", first + 1, end)
            parts = [(first, joint), (joint + 1, end), (joint + 1, end - 1)]
            if any(
                markup.key(*part) in self._alone or markup.key(*part) in self._organisations for part in parts
            ):
                return parts[:2]
        return [(first, end)] if first < end and markup.name_like[first] else []

    def with_possessive(self, first: int, end: int) -> int:
        """The end of an organisation followed by "'s", which is part of it if it is listed so."""
        whole = self._markup.key(first, end + 1) in self._organisations
        return end + 1 if whole and not self._markup.claims[end] else end

    def _opens_with_common_word(self, token: int) -> bool:
        markup = self._markup
        flags = listed_words().get(markup.keys[token], 0)
        return markup.gaps[token] >= SENTENCE and bool(
            flags & Listed.COMMON_WORD.value and not flags & Listed.GIVEN_NAME.value
        )

    @cached_property
    def _alone(self) -> Container[str]:
        """The runs of capitalised words that stand somewhere without an "and" beside them."""
        markup = self._markup
        runs = (run.span() for run in re.finditer(b"\x01+", markup.name_like))
        return {
            markup.key(first, end)
            for first, end in runs
            if "and" not in markup.keys[max(first - 1, 0) : end + 1]
        }
