"""The phases that mark a page's names, from the surest evidence to the weakest."""

from bisect import bisect_left
from collections.abc import Mapping

import numpy as np

from rr_indexer.names.definitions import definitions
from rr_indexer.names.edges import Edges
from rr_indexer.names.grammar import RELAXED, SURE_FIRE
from rr_indexer.names.guesses import Guess
from rr_indexer.names.lists import Listed, listed_words
from rr_indexer.names.markup import Markup
from rr_indexer.names.page import ALL_LOWER, USUAL
from rr_indexer.names.partial import Judge, KnownNames
from rr_indexer.names.rulebook import Rulebook
from rr_indexer.names.transducer import Match, Symbols
from rr_indexer.names.vocabulary import CAPITALISED

FIRST_MATCH, SECOND_MATCH, HEADLINE = "partial-1", "partial-2", "headline"
PHASES = (SURE_FIRE, FIRST_MATCH, RELAXED, SECOND_MATCH, HEADLINE)
OWN_LIST = "own list"

_SURE = 0.9
"""A guess above this is not put to a partial match's model, and is taken before the relaxed rules."""
_SURE_OF_EDGES = 0.5
_LONG_NAME = 3
_LEAST_SHARE = {SURE_FIRE: 0.2, RELAXED: 0.5}
"""How likely the tagger must find a rule's type, where its own best guess is something else."""


