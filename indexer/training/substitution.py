"""Swaps the names in a text for others, so that the tagger learns contexts as well as names."""

import re
import string
from collections import defaultdict
from collections.abc import Callable, Iterable
from random import Random

from training.examples import UNTAGGED, Example
from training.pieces import Piece, cut
from training.treebank import CODES

Pools = dict[str, list[str]]
_SHORT = "[A-Z][aeiou]|[AEIOU][a-z]|[A-Z][a-z][aeiou]"


def gather_pools(listed: Pools, examples: Iterable[Example]) -> Pools:
    """The listed names, and under each of KINDS the distinct names that the examples are sure of."""
    found: dict[str, set[str]] = defaultdict(set)
    for example in examples:
        for part in cut(example):
            if part.odds and max(part.odds) > 0.95 and 2 < len(part.text) < 60 and "\n" not in part.text:
                found[part.kind].add(part.text)
    full_names = [name for name in found["PERSON"] if " " in name and name.split()[-1].istitle()]
    found["full name"] = set(full_names)
    found["found surname"] = {name.split()[-1] for name in full_names}
    found["short surname"] = {
        word for name in full_names for word in name.split() if re.fullmatch(_SHORT, word)
    }
    found["short organisation"] = {name for name in found["ORGANIZATION"] if " " not in name}
    found["ORGANIZATION"] -= found["short organisation"]
    found["short place"] = {name for name in found["LOCATION"] if " " not in name}
    found["LOCATION"] -= found["short place"]
    return listed | {kind: sorted(names) for kind, names in found.items()}


def surname(pools: Pools, random: Random) -> str:
    return random.choice(pools[random.choice(("surname", "found surname"))])


def person(pools: Pools, random: Random) -> str:
    if random.random() < 0.5:
        return random.choice(pools["full name"])
    given = random.choices(pools["given-name"], k=random.choice((1, 1, 1, 1, 1, 2)))
    return " ".join([*given, surname(pools, random)])


def acronym(random: Random) -> str:
    return "".join(random.choices(string.ascii_uppercase + "ACNPS", k=random.choice((3, 3, 3, 4, 4, 5))))


class Substitution:
    """One text's new names. A name is always replaced by the same one, and a surname by its surname."""

    def __init__(
        self, pools: Pools, countries: frozenset[str], body: Callable[[], str], random: Random
    ) -> None:
        """`body` makes up the long name of an organisation."""
        self._pools, self._countries, self._body, self._random = pools, countries, body, random
        self._share = random.choice((0.3, 0.6, 1.0))
        self._chosen: dict[str, str] = {}

    def __call__(self, part: Piece) -> Piece:
        if not part.odds or max(part.odds) < 0.8 or part.kind in ("NONE", "MISC"):
            return part
        if part.text not in self._chosen:
            self._choose(part.text, part.kind)
        text = self._chosen[part.text]
        if text == part.text:
            return part
        tags = " ".join(
            (CODES["NNP"] if word[:1].isupper() else UNTAGGED).ljust(len(word))[: len(word)]
            for word in text.split(" ")
        )
        return Piece(text, tags, part.odds)

    def _choose(self, old: str, kind: str) -> None:
        new = self._another(old, kind) if self._random.random() < self._share else old
        self._chosen[old] = new
        if kind == "PERSON" and " " in old:
            for end in (0, -1):
                self._chosen.setdefault(old.split()[end], new.split()[end])

    def _another(self, old: str, kind: str) -> str:
        pools, random = self._pools, self._random
        if kind == "PERSON":
            return person(pools, random) if " " in old else surname(pools, random)
        if kind == "ORGANIZATION":
            if old.isupper() and random.random() < 0.7:
                return acronym(random)
            if " " in old and random.random() < 0.3:
                return self._body()
            return random.choice(pools["ORGANIZATION" if " " in old else "short organisation"])
        if old in self._countries:
            return random.choice(pools["country"])
        return random.choice(
            pools[random.choice(("place", "large city", "LOCATION" if " " in old else "short place"))]
        )
