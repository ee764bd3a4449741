"""The shipped lists: words that matter in names, how common names and words are, and well-known places."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import yaml
from nicknames import NickNamer

from rr_indexer.names import affixes
from rr_indexer.names.lists import Listed, common_words, listed_words
from rr_mappings.keys import name_key

RARE_GIVEN_NAME = 10.5
RARE_SURNAME = 13.0
RARE_WORD = 7.0
COMMON_ABROAD = 6.0
"""These four are surprisals: minus the natural logarithm of a share of people, or of articles."""


def _text(name: str) -> str:
    return (files("rr_indexer.identity") / "data" / name).read_text(encoding="utf-8")


def _rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in _text(name).splitlines()]


_VOCABULARY: dict[str, Any] = yaml.safe_load(_text("vocabulary.yaml"))


def _words(name: str) -> frozenset[str]:
    return frozenset(_VOCABULARY[name].replace('"', "").split())


TITLE_GENDERS = affixes.TITLE_GENDERS
TITLES = affixes.TITLES
ROLES = _words("roles") | TITLES
KIN = _words("kin")
OPENERS = _words("openers")
PARTICLES = _words("particles")
GENERATIONS = _words("generations")
DEGREES = _words("degrees")
LEGAL_FORMS = affixes.LEGAL_FORMS
LEADING_FORMS = affixes.LEADING_FORMS
STATE_BODIES = _words("state bodies")
FIRMS = _words("firms")
SPEECH = _words("speech")
TRADE_WORDS = _words("trade words")
UNITS = _words("units")
REVERSIBLE = _words("reversible")
INSTITUTIONS = _words("institutions")
JOINING_WORDS = _words("joining words")
PLACE_KINDS = _words("place kinds")
THINGS = _words("things")
FEATURES = _words("features") | PLACE_KINDS
CONTINENTS = tuple(_words("continents"))
SPORT = _words("sport")
NAME_ENDINGS = (
    (UNITS | STATE_BODIES | LEGAL_FORMS | TRADE_WORDS | THINGS | FEATURES)
    | {"union", "alliance", "exchange", "states", "nations", "republic", "kingdom", "league", "church"}
) - {"group", "company", "division", "unit", "branch", "magazine"}
"""Words that belong to a name even where a paper writes them in lower case."""
UNIONS: dict[str, str] = _VOCABULARY["unions"]
NICKNAMES_OF_BODIES: dict[str, str] = _VOCABULARY["nicknames of bodies"]
FAMOUS_CITIES: dict[str, str] = {
    city: country for country, cities in _VOCABULARY["famous cities"].items() for city in cities.split()
}
SPELLINGS: dict[str, str] = _VOCABULARY["spellings"]


@dataclass(frozen=True, slots=True)
class Frequencies:
    given_names: dict[str, float]
    surnames: dict[str, float]
    genders: dict[str, str]
    words: dict[str, float]
    ordinary: frozenset[str]
    """The words that are mostly written in lower case."""


@cache
def frequencies() -> Frequencies:
    given, words = _rows("given_names.tsv"), _rows("words.tsv")
    abroad = dict.fromkeys(_words("common names"), COMMON_ABROAD)
    return Frequencies(
        given_names={row[0]: float(row[1]) for row in given} | abroad,
        surnames={row[0]: float(row[1]) for row in _rows("surnames.tsv")} | abroad,
        genders={row[0]: row[2] for row in given if row[2] != "-"},
        words={row[0]: float(row[1]) for row in words},
        ordinary=frozenset(row[0] for row in words if row[2] == "l"),
    )


def is_word(word: str) -> bool:
    """Whether it is also written in lower case, as "justice" and "baker" are."""
    return word in frequencies().ordinary or word in common_words()


def is_only_a_word(word: str) -> bool:
    """Whether it is a word, and nobody's usual name."""
    listed = frequencies()
    is_name = word in listed.surnames or word in listed.given_names
    return word in JOINING_WORDS or word in listed.ordinary or (word in common_words() and not is_name)


@cache
def nicknames() -> dict[str, frozenset[str]]:
    """Each given name's nicknames, and each nickname's given names."""
    related = defaultdict(set)
    for name, shorter in NickNamer().nickname_lookup.items():
        for nickname in shorter:
            related[name].add(nickname)
            related[nickname].add(name)
    return {name: frozenset(others) for name, others in related.items()}


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    """Folded, and unique among the well-known places."""
    kind: str
    country: str


def _places() -> Iterator[tuple[Place, list[str], list[str]]]:
    """Each place, with its names and the other writings that stand for it."""
    for kind, countries in yaml.safe_load(_text("places.yaml")).items():
        for country, lines in countries.items():
            for line in lines:
                names, *others = (part.split(",") for part in line.split(";"))
                yield Place(name_key(names[0]), kind, name_key(country)), names, others[0] if others else []


@cache
def known_places() -> dict[str, tuple[Place, ...]]:
    """The places that a writing can mean, likeliest first. The key is folded and has no spaces."""
    senses: dict[str, dict[Place, None]] = defaultdict(dict)
    for place, names, others in _places():
        for writing in names + others:
            senses[name_key(writing).replace(" ", "")][place] = None
    return {writing: tuple(places) for writing, places in senses.items()}


@cache
def places_by_key() -> dict[str, Place]:
    return {place.name.replace(" ", ""): place for place, _, _ in _places()}


@cache
def nationalities() -> dict[str, Place]:
    """By key, in the singular and the plural."""
    adjectives = {
        name_key(writing).replace(" ", ""): place
        for place, _, others in _places()
        for writing in others
        if writing[-1].islower() and len(writing.strip()) > 3
    }
    plurals = {f"{key}s": place for key, place in adjectives.items() if f"{key}s" not in places_by_key()}
    return plurals | adjectives


@lru_cache(maxsize=50_000)
def is_famous_place(writing: str) -> bool:
    key = name_key(writing).replace(" ", "")
    return key in known_places() or key in FAMOUS_CITIES


def is_place(writing: str) -> bool:
    return is_famous_place(writing) or bool(listed_words().get(writing.lower(), 0) & Listed.PLACE)