class Phases:
    """One page's run. The headline is the tokens before `body`."""

    def __init__(
        self, markup: Markup, symbols: Symbols, rulebook: Rulebook, judges: Mapping[str, Judge], use: str
    ) -> None:
        self._markup, self._symbols, self._rulebook, self._judges = markup, symbols, rulebook, judges
        self._with_rules, self._with_tagger = use != "tagger", use != "rules"
        self._edges = Edges(markup, rulebook.organisations)
        self._known = KnownNames(markup)
        self._name_like = np.frombuffer(markup.name_like, np.bool_)

    def run(self, body: int) -> None:
        size = len(self._markup.keys)
        if self._with_rules:
            self._defined_names(body)
        self._rules(SURE_FIRE, SURE_FIRE, body, size)
        self._partial_match(FIRST_MATCH, body, size)
        self._adopt(RELAXED, body, size, _SURE)
        self._relaxed(RELAXED, body, size)
        self._partial_match(SECOND_MATCH, body, size)
        self._adopt(SECOND_MATCH, body, size, 0)
        if body:
            self._rules(SURE_FIRE, HEADLINE, 0, body)
            self._partial_match(HEADLINE, 0, body)
            self._adopt(HEADLINE, 0, body, 0)
            self._relaxed(HEADLINE, 0, body)

    def _open_tokens(self, first: int, end: int) -> list[int]:
        free = self._name_like[first:end] > self._markup.claim_array[first:end]
        tokens: list[int] = (free.nonzero()[0] + first).tolist()
        return tokens

    def _defined_names(self, body: int) -> None:
        """The tagger tends to cut a long name short, or in two, at "on" or "and"."""
        markup = self._markup
        brackets = [token for token, key in enumerate(markup.keys) if key == "(" and token >= body]
        for first, end in definitions(markup.page.words, brackets):
            is_body = markup.share(end + 1, end + 2, "ORGANIZATION") > _SURE_OF_EDGES
            is_whole = all(first <= guess.first for guess in markup.guesses_over(first, end))
            if is_body and is_whole and markup.is_free(first, end):
                markup.claim(first, end, "ORGANIZATION", SURE_FIRE, "defined by an acronym")

    def _rules(self, rules: str, phase: str, first: int, end: int) -> None:
        markup = self._markup
        for transducer in self._rulebook.transducers[rules]:
            for match in transducer.matches(self._symbols, markup, first, end):
                for start, stop in match.spans:
                    for span in self._accepted(match, match.start + start, match.start + stop):
                        markup.claim(*span, match.rule.type, phase, match.rule.name)

    def _accepted(self, match: Match, first: int, end: int) -> list[tuple[int, int]]:
        rule, edges = match.rule, self._edges
        guess = self._markup.guess_at.get(first)
        if not rule.defers or (guess and guess.end == end and guess.kind == rule.type):
            return [(first, end)]
        if (first == match.start and edges.runs_into(first)) or (end == match.end and edges.runs_into(end)):
            return []
        if rule.phase == SURE_FIRE:
            spans = [] if edges.must_wait(first, end, rule.type) else [(first, end)]
        else:
            spans = edges.settled(first, end)
        return spans if all(self._tagger_allows(*span, rule.type, rule.phase) for span in spans) else []

    def _tagger_allows(self, first: int, end: int, kind: str, rules: str) -> bool:
        guesses = self._markup.guesses_over(first, end)
        if any(guess[:2] != (first, end) and guess.sureness > _SURE_OF_EDGES for guess in guesses):
            return False
        if rules == RELAXED and any(guess.first < first or guess.end > end for guess in guesses):
            return False  # the tagger is less sure of a long name, but a list's word inside it is no better
        return not self._with_tagger or self._markup.share(first, end, kind) > _LEAST_SHARE[rules]

    def _relaxed(self, phase: str, first: int, end: int) -> None:
        markup, edges = self._markup, self._edges
        if self._with_rules:
            self._long_listed_names(phase, first, end)
        tokens = self._open_tokens(first, end)
        if not tokens and not self._rulebook.own_rules:
            return
        self._rules(RELAXED, phase, first, end)
        for start, stop, kind in self._rulebook.listed.find(markup, tokens) if self._with_rules else ():
            flags = listed_words().get(markup.key(start, stop), 0)
            ordinary = flags & Listed.COMMON_WORD.value and not flags & Listed.COUNTRY.value
            alone = markup.page.styles[start] != USUAL or not (
                edges.runs_into(start) or edges.runs_into(stop)
            )
            if alone and not ordinary and self._tagger_allows(start, stop, kind, RELAXED):
                markup.claim(
                    start, stop, kind, phase, f"list of {'places' if kind == 'LOCATION' else 'organisations'}"
                )

    def _long_listed_names(self, phase: str, first: int, end: int) -> None:
        """Where capitals say nothing, "international monetary fund" looks like any three words."""
        markup = self._markup
        caseless = (markup.page.styles[first:end] != USUAL).nonzero()[0] + first
        for start, stop, kind in self._rulebook.listed.find(markup, caseless.tolist()):
            guesses = markup.guesses_over(start, stop)
            within = all(start <= guess.first and guess.end <= stop for guess in guesses)
            if kind == "ORGANIZATION" and stop - start >= _LONG_NAME and stop <= end and within:
                markup.claim(start, stop, kind, phase, "list of organisations")

    def _partial_match(self, phase: str, first: int, end: int) -> None:
        markup = self._markup
        if not self._with_rules or not (tokens := self._open_tokens(first, end)):
            return
        judge = self._judges[phase]
        for part in self._known.parts(tokens):
            start, stop, kind, extent = part
            guess = markup.guess_at.get(start)
            if guess and guess.sureness > _SURE:
                settled_here = phase == FIRST_MATCH and _yields(guess, extent)
                accepted = guess.end == stop and (guess.kind == kind or settled_here)
            else:
                inside = any(other.sureness > _SURE for other in markup.guesses_over(start, stop))
                accepted = not inside and judge.accepts(markup, part, self._with_tagger)
            if accepted:
                markup.claim(start, stop, kind, phase, "same name" if extent == "whole" else "part of a name")

    def _adopt(self, phase: str, first: int, end: int, least: float) -> None:
        markup = self._markup
        guesses, keys = markup.guesses, markup.keys
        for start, stop, kind, sureness, source in guesses[
            bisect_left(guesses, (first,)) : bisect_left(guesses, (end,))
        ]:
            if sureness > least and markup.is_free(start, stop):
                if kind == "ORGANIZATION" and keys[stop : stop + 1] == ["'s"]:
                    stop = self._edges.with_possessive(start, stop)
                markup.claim(start, stop, kind, phase, source)


def _yields(guess: Guess, extent: str) -> bool:
    """Whether a sure guess gives way to a sure-fire name, as "Walter Denning" to "Walter Denning Ltd"."""
    alike = extent == "whole" or (extent == "start" and guess.kind == "PERSON")
    return guess.source == OWN_LIST or (alike and guess.end - guess.first > 1)


def with_own_names(markup: Markup, guesses: list[Guess], rulebook: Rulebook) -> list[Guess]:
    """A user's listed name replaces the tagger's guesses, unless one is a longer name that holds it."""
    markup.set_guesses(guesses)
    page = markup.page
    listed, replaced = [], set()
    for first, end, kind in rulebook.own_names.find(markup, range(len(markup.keys))):
        written_so = page.cases[first:end].max() >= CAPITALISED or page.styles[first] == ALL_LOWER
        over = markup.guesses_over(first, end)
        held = any(
            g.first <= first and end <= g.end and g.end - g.first > end - first and g.kind != "MISC"
            for g in over
        )
        if not held and (written_so or markup.key(first, end) in rulebook.own_lower_case):
            listed.append(Guess(first, end, kind, 1.0, OWN_LIST))
            replaced.update(over)
    return sorted([*listed, *(guess for guess in guesses if guess not in replaced)])
