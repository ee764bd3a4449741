"""The shipped grammars and the user's own, compiled."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from rr_indexer.names.affixes import GRAMMAR_LISTS
from rr_indexer.names.alphabet import Alphabet
from rr_indexer.names.gazetteer import Gazetteer
from rr_indexer.names.grammar import RELAXED, SURE_FIRE, VALUES, Grammar, read_grammars
from rr_indexer.names.lists import DATA, shipped_lists
from rr_indexer.names.patterns import compile_rules
from rr_indexer.names.transducer import Transducer
from rr_indexer.text.shapes import fold
from rr_indexer.text.tokens import Tokeniser

_SHIPPED = ("words", "numbers", "dates", "names")


class Rulebook:
    def __init__(self, files: Sequence[Path], with_name_rules: bool) -> None:
        shipped = read_grammars((DATA / "grammars" / f"{name}.yaml" for name in _SHIPPED), defers=True)
        shipped.lists |= GRAMMAR_LISTS
        own = read_grammars(files, defers=False)
        self.tokeniser = Tokeniser(own.token_patterns, own.abbreviations)
        lists = {
            name: shipped.lists.get(name, []) + own.lists.get(name, []) for name in shipped.lists | own.lists
        }
        automata = [
            (phase, compile_rules(rules, Grammar(lists, parts), self.tokeniser))
            for grammar, parts in ((own, shipped.parts | own.parts), (shipped, shipped.parts))
            for phase in (VALUES, SURE_FIRE, RELAXED)
            if (rules := [rule for rule in grammar.rules if rule.phase == phase])
            and (with_name_rules or grammar is own or phase == VALUES)
        ]
        self.alphabet = Alphabet((automaton for _, automaton in automata), lists)
        self.transducers = {
            phase: [Transducer(automaton, self.alphabet) for when, automaton in automata if when == phase]
            for phase in (VALUES, SURE_FIRE, RELAXED)
        }
        """For each phase: the user's rules, if any, and then the shipped ones."""
        self.own_rules = frozenset(rule.name for rule in own.rules)
        self.stop_names = frozenset(map(self._key, own.stop_names))
        self.own_names = Gazetteer({self._key(name): kind for name, kind in own.names.items()})
        self.own_lower_case = frozenset(self._key(name) for name in own.names if name == name.lower())
        self.organisations = frozenset([*shipped_lists()["organisation"], *map(self._key, shipped.names)])

    @cached_property
    def listed(self) -> Gazetteer:
        places = dict.fromkeys(shipped_lists()["place"], "LOCATION")
        return Gazetteer(dict.fromkeys(self.organisations, "ORGANIZATION") | places)

    def _key(self, name: str) -> str:
        return " ".join(map(fold, self.tokeniser.words(name)))
