"""Reads grammar files, shipped or a user's own. A mistake is reported with its file and line."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from importlib.resources.abc import Traversable
from typing import get_args

import yaml

from rr_indexer.names.lists import YamlLoader
from rr_mappings.documents import NAME_TYPES, MentionType
from rr_mappings.errors import UsageError

MISC = "MISC"
VALUES, SURE_FIRE, RELAXED = "values", "sure-fire", "relaxed"
_REPEATED_GROUP = re.compile(r"(?<!\\)\)[*+{]")
_REPEAT = re.compile(r"(?<!\\)(?:[*+]|\{\d*,\d*\})")
_MOST_REPEATS = 4


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Some text of a grammar, and where it stands."""

    text: str
    place: str

    def mistake(self, message: str) -> UsageError:
        return UsageError(f"{self.place}: {message}.")


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    phase: str
    type: str
    pattern: Excerpt
    defers: bool
    """Whether the tagger may overrule it."""


@dataclass(slots=True)
class Grammar:
    lists: dict[str, list[str]] = field(default_factory=dict)
    parts: dict[str, Excerpt] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)
    """The type of each listed name."""
    stop_names: list[str] = field(default_factory=list)
    token_patterns: list[str] = field(default_factory=list)
    abbreviations: list[str] = field(default_factory=list)


def checked_expression(expression: str, source: Excerpt) -> str:
    """Expressions are tried only on short tokens; these limits keep backtracking there small."""
    try:
        re.compile(f"(?:{expression})")
        re.compile(expression)
    except re.error as error:
        raise source.mistake(f"{expression} is not a regular expression: {error.msg}") from None
    if _REPEATED_GROUP.search(expression) or len(_REPEAT.findall(expression)) > _MOST_REPEATS:
        raise source.mistake(
            f"{expression} could be very slow; repeat no group, and use at most {_MOST_REPEATS} repeats"
        )
    return expression


def read_grammars(files: Iterable[Traversable], defers: bool) -> Grammar:
    """Later files add to the lists of earlier ones. `defers` is the default for their rules."""
    grammar = Grammar()
    for file in files:
        _Reader(str(file), grammar, defers).read(_compose(file))
    return grammar


def _compose(file: Traversable) -> yaml.Node | None:
    try:
        node: yaml.Node | None = yaml.compose(file.read_bytes(), YamlLoader)
    except OSError as error:
        raise UsageError(f"{file} cannot be read: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UsageError(f"{file}, line {line}: this is not YAML: {error.problem}.") from None
    except yaml.reader.ReaderError as error:
        line = file.read_bytes()[: error.position].count(b"\n") + 1
        raise UsageError(f"{file}, line {line}: this is not UTF-8 text; save the file as UTF-8.") from None
    return node


@dataclass(frozen=True, slots=True)
class _Reader:
    """Works on YAML's nodes, which know their lines, and keep a name such as "No" or "007" as text."""

    file: str
    grammar: Grammar
    defers: bool

    def read(self, root: yaml.Node | None) -> None:
        sections = ("names", "stop-names", "lists", "parts", "rules", "abbreviations", "tokens")
        for section, node in self._pairs(root, sections) if root else ():
            getattr(self, "_" + section.replace("-", "_"))(node)

    def _names(self, node: yaml.Node) -> None:
        for kind, entries in self._pairs(node, NAME_TYPES):
            for entry in self._items(entries):
                name = self._text(entry)
                if self.grammar.names.setdefault(name.text, kind) != kind:
                    raise name.mistake(f"{name.text} is already listed as {self.grammar.names[name.text]}")

    def _stop_names(self, node: yaml.Node) -> None:
        self.grammar.stop_names += self._texts(node)

    def _abbreviations(self, node: yaml.Node) -> None:
        self.grammar.abbreviations += self._texts(node)

    def _tokens(self, node: yaml.Node) -> None:
        sources = map(self._text, self._items(node))
        self.grammar.token_patterns += [checked_expression(source.text, source) for source in sources]

    def _lists(self, node: yaml.Node) -> None:
        for name, entries in self._pairs(node):
            self.grammar.lists.setdefault(name, []).extend(self._texts(entries))

    def _parts(self, node: yaml.Node) -> None:
        self.grammar.parts |= {name: self._text(pattern) for name, pattern in self._pairs(node)}

    def _rules(self, node: yaml.Node) -> None:
        for item in self._items(node):
            given = dict(self._pairs(item, ("name", "type", "match", "phase", "defer")))
            if missing := [key for key in ("name", "type", "match") if key not in given]:
                raise self._at(item).mistake(f"this rule has no {missing[0]}")
            kind = self._choice(given["type"], get_args(MentionType))
            phases = (SURE_FIRE, RELAXED) if kind in (*NAME_TYPES, MISC) else (VALUES,)
            phase = self._choice(given["phase"], phases) if "phase" in given else phases[0]
            defers = (
                self._choice(given["defer"], ("true", "false")) == "true" if "defer" in given else self.defers
            )
            self.grammar.rules.append(
                Rule(self._text(given["name"]).text, phase, kind, self._text(given["match"]), defers)
            )

    def _at(self, node: yaml.Node) -> Excerpt:
        return Excerpt(
            node.value if isinstance(node, yaml.ScalarNode) else "",
            f"{self.file}, line {node.start_mark.line + 1}",
        )

    def _text(self, node: yaml.Node) -> Excerpt:
        source = self._at(node)
        if not source.text.strip():
            raise source.mistake(
                "expected some text; put it in quotes if it has a colon or starts with a bracket"
            )
        return source

    def _texts(self, node: yaml.Node) -> list[str]:
        return [self._text(item).text for item in self._items(node)]

    def _choice(self, node: yaml.Node, allowed: Collection[str]) -> str:
        source = self._text(node)
        if source.text not in allowed:
            raise source.mistake(f"expected {' or '.join(allowed)}, not {source.text}")
        return source.text

    def _items(self, node: yaml.Node) -> list[yaml.Node]:
        if not isinstance(node, yaml.SequenceNode) and node.value != "":
            raise self._at(node).mistake('expected a list, with "- " before each item')
        return list(node.value)

    def _pairs(self, node: yaml.Node, allowed: Collection[str] = ()) -> list[tuple[str, yaml.Node]]:
        if not isinstance(node, yaml.MappingNode) and node.value != "":
            raise self._at(node).mistake(f'expected keys, such as "{next(iter(allowed), "name")}:"')
        return [
            (self._choice(key, allowed) if allowed else self._text(key).text, value)
            for key, value in node.value
        ]
