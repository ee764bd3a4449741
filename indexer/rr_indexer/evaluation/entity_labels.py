"""Labels of entities, in either of two forms: marked documents, or a list of each entity's writings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from rr_indexer.evaluation.json_lines import read_lines
from rr_indexer.evaluation.marked import TYPES, Marked, marked_line
from rr_indexer.feeds.limits import BadInputError
from rr_indexer.names.affixes import TITLES
from rr_mappings.documents import NAME_TYPES, Annotated, Document
from rr_mappings.errors import UsageError

LEAST_DOCUMENTS = 3
"""Of marked documents, only the entities that recur this often are scored."""

_NAME_BEFORE = re.compile(r"\b(?!The\b)[A-Z][\w&'-]*(?:\s+(?:of|and|&))?\s+\Z")
_NAME_AFTER = re.compile(r"(?:\s+(?:of|and|&))?\s+[A-Z]")
_REACH_BEFORE, _REACH_AFTER = 40, 20
_FIRST_WORD = re.compile(r"(\w+)\.?\s+")


@dataclass(frozen=True, eq=False, slots=True)
class Label:
    """One labelled thing. Two with the same name are still two."""

    name: str
    type: str | None
    """None if it is no person, organisation or place."""


class Place(NamedTuple):
    """Where a labelled thing stands in a document's text."""

    label: Label
    start: int
    end: int


class MarkedEntities:
    """Documents whose mentions have entity ids. An entity is called by its commonest writing."""

    def __init__(self, documents: Sequence[Annotated]) -> None:
        self.documents = {each.document.id: each for each in documents}
        writings: dict[str | None, Counter[tuple[str, str]]] = defaultdict(Counter)
        spread: dict[str | None, set[str]] = defaultdict(set)
        for id, each in self.documents.items():
            for mention in each.mentions:
                if mention.entity is not None and mention.type in NAME_TYPES:
                    writing = each.document.text[mention.start : mention.end]
                    writings[mention.entity][writing, mention.type] += 1
                    spread[mention.entity].add(id)
        self._by_entity = {
            entity: Label(*counts.most_common(1)[0][0])
            for entity, counts in writings.items()
            if len(spread[entity]) >= LEAST_DOCUMENTS
        }
        self.labels = list(self._by_entity.values())

    def places(self, document: Document) -> Iterator[Place]:
        for mention in self.documents[document.id].mentions:
            if mention.entity in self._by_entity and mention.type in NAME_TYPES:
                yield Place(self._by_entity[mention.entity], mention.start, mention.end)


class ListedEntities:
    """Writings that mean one thing wherever they stand, except inside a longer name."""

    def __init__(self, owners: dict[str, Label]) -> None:
        self._owners = owners
        self.labels = list(dict.fromkeys(owners.values()))
        longest_first = sorted(owners, key=len, reverse=True)
        writings = "|".join(re.escape(writing).replace(r"\ ", r"\s+") for writing in longest_first)
        initials = re.escape("".join(sorted({writing[0] for writing in owners})))
        # Testing the initial first spares most positions the long choice.
        self._pattern = re.compile(rf"(?=[{initials}])(?<![\w./&-])(?:{writings})(?![\w/&-])")

    def places(self, document: Document) -> Iterator[Place]:
        text = document.text
        for match in self._pattern.finditer(text):
            (start, end), words = match.span(), match[0].split()
            label = self._owners[" ".join(words)]
            # The capitalised word before a person's full name is a title, not more of the name.
            is_full_name = label.type == "PERSON" and len(words) > 1
            follows_name = not is_full_name and _NAME_BEFORE.search(
                text[max(0, start - _REACH_BEFORE) : start]
            )
            if follows_name or _NAME_AFTER.match(text, end, end + _REACH_AFTER):
                continue
            if is_full_name and (first := _FIRST_WORD.match(match[0])) and first[1].lower() in TITLES:
                start += first.end()
            yield Place(label, start, end)


EntityLabels = MarkedEntities | ListedEntities


def _listed_type(line: dict[str, Any]) -> str | None:
    given = line.get("type", "")
    name = given.strip().upper() if isinstance(given, str) else ""
    if given is None or name == "MISC":
        return None
    if TYPES.get(name) not in NAME_TYPES:
        raise BadInputError(f'"type" must be {", ".join(NAME_TYPES)}, or null for what is none of them')
    return str(TYPES[name])


class _Reader:
    """The first line decides the form."""

    def __init__(self) -> None:
        self.marked: dict[str, Marked] = {}
        self.owners: dict[str, Label] = {}

    def take(self, line: Any, number: int) -> None:
        keys = line.keys() if isinstance(line, dict) else ()
        if "writings" in keys and not self.marked:
            self._take_listed(line)
        elif "mentions" in keys and not self.owners:
            self._take_marked(line, number)
        else:
            forms = ['"type" and "writings"'] * (not self.marked)
            forms += ['"id", "text" and "mentions"'] * (not self.owners)
            raise BadInputError(f"expected an object with {', or with '.join(forms)}")

    def _take_listed(self, line: dict[str, Any]) -> None:
        given = line["writings"] if isinstance(line["writings"], list) else []
        writings = [" ".join(writing.split()) if isinstance(writing, str) else "" for writing in given]
        if not writings or not all(writings):
            raise BadInputError('"writings" must be a list of names, such as ["UN", "United Nations"]')
        label = Label(writings[0], _listed_type(line))
        for writing in writings:
            if (owner := self.owners.setdefault(writing, label)) is not label:
                raise BadInputError(f"{writing!r} is already listed, under {owner.name!r}")

    def _take_marked(self, line: dict[str, Any], number: int) -> None:
        if line.get("id") is None:
            raise BadInputError('this document needs the "id" that it has in the store')
        marked = marked_line(line, number)
        if self.marked.setdefault(id := marked.annotated.document.id, marked) is not marked:
            raise BadInputError(f"an earlier document has the id {id!r} too")


def read_entity_labels(path: Path) -> EntityLabels:
    reader = _Reader()
    read_lines(path, reader.take)
    if reader.owners:
        return ListedEntities(reader.owners)
    if not reader.marked:
        raise UsageError(f"{path} is empty.")
    labels = MarkedEntities([line.annotated for line in reader.marked.values()])
    if not labels.labels:
        raise UsageError(
            f'No "entity" in {path} is in {LEAST_DOCUMENTS} documents or more, so there is nothing to score.'
        )
    return labels
