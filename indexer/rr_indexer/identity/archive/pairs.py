"""The pair scorer: the log odds that two senses are one entity, from all that the archive says of them."""

import math
import re
from typing import NamedTuple

from rr_indexer.identity.archive.calibration import Calibration
from rr_indexer.identity.archive.context import weights_of
from rr_indexer.identity.archive.reasons import tellable
from rr_indexer.identity.archive.records import Ref, Sense, Writing
from rr_indexer.identity.archive.regions import are_apart
from rr_indexer.identity.archive.shipped import shipped_weights
from rr_indexer.identity.parsing import organisations, people, word_lists
from rr_indexer.identity.parsing.appearance import parse, relation
from rr_indexer.identity.parsing.name import Difference, Name, Relation
from rr_indexer.identity.parsing.organisations import Words

_ACRONYMS = (Difference.ACRONYM, Difference.SHUFFLED_ACRONYM)
_PARTS = (
    Difference.START,
    Difference.END,
    Difference.WITHIN,
    Difference.NARROWED,
    Difference.TRADE,
    Difference.MINISTRY,
)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "ß": "ss", "-": " "})
_UMLAUT = "spells out an umlaut"
_TOWN_AND_CLUB = "a town and its club"
_JUNIOR = "the same surname and suffix"
_SMALL = "a small archive"
_SET_BY_HAND = {_UMLAUT: 6.0, _JUNIOR: 3.0, _TOWN_AND_CLUB: 2.5, _SMALL: 0.12}
"""The training news has too few examples of these conventions, and only one size."""
_STRANGEST = -3.5
"""A body is in the news for many things, so no context says more than these log odds against it."""
_OFTEN_STATED, _STATED_SHARE = 5, 0.04
_LARGE = math.log(300)
"""Sizes are capped where the training news runs out of examples."""
_PARENTS = frozenset({"group", "holding", "holdings"})
_NUMBER = re.compile(r"\d+|(?<= )[IVX]+(?=\.?$)")
_UNIONS = ("united nations ", "european union ")
_REASONS = 4

Features = dict[str, float]


def _without_country(name: Name, rest: Words) -> str:
    """The words as they were written, so that "Department of Justice" keeps its initials."""
    written, dropped = name.text.split(), len(name.words) - len(rest)
    if name.words[dropped:] == rest:
        return " ".join(written[dropped:])
    return " ".join(written[:-dropped]).removesuffix(" the").removesuffix(" of") or name.text


class Node(NamedTuple):
    """A sense, with its writing."""

    writing: Writing
    number: int

    @property
    def sense(self) -> Sense:
        return self.writing.senses[self.number]

    @property
    def ref(self) -> Ref:
        return self.writing.key, self.number

    @property
    def share(self) -> float:
        """Of what is known about the writing as a whole, how much is about this sense."""
        senses = self.writing.senses
        return (self.sense.documents + 1) / sum(sense.documents + 1 for sense in senses)

    @property
    def size(self) -> float:
        """Its share of the writing's documents."""
        return self.writing.documents * self.share

    def name(self, kind: str) -> Name:
        """Without the country that its key leaves out."""
        name = parse(self.sense.text, kind)
        if kind == "ORGANIZATION" and self.sense.region and name.key != self.writing.key:
            country, rest = organisations.state_body(name.words)
            if country:
                return parse(_without_country(name, rest), kind)
        return name


def _family(one: Sense, other: Sense) -> tuple[str, float]:
    """The type as which two senses are best compared, and the chance that they have one type."""
    person, body, place, thing = (a * b for a, b in zip(one.kinds, other.kinds, strict=True))
    best = max((body + thing + 1e-6, "ORGANIZATION"), (person, "PERSON"), (place, "LOCATION"))
    return best[1], person + body + place + thing


