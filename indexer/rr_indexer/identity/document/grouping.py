"""Which mentions in one document mean the same entity."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from rr_indexer.identity.document.aliases import Alias
from rr_indexer.identity.document.occurrences import Occurrence
from rr_indexer.identity.parsing import word_lists
from rr_indexer.identity.parsing.appearance import relation, shortens
from rr_indexer.identity.parsing.name import Difference, Name
from rr_mappings.documents import NameType

_LOCATIVE = frozenset({"in", "near", "at", "outside", "across"})
_LOOSE = frozenset(
    {
        Difference.MINISTRY,
        Difference.START,
        Difference.END,
        Difference.WITHIN,
        Difference.NARROWED,
        Difference.MISTYPED,
    }
)
_NOT_IN_BODY = 1 << 40
_LONGER_NAMES = 60
"""A name is compared with at most this many longer ones that share a letter with it."""


@dataclass(slots=True, eq=False)
class Coreferents:
    """The mentions of one entity. `name` is the fullest of their names."""

    name: Name
    members: list[Occurrence]
    first: int
    """Where the body first has it; past the end if only a headline does."""
    perhaps: list["Coreferents"] = field(default_factory=list)
    """Longer names that it may shorten, likeliest first. The archive chooses between them."""
    may_be_another: bool = False
    """Whether it may also be an entity that the document does not name in full."""

    @property
    def is_misc(self) -> bool:
        return all(one.spot.kind == "MISC" for one in self.members)


def fullness(name: Name) -> tuple[int, int, int]:
    return len(name.words), bool(name.suffix), len(name.key)


def _first(members: list[Occurrence]) -> int:
    return min((one.spot.start for one in members if not one.in_headline), default=_NOT_IN_BODY)


def commonest_type(members: list[Occurrence]) -> NameType:
    if len(members) == 1:
        return members[0].name.type
    kinds = [one.name.type for one in members]
    return max(dict.fromkeys(kinds), key=kinds.count)


def _by_writing(occurrences: list[Occurrence]) -> list[Coreferents]:
    """One group for each writing. A surname, or a town beside its club, stays apart from other types."""
    same: dict[tuple[str, str], list[Occurrence]] = defaultdict(list)
    teams = {one.name.key for one in occurrences if one.is_team}
    for one in occurrences:
        name = one.name
        is_apart = (
            len(name.words) == 1 if name.type == "PERSON" else name.key in teams and name.type == "LOCATION"
        )
        same[name.key, name.type if is_apart else ""].append(one)
    groups = []
    for members in same.values():
        if len(members) == 1:
            groups.append(Coreferents(members[0].name, members, _first(members)))
            continue
        kind = commonest_type(members)
        regions = list(dict.fromkeys(one.region for one in members if one.region))
        for part in _by_region(members, regions[0]) if len(regions) > 1 else [members]:
            name = next((one.name for one in part if one.name.type == kind), part[0].name)
            groups.append(Coreferents(name, part, _first(part)))
    return groups


def _by_region(members: list[Occurrence], region: str) -> list[list[Occurrence]]:
    parts = defaultdict(list)
    for one in members:
        region = one.region or region
        parts[region].append(one)
    return list(parts.values())


def _is_another_generation(short: Coreferents, long: Coreferents) -> bool:
    """ "Jr." is dropped freely, unless the document needs it to tell a son from his father."""
    if long.name.type != "PERSON" or not long.name.suffix or short.name.suffix:
        return False
    if len(long.name.words) < len(short.name.words):
        return True
    if any(len(one.name.words) == 1 and one.name.suffix for one in long.members):
        return True
    if long.members[0].before in word_lists.KIN or short.first < long.first:
        return True
    return len(short.name.words) > 1 and sum(not one.in_headline for one in long.members) > 1


def _can_cross_types(short: Coreferents, long: Coreferents) -> bool:
    """Whether a short name was probably given the wrong type, and belongs to a longer name of another."""
    name = short.name
    if "LOCATION" in (name.type, long.name.type) and (short.members[0].is_team or long.members[0].is_team):
        return False
    if name.key == long.name.key:
        return not name.place or len(short.members) + len(long.members) > 2
    if name.place or long.name.type == "LOCATION":
        return False
    if name.type == "LOCATION" and any(one.before in _LOCATIVE for one in short.members):
        return name.is_acronym
    if long.name.type == "PERSON":
        is_initials = name.is_acronym and len(name.key) < 3  # "U.N." is not "Kim Jong Un"
        return name.words[-1] == long.name.words[-1] and not is_initials and not name.suffix
    return name.key in long.name.initials or (name.type == "PERSON" and name.words == long.name.words[:1])


def _antecedents(short: Coreferents, longer: list[Coreferents]) -> list[Coreferents]:
    kind = short.name.type
    if short.name.place:
        return []
    found = [long for long in longer if long.name.type == kind and shortens(short.name, long.name)]
    if not found or kind == "LOCATION":
        return [long for long in found if long.name.key != short.name.key]
    if kind == "ORGANIZATION" and not short.is_misc:
        # "Boeing" is not short for "Boeing 747".
        found = [long for long in found if not long.is_misc or short.name.key not in long.name.words]
    found = [long for long in found if not _is_another_generation(short, long)]
    found = [long for long in found if not any(long in other.perhaps for other in found)]
    if kind == "PERSON" and len(short.name.words) == 1:
        return [long for long in found if long.name.words[-1] == short.name.words[0]] or found
    return found


def _other_types(short: Coreferents, longer: list[Coreferents]) -> list[Coreferents]:
    kind = short.name.type
    return [
        long
        for long in longer
        if long.name.type != kind and _can_cross_types(short, long) and shortens(short.name, long.name)
    ]


def _by_preference(short: Coreferents, options: list[Coreferents]) -> list[Coreferents]:
    """The name last introduced before the short form's first use, unless it was introduced as a relative."""

    def rank(long: Coreferents) -> tuple[bool, bool, int]:
        is_relative = long.members[0].before in word_lists.KIN or long.name.suffix in word_lists.GENERATIONS
        precedes = long.first < short.first < _NOT_IN_BODY
        return is_relative, not precedes, -long.first if precedes else long.first

    return sorted(options, key=rank)


