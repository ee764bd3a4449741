"""Compiles patterns to a position automaton: each test is a bit, with the bits that may follow it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rr_indexer.names.grammar import Excerpt, Grammar, Rule, checked_expression
from rr_indexer.names.lists import Listed
from rr_indexer.names.markup import CLAIM_TYPES
from rr_indexer.text.shapes import fold
from rr_indexer.text.tagset import TAGS
from rr_indexer.text.tokens import Tokeniser

WORD_PROPERTIES = ("%any", "%lower", "%capital", "%capitals")
PLACE_PROPERTIES = ("%joined", "%first", "%lower-elsewhere", "%name")
SHIPPED_LISTS = {"@" + str(flag.name).lower().replace("_", "-"): flag.value for flag in Listed}
_MOST_POSITIONS = 10_000
_DEEPEST = 30
_SYMBOL = re.compile(r'"[^"]+"|/(?:\\.|[^/\\])+/|[^\s()\[\]|?*+&!"]+|\S')
_OPERATORS = frozenset('()[]|?*+&!"')


class Position(NamedTuple):
    """Tests are written as in a pattern, except a word, "=word", and an earlier match, "<TYPE place"."""

    needs: tuple[str, ...]
    forbids: tuple[str, ...]
    rule: int
    bracket: int
    """Which pair of the rule's brackets it is in, from 1; or 0."""


class _Fragment(NamedTuple):
    first: int
    last: int
    optional: bool


_NOTHING = _Fragment(0, 0, True)


@dataclass(slots=True)
class Automaton:
    rules: Sequence[Rule]
    positions: list[Position] = field(default_factory=list)
    follows: list[int] = field(default_factory=list)
    first: int = 0
    last: int = 0


def bits(number: int) -> Iterator[int]:
    while number:
        lowest = number & -number
        yield lowest.bit_length() - 1
        number ^= lowest


def literal_key(word: str) -> str:
    """A word in a grammar matches with or without an abbreviation's last full stop."""
    return word.rstrip(".") or word


def compile_rules(rules: Sequence[Rule], grammar: Grammar, tokeniser: Tokeniser) -> Automaton:
    automaton = Automaton(rules)
    for number, rule in enumerate(rules):
        compiler = _Compiler(automaton, grammar, tokeniser, number)
        whole = compiler.pattern(rule.pattern)
        if whole.optional:
            raise rule.pattern.mistake("this pattern matches even where there is no word")
        if not compiler.brackets:
            automaton.positions = [
                p._replace(bracket=1) if p.rule == number else p for p in automaton.positions
            ]
        automaton.first |= whole.first
        automaton.last |= whole.last
    return automaton