def cannot_link(one: Node, other: Node) -> bool:
    if one.writing.key == other.writing.key or are_apart(one.sense.region, other.sense.region):
        return True
    if _are_numbered_apart(one, other) or _are_two_firms(one, other) or _are_of_two_places(one, other):
        return True
    known = word_lists.places_by_key()
    return any(node.writing.key in known and node.sense.kind == "L" for node in (one, other))


def _shared_short_form(one: Writing, other: Writing) -> float:
    """How usual the short form is that both have, as "ISIS" is for two renderings of one name."""
    return max(
        (
            min(one.shorter[key] / one.documents, other.shorter[key] / other.documents)
            for key in one.shorter.keys() & other.shorter.keys()
            if not word_lists.is_only_a_word(key)
        ),
        default=0,
    )


def _of_documents(short: Node, long: Node, manner: str) -> Features:
    """A story that has both writings says more for some manners of shortening than for others."""
    one, other, share = short.writing, long.writing, min(short.share, long.share)
    chained = share * max(
        one.longer.get(other.key, 0), other.longer.get(one.key, 0), other.shorter.get(one.key, 0)
    )
    stated = share * max(one.aliases.get(other.key, 0), other.aliases.get(one.key, 0))
    apart = share * max(one.apart.get(other.key, 0), other.apart.get(one.key, 0))
    # "VW Bank" is built on the initials, and is no other name for them to stand for.
    rivals = sum(
        count
        for key, count in one.longer.items()
        if key != other.key and (manner == "part" or not key.startswith(one.key))
    )
    sizes = [min(_LARGE, math.log(node.size + 1)) for node in (short, long)]
    unchained = 1 / (1 + 2 * (chained + stated))
    return {
        # A brand is often beside its products, so for a part of a name only the share counts.
        f"chained as {manner}": math.log1p(chained) / 2 * (manner != "part"),
        "chained in the short one's documents": min(1, chained / (one.documents + 1)),
        "chained again and again": min(1, chained / (one.documents + 1)) * math.log1p(chained) / 2,
        "chained to others": rivals / (rivals + chained + 1),
        "stated": math.log1p(stated) / 2,
        "ever stated": min(1, stated),
        "used apart": math.sqrt(min(1, apart / min(one.documents, other.documents))),
        "same short form": math.sqrt(min(1, _shared_short_form(one, other))),
        f"short one commoner as {manner}": max(0, sizes[0] - sizes[1]) / 2,
        "both common": min(sizes) / 2,
        f"both common but never chained as {manner}": unchained * min(sizes),
        f"either common as {manner}": max(sizes) / 3,
    }


def _manner(kind: str, differences: Relation | None) -> str:
    if kind != "ORGANIZATION" or differences is None:
        return kind.lower() if differences is not None else "other"
    first = differences[0] if differences else None
    return "initials" if first in _ACRONYMS else "part" if first in _PARTS else "spelling"


def _is_town_of(short: Name, long: Name) -> bool:
    """As "Leeds" is of "Leeds United", and "Bremen" of "Werder Bremen"."""
    size = len(short.words)
    is_distinctive = not all(map(word_lists.is_only_a_word, short.words))
    return (
        is_distinctive and len(long.words) > size and short.words in (long.words[:size], long.words[-size:])
    )


def _spells_umlaut(one: str, other: str) -> bool:
    """As "Duesseldorf" does for "Düsseldorf", on a wire that has no such letters."""
    return one != other and one.lower().translate(_UMLAUTS) == other.lower().translate(_UMLAUTS)


def _of_people(short: Name, long: Name, genders: set[str]) -> Features:
    rarity = min(people.surprisal((name.words[0], name.words[-1])) for name in (short, long))
    return {
        "rare name": (min(rarity, 20) - 14) / 4,
        "genders differ": float(genders == {"m", "f"}),
        _JUNIOR: float(len(short.words) == 1 and short.suffix == long.suffix != ""),
    }


