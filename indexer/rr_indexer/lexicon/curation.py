"""The pairs that a user pins or blocks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import yaml

from rr_mappings.associations import KINDS, Associate, Entry, Lexicon, Term
from rr_mappings.errors import UsageError
from rr_mappings.keys import name_key
from rr_mappings.yaml_errors import reading_yaml

EVERYTHING = "*"
MAX_BYTES = 1_000_000
MAX_PAIRS = 50_000


@dataclass(frozen=True, slots=True)
class Curation:
    """Terms as the user wrote them. A pair holds both ways, and a block wins over a pin."""

    pin: Mapping[str, Sequence[str]] = field(default_factory=dict)
    block: Mapping[str, Sequence[str]] = field(default_factory=dict)


def read_curation(file: Path) -> Curation:
    with reading_yaml(file):
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise UsageError(f"{file} is larger than the limit of {MAX_BYTES:,} bytes.")
        # Nodes, not values: "no" and "1.10" stay words, and a term written twice keeps both of its lists.
        root = yaml.compose(data, yaml.BaseLoader)
    if root is None:
        raise UsageError(f"{file} is empty. To remove all pairs, load a file with only the line 'pin:'.")
    sections: dict[str, dict[str, list[str]]] = {"pin": {}, "block": {}}
    for number, (section, term, other) in enumerate(_triples(file, root)):
        if number == MAX_PAIRS:
            raise UsageError(f"{file} has more than the limit of {MAX_PAIRS:,} pairs.")
        sections[section].setdefault(term, []).append(other)
    return Curation(**sections)


def _triples(file: Path, root: yaml.Node) -> Iterator[tuple[str, str, str]]:
    def refuse(node: yaml.Node, wanted: str) -> UsageError:
        return UsageError(f"{file}, line {node.start_mark.line + 1}: expected {wanted}.")

    def items(node: yaml.Node, wanted: str) -> list[tuple[yaml.Node, yaml.Node]]:
        if isinstance(node, yaml.MappingNode):
            return list(node.value)
        if node.value:
            raise refuse(node, wanted)
        return []

    def term(node: yaml.Node, also: str | None = None) -> str:
        if not isinstance(node, yaml.ScalarNode) or not (name_key(node.value) or node.value == also):
            raise refuse(node, "a word or phrase")
        if "," in node.value and not node.style:
            raise refuse(node, "[brackets] around a list, or quotes around a term that has a comma")
        return " ".join(node.value.split())

    for section, body in items(root, "'pin:' or 'block:'"):
        if section.value not in ("pin", "block"):
            raise refuse(section, "'pin:' or 'block:'")
        for key, others in items(body, "lines of the form 'term: [other, other]'"):
            for other in others.value if isinstance(others, yaml.SequenceNode) else [others]:
                yield section.value, term(key), term(other, EVERYTHING if section.value == "block" else None)


def curate(entries: Sequence[Entry], curation: Curation) -> list[Entry]:
    """Put pinned associates at the head of their lists, and take out the blocked."""
    if not curation.pin and not curation.block:
        return list(entries)
    lexicon = Lexicon(0, entries)
    curated = {entry.term: entry for entry in entries}
    pins: dict[Term, dict[Term, None]] = {}
    for pair in _both_ways(curation.pin):
        entry, other = (lexicon.find(typed) or _new_entry(typed) for typed in pair)
        if entry.term != other.term:
            curated.setdefault(entry.term, entry)
            pins.setdefault(entry.term, {})[other.term] = None
    for term, others in pins.items():
        curated[term] = _pinned(curated[term], others)
    return _unblocked(Lexicon(0, curated.values()), curation)


def _both_ways(pairs: Mapping[str, Sequence[str]]) -> list[tuple[str, str]]:
    written = [(term, other) for term, others in pairs.items() for other in others]
    return written + [(other, term) for term, other in written]


def _new_entry(typed: str) -> Entry:
    return Entry(Term(typed.lower(), "compound" if " " in typed else "noun"), 0, (name_key(typed),), ())


def _pinned(entry: Entry, others: Iterable[Term]) -> Entry:
    learned = {associate.term: associate for associate in entry.associates}
    top = max([1.0, *(associate.score for associate in entry.associates)])
    pinned = [
        Associate(other, top, learned.pop(other).count if other in learned else 0, overlap=1.0, pinned=True)
        for other in others
    ]
    associates = sorted([*pinned, *learned.values()], key=lambda associate: KINDS.index(associate.term.kind))
    return replace(entry, associates=tuple(associates))


def _unblocked(lexicon: Lexicon, curation: Curation) -> list[Entry]:
    def meanings(typed: str) -> list[Term]:
        """The likeliest reading, and any name spelt so. Blocking "news" leaves "new" alone."""
        readings = lexicon.readings(typed)
        word = [entry for entry in readings if not entry.term.entity][:1]
        return [entry.term for entry in readings if entry.term.entity or entry in word]

    pairs = _both_ways(curation.block)
    banned = {term for typed, other in pairs if other == EVERYTHING for term in meanings(typed)}
    blocked = {(term, other) for one, two in pairs for term in meanings(one) for other in meanings(two)}
    kept = (
        replace(
            entry,
            associates=tuple(
                each
                for each in entry.associates
                if each.term not in banned and (entry.term, each.term) not in blocked
            ),
        )
        for entry in lexicon.entries
        if entry.term not in banned
    )
    return [entry for entry in kept if entry.associates]
