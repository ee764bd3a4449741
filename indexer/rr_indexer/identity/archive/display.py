"""The name and the description by which an entity is shown."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rr_indexer.identity.document.descriptions import head_of
from rr_indexer.identity.parsing import word_lists
from rr_indexer.identity.parsing.appearance import parse
from rr_indexer.identity.parsing.name import Name, fold
from rr_indexer.identity.parsing.organisations import spells_out
from rr_mappings.documents import NameType
from rr_mappings.entities import Variant

_DESCRIBED_ONCE = 10
_DESCRIBED_TWICE = 200
"""An entity in more documents than these is not described by a noun seen so seldom: it may be another's."""
_STRAY_SHARE = 0.03
_FULL_NAME_SHARE = 0.005
"""A longer writing names the entity only if it has this share of the commonest one's mentions."""
_COMPLETING_SHARE = 0.05
_KIND_SHARE = 0.02
_BODIES = frozenset({"party", "department", "ministry"})
_LONGEST_INITIALS = 6


def display_name(variants: tuple[Variant, ...], kind: NameType) -> str:
    """The commonest full writing: "Barack Obama" rather than "Obama", and in mixed case if there is one."""
    if len(variants) == 1:
        return variants[0].text
    usual, most = parse(variants[0].text, kind), variants[0].count

    def rank(variant: Variant) -> tuple[int, bool, int, int]:
        name, text = parse(variant.text, kind), variant.text
        if usual.place:
            fullness = int("".join(text.lower().replace(".", "").replace(",", "").split()) == usual.key)
        elif kind == "PERSON":
            fullness = (len(name.words) > 1 and len(name.words[0]) > 1 and not name.title) * (
                1 + (" " in text)
            )
        else:
            fullness = _fullness(variant, name, variants[0], usual)
        is_code = name.is_acronym or sum(map(str.isalpha, text)) == 1
        is_shouted = text.isupper() and not (is_code and len(text) <= _LONGEST_INITIALS)
        return fullness, not is_shouted, variant.count, -len(text)

    chosen = max((variant for variant in variants if variant.count >= _FULL_NAME_SHARE * most), key=rank)
    best = _completed(chosen, variants).text if kind == "PERSON" else chosen.text
    bare, comma, form = best.rpartition(", ")
    has_form = comma and form.lower().rstrip(".") in word_lists.LEGAL_FORMS
    return bare if has_form and kind == "ORGANIZATION" else best


def _completed(chosen: Variant, variants: Sequence[Variant]) -> Variant:
    """ "Enrique Peña Nieto" for the commoner "Peña Nieto", and "Moon Jae-in" for a "Moon Jae" cut short."""
    words, given = fold(chosen.text), word_lists.frequencies().given_names
    lacks_given = words[0] not in given or words[0] in word_lists.PARTICLES
    last_alone = sum(each.count for each in variants if fold(each.text) == words[-1:])
    for variant in (each for each in variants if each.count >= _COMPLETING_SHARE * chosen.count):
        own = fold(variant.text)
        if variant.text.startswith(f"{chosen.text}-") and len(own) == 3 and len(own[-1]) < 5:
            return variant
        if lacks_given and len(own) > len(words) and own[-len(words) :] == words:
            is_word = word_lists.is_only_a_word(own[0]) or own[0] in word_lists.ROLES
            is_surname = chosen == variants[0] and last_alone < variant.count
            if not is_word and (is_surname or own[0] in given):
                return variant
    return chosen


def _fullness(variant: Variant, name: Name, commonest: Variant, usual: Name) -> int:
    """Best is a name that says what kind of body it is: "Republican Party", "House of Representatives"."""
    if len(name.words) < 2 or len(fold(variant.text)) < 2:  # "GOP" is parsed as what it stands for
        return 0
    says_kind = not _BODIES.isdisjoint(name.words) or variant.text.startswith(f"{commonest.text} of ")
    is_common = variant.count >= max(2, _KIND_SHARE * commonest.count)
    is_wanted = _BODIES.isdisjoint(fold(commonest.text)) and "'s " not in variant.text
    if says_kind and is_common and is_wanted:
        return 2
    is_expansion = (
        usual.is_acronym
        and usual.key not in name.words
        and not name.key.endswith(usual.key)
        and spells_out(usual, name)
    )
    is_registered = bool(name.suffix) and name.words[0] == usual.words[0] and variant.count > 1
    return is_expansion or variant.count * (10 if is_registered else 4) >= commonest.count


class Description(NamedTuple):
    """How some documents describe an entity."""

    text: str
    by_year: Mapping[str, int]
    """Those documents by their year, which is empty if unknown."""

    @property
    def documents(self) -> int:
        return sum(self.by_year.values())

    @property
    def years(self) -> list[str]:
        """The first and the last, or one, or none. A few strays are left out: pages are revised later."""
        dated = sorted(Counter(self.by_year).elements())[self.by_year.get("", 0) :]
        strays = int(_STRAY_SHARE * len(dated))
        return sorted({dated[strays], dated[-1 - strays]}) if dated else []


def tallied(descriptions: Sequence[Description]) -> list[Description]:
    """Those that differ only in capitals are one, written as it most often is. The commonest come first."""
    if len(descriptions) == 1:
        return list(descriptions)
    writings: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    years: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for text, by_year in descriptions:
        for year, count in by_year.items():
            writings[text.lower()][text] += count
            years[text.lower()][year] += count
    tally = [
        Description(max(sorted(own), key=own.__getitem__), dict(years[key])) for key, own in writings.items()
    ]
    return sorted(tally, key=lambda each: (-each.documents, each.text))


def credible(descriptions: Sequence[Description], documents: int) -> list[Description]:
    """Best first: the commonest, but "Treasury Secretary" before a bare "Secretary" that is little commoner.

    Those built round one noun vouch for each other, since stories seldom describe a firm in the same words.
    """
    heads: Counter[str] = Counter()
    for each in descriptions:
        heads[head_of(each.text)] += each.documents

    def rank(each: Description) -> tuple[float, int, str]:
        head, words = head_of(each.text), len(each.text.split())
        return -(each.documents * (3 if words > 1 else 1) + heads[head] / 2), abs(words - 3), each.text

    least = 1 + (documents > _DESCRIBED_ONCE) + (documents > _DESCRIBED_TWICE)
    alike = 1 + (documents > _DESCRIBED_TWICE)
    return sorted(
        (each for each in descriptions if heads[head_of(each.text)] >= least and each.documents >= alike),
        key=rank,
    )