class _Compiler:
    def __init__(self, automaton: Automaton, grammar: Grammar, tokeniser: Tokeniser, rule: int) -> None:
        self._automaton, self._grammar, self._tokeniser, self._rule = automaton, grammar, tokeniser, rule
        self._source = Excerpt("", "")
        self._symbols: list[str] = []
        self._bracket = self.brackets = self._depth = 0

    def pattern(self, source: Excerpt) -> _Fragment:
        outer = self._source, self._symbols
        self._source, self._symbols = source, ["", *reversed(_SYMBOL.findall(source.text))]
        fragment = self._choice("")
        self._source, self._symbols = outer
        return fragment

    def _choice(self, closer: str) -> _Fragment:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise self._source.mistake("this pattern nests too deeply, or a part contains itself")
        options = [self._sequence()]
        while (symbol := self._symbols.pop()) == "|":
            options.append(self._sequence())
        if symbol != closer:
            raise self._source.mistake(f'a "{closer}" is missing' if closer else f'"{symbol}" closes nothing')
        self._depth -= 1
        return _either(options)

    def _sequence(self) -> _Fragment:
        fragment = self._repeated()
        while self._symbols[-1] not in ("", "|", ")", "]"):
            fragment = self._then(fragment, self._repeated())
        return fragment

    def _repeated(self) -> _Fragment:
        fragment = self._item()
        if self._symbols[-1] not in ("?", "*", "+"):
            return fragment
        mark = self._symbols.pop()
        if mark != "?":
            self._then(fragment, fragment)
        return fragment._replace(optional=fragment.optional or mark != "+")

    def _item(self) -> _Fragment:
        symbol = self._symbols[-1]
        if symbol not in ("(", "[") and not (len(symbol) > 1 and symbol[0] in "$<"):
            return self._tests()
        self._symbols.pop()
        if symbol == "(":
            return self._choice(")")
        if symbol == "[":
            if self._bracket:
                raise self._source.mistake("square brackets cannot be nested")
            self._bracket = self.brackets = self.brackets + 1
            fragment = self._choice("]")
            self._bracket = 0
            return fragment
        if symbol[0] == "<":
            return self._earlier_match(symbol)
        if symbol[1:] not in self._grammar.parts:
            raise self._source.mistake(f"there is no part called {symbol[1:]}")
        return self.pattern(self._grammar.parts[symbol[1:]])

    def _earlier_match(self, symbol: str) -> _Fragment:
        if symbol[-1] != ">" or symbol[1:-1] not in CLAIM_TYPES:
            raise self._source.mistake(f"{symbol} is not a type, such as <PERSON>")
        if self._bracket or "[" not in self._automaton.rules[self._rule].pattern.text:
            raise self._source.mistake(
                f"{symbol} is already marked, so it must stand outside square brackets"
            )
        begin, inside, last, unit = (self._position([f"{symbol[:-1]} {place}"]) for place in range(4))
        self._then(inside, inside)
        return _either([unit, self._then(self._then(begin, inside._replace(optional=True)), last)])

    def _tests(self) -> _Fragment:
        needs: list[str] = []
        forbids: list[str] = []
        while True:
            negated = self._symbols[-1] == "!" and self._symbols.pop()
            (forbids if negated else needs).append(self._test(self._symbols.pop()))
            if self._symbols[-1] != "&":
                break
            self._symbols.pop()
        options = [self._position(needs, forbids)]
        if len(needs) == 1 and not forbids:
            entries = [needs[0][1:]] if needs[0][0] == "=" else self._grammar.lists.get(needs[0][1:], ())
            options += [
                self._phrase(words) for e in entries if len(words := self._tokeniser.words(e.rstrip("."))) > 1
            ]
        return _either(options)

    def _test(self, symbol: str) -> str:
        if not symbol or symbol in _OPERATORS:
            raise self._source.mistake(f"expected a word or a test before {symbol or 'the end'}")
        if len(symbol) == 1 or symbol[0] not in '"/@%:':
            return "=" + literal_key(fold(symbol))
        if symbol[0] == '"':
            return "=" + literal_key(fold(symbol[1:-1]))
        if symbol[0] == "/" == symbol[-1]:
            return "/" + checked_expression(symbol[1:-1], self._source)
        known = (
            symbol in (*WORD_PROPERTIES, *PLACE_PROPERTIES, *SHIPPED_LISTS)
            or (symbol[0] == "@" and symbol[1:] in self._grammar.lists)
            or (symbol[0] == ":" and symbol[1:] in TAGS)
        )
        if not known:
            what = {"@": "list", "%": "property", ":": "tag", "/": "closed expression"}[symbol[0]]
            raise self._source.mistake(f"{symbol} is not a known {what}")
        return symbol

    def _phrase(self, words: list[str]) -> _Fragment:
        fragment = _NOTHING
        for word in words:
            fragment = self._then(fragment, self._position(["=" + literal_key(fold(word))]))
        return fragment

    def _position(self, needs: Sequence[str], forbids: Sequence[str] = ()) -> _Fragment:
        positions = self._automaton.positions
        if len(positions) >= _MOST_POSITIONS:
            raise self._source.mistake(
                "the rules are too large; put long lists of names under names, not lists"
            )
        bit = 1 << len(positions)
        positions.append(Position(tuple(needs), tuple(forbids), self._rule, self._bracket))
        self._automaton.follows.append(0)
        return _Fragment(bit, bit, False)

    def _then(self, left: _Fragment, right: _Fragment) -> _Fragment:
        for position in bits(left.last):
            self._automaton.follows[position] |= right.first
        return _Fragment(
            left.first | (right.first if left.optional else 0),
            right.last | (left.last if right.optional else 0),
            left.optional and right.optional,
        )


def _either(options: list[_Fragment]) -> _Fragment:
    return _Fragment(
        sum(o.first for o in options), sum(o.last for o in options), any(o.optional for o in options)
    )