def _of_bodies(short: Name, long: Name, differences: Relation, is_whole: bool) -> Features:
    first = differences[0] if differences else None
    if first in _ACRONYMS:
        return {
            f"{min(len(short.key), 5)} letters": 1.0,
            "initials make a word": float(word_lists.is_word(short.key)),
        }
    shared = {word[:5] for word in short.words} & {word[:5] for word in long.words}
    found = {"words in common": len(shared) / len(long.words), "one word": float(len(short.words) == 1)}
    if first in _PARTS:
        added = [word for word in long.words if word not in short.words]
        is_ordinary = all(map(word_lists.is_word, short.words)) and short.key not in word_lists.INSTITUTIONS
        found |= {
            "rare words": (max(weights_of(short.words)) - 5) / 2,
            "only ordinary words": float(is_ordinary),
            "has a legal form": float(is_whole),
            "adds a place": float(any(word in word_lists.known_places() for word in added)),
            "adds a name": float(not all(map(word_lists.is_word, added))),
            "adds a thing": float(long.words[-1] in word_lists.THINGS and long.words[-1] in added),
            "words added": math.log(max(1, len(added))),
        }
    return found


def _compared(one: Node, other: Node) -> tuple[Node, Node, str, Relation | None]:
    """The shorter and the longer, the type as which they are read, and how they differ."""
    kind, _ = _family(one.sense, other.sense)
    short, long = sorted((one, other), key=lambda n: (len(n.name(kind).words), len(n.writing.key), n.ref))
    differences = relation(short.name(kind), long.name(kind))
    if differences is None and kind == "LOCATION":
        return short, long, "ORGANIZATION", None
    return short, long, kind, differences


def _are_two_firms(one: Node, other: Node) -> bool:
    """ "Sumitomo Corp" is no short form of "Sumitomo Bank Ltd": its own legal form makes it whole."""
    if not (one.sense.has_legal_form and other.sense.has_legal_form):
        return False
    # With few documents, one may be a name that the tagger cut, but it does not cut at a hyphen.
    is_venture = ("-" in one.sense.text) != ("-" in other.sense.text)
    if min(one.sense.documents, other.sense.documents) <= 2 and not is_venture:
        return False
    names = one.name("ORGANIZATION"), other.name("ORGANIZATION")
    differences = relation(*names)
    if differences is None:
        words, others = names[0].words, names[1].words
        return (
            words[0] == others[0] or words[-1] == others[-1]
        ) and other.writing.key not in one.writing.aliases
    return (
        bool(differences)
        and differences[0] in _PARTS
        and not {*names[0].words} ^ {*names[1].words} <= _PARENTS
    )


def _are_numbered_apart(one: Node, other: Node) -> bool:
    """As two wars, flights or models of one series are."""
    numbers = [_NUMBER.findall(node.sense.text) for node in (one, other) if node.sense.kind != "P"]
    if len(numbers) < 2 or not all(numbers):
        return False
    first, second = (str(found[-1]) for found in numbers)
    return first != second and first.isdigit() == second.isdigit()


def _are_of_two_places(one: Node, other: Node) -> bool:
    """The Irish Times and the Seattle Times, a party and its branch, or a country's council and the UN's."""
    if one.sense.kind != "O" or other.sense.kind != "O":
        return False
    names = one.name("ORGANIZATION"), other.name("ORGANIZATION")
    if any(name.text.startswith(_UNIONS) for name in names):
        written = (parse(node.sense.text, "ORGANIZATION").words for node in (one, other))
        return any(organisations.state_body(words)[0] for words in written)
    (place, rest), (other_place, other_rest) = (organisations.split_place(name.words) for name in names)
    if place and other_place:
        return rest == other_rest and place.removesuffix(" city") != other_place.removesuffix(" city")
    return organisations.is_branch(*names) or organisations.is_branch(*names[::-1])