def _give_by_title(short: Coreferents, options: list[Coreferents]) -> None:
    """ "Mrs. Clinton" is the woman among the Clintons, whoever the bare surname may be."""
    untitled: list[Occurrence] = []
    for one in short.members:
        gender = one.gender or one.name.gender
        fitting = [long for long in options if gender and long.name.gender == gender]
        (fitting[0].members if fitting and len(fitting) < len(options) else untitled).append(one)
    short.members = untitled


def _may_be_another(short: Coreferents, options: list[Coreferents]) -> bool:
    """ "President Trump ... Ivanka Trump": a word used before any longer name may have its own owner."""
    if short.first < min(long.first for long in options):
        return True
    genders = {one.gender for one in short.members} - {""}
    if genders and all(long.name.gender and long.name.gender not in genders for long in options):
        return True
    return all(long.members[0].before in word_lists.KIN for long in options)


def _is_loose(short: Name, owner: Coreferents) -> bool:
    """ "White House" is within "Obama White House", but may well be a name in its own right."""
    long = owner.name
    if long.type == "PERSON":
        return len(short.words) > 1 and (short.words[-1] != long.words[-1] or short.suffix != long.suffix)
    differences = relation(short, long)
    if differences is None:
        return long.type == "ORGANIZATION"
    is_whole = bool(short.suffix) and Difference.TRADE in differences  # "Texaco Inc", "Texaco Capital Inc"
    return long.type == "ORGANIZATION" and (is_whole or not _LOOSE.isdisjoint(differences))


def _join(short: Coreferents, options: list[Coreferents], is_defined: bool) -> bool:
    """Give a short form to its owner. If the document leaves that open, note who it may be instead."""
    options, name = _by_preference(short, options), short.name
    if len(options) > 1 and name.type == "PERSON":
        _give_by_title(short, options)
    owner = options[0]
    if short.members and not is_defined and _is_loose(name, owner):
        short.perhaps, short.may_be_another = options, True
        return False
    if (
        short.members
        and len(name.words) == 1
        and not (name.is_acronym or name.suffix or owner.name.key == name.key)
    ):
        earlier = [long for long in options if long.first < short.first]
        short.may_be_another = _may_be_another(short, options)
        if short.may_be_another or (len(earlier) > 1 and name.type == "PERSON"):
            short.perhaps = options if short.may_be_another else earlier
            return False
    owner.members += short.members
    if len(name.words) > 1:
        owner.first = min(owner.first, short.first)
    return True


def group_mentions(occurrences: list[Occurrence], definitions: Iterable[Alias]) -> list[Coreferents]:
    """Join each name to a fuller one that it shortens, or that defines it, fullest first."""
    groups = _by_writing(occurrences)
    group_of = {id(one): group for group in groups for one in group.members}
    defined = {group_of[id(alias.short)]: group_of[id(alias.long)] for alias in definitions}
    # "Trump Jr." goes before "Donald Trump": it shows that the suffix matters.
    groups.sort(
        key=lambda group: (group.name.suffix in word_lists.GENERATIONS, *fullness(group.name)), reverse=True
    )
    kept: list[Coreferents] = []
    by_letter: dict[str, list[Coreferents]] = defaultdict(list)
    owners: dict[Coreferents, Coreferents] = {}
    for group in groups:
        words = group.name.words
        if defined.get(group) in owners:
            options = [owners[defined[group]]]
        else:
            longer = by_letter[words[0][0]][-_LONGER_NAMES:]
            if group.name.type == "PERSON" and len(words) > 1:
                longer = list(dict.fromkeys(longer + by_letter[words[-1][0]][-_LONGER_NAMES:]))
            options = _antecedents(group, longer) or _other_types(group, longer)
        if options and _join(group, options, group in defined):
            owners[group] = options[0]
            continue
        owners[group] = group
        kept.append(group)
        # A loose name can still be the one that a shorter form stands for.
        for letter in {word[0] for word in words} if len(words) > 1 or not group.perhaps else ():
            by_letter[letter].append(group)
    return kept
