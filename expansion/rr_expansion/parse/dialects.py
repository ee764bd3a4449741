"""The three query languages: that of `rr-index search`, `query_string` and `simple_query_string`."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rr_expansion.parse.syntax import (
    BooleanNode,
    Clause,
    Literal,
    Node,
    Parser,
    QuerySyntaxError,
    Run,
    grouped,
    is_blank,
)

_OWN = re.compile(
    r"""(?P<open>\() | (?P<close>\))
    | (?P<conjunction>AND|OR)(?![^\s("“])
    | (?P<modifier>NOT(?![^\s("“]) | (?<![^\s(])[+-](?=[^\W\d]|["“(]|\d{4}\b))
    | ["“](?P<literal>[^"“”]*)["”]
    | (?P<word>[^\s()]+)""",
    re.VERBOSE,
)

_TERM = r"""[^\s+\-!():^\[\]"{}~*?\\/<>=][^\s!():^\[\]"{}~*?\\/]*"""
_SPECIAL = (
    r"""(?:"(?:\\.|[^"\\])*" | [\[{][^\]}]*[\]}] | /(?:\\.|[^/\\])*/ | (?:\\.|[^\s!():^\[\]"{}~\\/])+)"""
)
_QUERY_STRING = re.compile(
    rf"""(?P<close>\)(?![\^~]))
    | (?P<conjunction>AND|OR|&&|\|\|)(?![^\s("]) | (?P<modifier>NOT(?![^\s("]) | [+!-](?=\S))
    | (?:(?P<field>[\w.@]+):\s*)?
      (?: (?P<open>\() | (?P<word>{_TERM})(?![^\s()])
        | (?P<literal>(?![+-])(?>{_SPECIAL})(?:[\^~][\d.]*){{0,2}})(?![^\s()]) )
    | (?P<unknown>\S)""",
    re.VERBOSE,
)

_SIMPLE = re.compile(
    r"""(?P<open>\() | (?P<close>\)) | (?P<conjunction>[+|]) | (?P<modifier>-(?=\S))
    | (?P<word>[^\s+|()"\\*~-][^\s+|()"\\*~]*)(?![^\s+|()"])
    | (?P<literal>"(?:\\.|[^"\\])*"(?:~\d+)? | (?:\\.|[^\s+|()"\\*-])(?:\\.|[^\s+|()"\\])*)
    | (?P<unknown>\S)""",
    re.VERBOSE,
)


class _OwnParser(Parser):
    """AND binds more tightly than OR."""

    def combine(self, clauses: Sequence[Clause]) -> Node:
        sides: list[list[Clause]] = [[]]
        for clause in clauses:
            if clause.conjunction == "OR":
                sides.append([])
            sides[-1].append(clause)
        has_and = any(clause.conjunction == "AND" for clause in clauses)
        has_or_not = any(clause.conjunction == "OR" and clause.modifier == "-" for clause in clauses)
        if len(sides) == 1 or not (has_and or has_or_not):
            return grouped(clauses, require_all=False, skip_blank=True)
        return BooleanNode(should=tuple(grouped(side, require_all=False, skip_blank=True) for side in sides))

    def continues(self, last: Clause) -> bool:
        return not last.modifier

    def negated(self, node: Node, as_typed: Literal) -> Node:
        return node


class _SimpleParser(Parser):
    """Operators apply from left to right, and "-word" stands for all the documents without it."""

    def combine(self, clauses: Sequence[Clause]) -> Node:
        top: Node | None = None
        for clause in clauses:
            node = clause.node
            both = clause.conjunction == "AND" or (self.require_all and not clause.conjunction)
            if isinstance(node, Run):
                node = replace(node, require_all=self.require_all or both)
            if is_blank(node):
                raise QuerySyntaxError("a stop word as an operand")
            if clause.modifier:
                node = BooleanNode(must_not=(node,))
            top = (
                node
                if top is None
                else BooleanNode(must=(top, node))
                if both
                else BooleanNode(should=(top, node))
            )
        return top or BooleanNode()

    def continues(self, last: Clause) -> bool:
        # In `a | b c` with AND as the default, "c" is required of "a" too.
        return not (self.require_all and last.conjunction == "OR")


def parse_own(text: str) -> Node:
    """Quotes, parentheses, AND, OR, NOT, + and -. What does not parse as those is plain words."""
    try:
        return _OwnParser(text, _OWN, require_all=False).parse()
    except QuerySyntaxError:
        return Run(text, 0)


def parse_query_string(text: str, require_all: bool) -> Node:
    return Parser(text, _QUERY_STRING, require_all).parse()


def parse_simple_query_string(text: str, require_all: bool) -> Node:
    return _SimpleParser(text, _SIMPLE, require_all).parse()