def _stands_for_others(initials: Writing, long: Writing) -> bool:
    """Whether documents often spell the initials out, and never so."""
    if long.key in initials.longer or initials.key in long.shorter:
        return False
    return (
        sum(count for key, count in initials.longer.items() if not key.startswith(initials.key))
        >= _OFTEN_STATED
    )


def are_related(one: Node, other: Node) -> bool:
    """Whether their writings or the documents suggest one entity. A lone surname is settled use by use."""
    if cannot_link(one, other):
        return False
    short, long, kind, differences = _compared(one, other)
    writing, key = short.writing, long.writing.key
    # Among thousands of stories, one will seem to say that any two names are the same.
    fewer = min(writing.documents, long.writing.documents)
    enough = _OFTEN_STATED if (short.sense.kind == "P") == (long.sense.kind == "P") else math.inf
    if writing.aliases.get(key, 0) >= min(enough, _STATED_SHARE * fewer):
        return True
    if kind == "PERSON":
        name = short.name(kind)
        return differences is not None and (
            len(name.words) > 1 or name.suffix == long.name(kind).suffix != ""
        )
    if long.sense.kind == "P" and len(short.name(kind).words) == 1:
        return False
    if _manner(kind, differences) == "initials" and _stands_for_others(writing, long.writing):
        return False
    has_short_form = len(short.name(kind).words) > 1 and _shared_short_form(writing, long.writing) > 0
    return differences is not None or key in writing.longer or has_short_form


def features(one: Node, other: Node, calibration: Calibration) -> Features:
    short, long, kind, differences = _compared(one, other)
    names, senses = (short.name(kind), long.name(kind)), (short.sense, long.sense)
    manner = _manner(kind, differences)
    found = {f"{kind} {each.name}": 1.0 for each in differences or ()} | _of_documents(short, long, manner)
    if differences is None:
        is_contraction = len(names[0].words) == 1 and organisations.spells_out(*names)
        found[f"{kind} {Difference.CONTRACTION.name if is_contraction else 'UNRELATED'}"] = 1.0
    if kind == "PERSON":
        found |= _of_people(*names, {sense.gender for sense in senses})
    elif kind == "ORGANIZATION":
        found |= _of_bodies(*names, differences or (), senses[0].has_legal_form)
        # Few letters fit many names by chance, which no longer matters once stories pair them.
        for letters in found.keys() & ("2 letters", "3 letters"):
            found[letters] = math.exp(-found.get("chained as initials", 0))
    context = max(_STRANGEST, calibration.context(senses[0].context, senses[1].context)) / 3
    return found | {
        kind: 1.0,
        "appearance": math.log(calibration.appearance(*names) + 1e-6) / 5,
        "context": max(0, context),
        f"context as {manner}": context,
        "same type": math.log(_family(*senses)[1] + 0.02) / 2,
        "same region": float(bool(senses[0].region) and senses[0].region == senses[1].region),
        "a thing and a name": float((senses[0].kind == "M") != (senses[1].kind == "M")),
        _TOWN_AND_CLUB: float(senses[0].is_team and senses[1].is_team and _is_town_of(*names)),
        "a strange context, though chained": min(0, context) * (long.writing.key in short.writing.longer),
        _SMALL: calibration.smallness * (manner not in ("part", "other")),
        _UMLAUT: float(_spells_umlaut(senses[0].text, senses[1].text)),
    }


def scored(found: Features) -> tuple[float, list[str]]:
    """The log odds, and the reasons: how the writings differ, and what else counted most in favour."""
    weights = shipped_weights()["pairs"]
    parts = {
        name: _SET_BY_HAND.get(name, weights.get(name, 0)) * value for name, value in found.items() if value
    }
    differences = [name.split()[1] for name in parts if name.isupper() and " " in name]
    favouring = [
        name for name, part in parts.items() if part > 0.2 and found[name] > 0 and not name.isupper()
    ]
    favouring.sort(key=parts.__getitem__, reverse=True)
    return round(sum(parts.values()), 2), differences + tellable(favouring)[:_REASONS]
