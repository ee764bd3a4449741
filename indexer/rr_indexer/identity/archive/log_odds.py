"""The context model's log odds that a chain belongs to an entity rather than to a new one."""

import math
from collections.abc import Sequence

from rr_indexer.identity.archive.profile import Profile
from rr_indexer.identity.document.chains import Evidence
from rr_indexer.identity.parsing import word_lists
from rr_indexer.identity.parsing.appearance import odds, unpacked
from rr_indexer.identity.parsing.name import Name
from rr_indexer.identity.parsing.organisations import country_of, is_formal_name

IMPOSSIBLE = -math.inf
MOST_FOR = 5.0
MOST_AGAINST = -6.0
"""Context is bounded both ways, so that no change of topic can split an unusual name."""

_CHANCE_LIKENESS = 0.11
_SLOPE = 3.0
_NOTHING_SHARED = math.exp(MOST_AGAINST / _SLOPE)
_ENOUGH_TERMS = 32
_AS_OTHER_NAME = 0.5
_WRONG_TYPE = -2.5
_MISTYPED = 0.15
_WRONG_GENDER = -4.0
_SAME_REGION = 4.0
_STRANGE_REGION = -3.0
_FAMOUS_NAMESAKE = -7.0
_OTHER_YEARS = 0.3
_NOVELTY = 1.5
_OTHER_GENERATION = -6.0
_FEW = 3
_WRITINGS_REMEMBERED = 20_000


def _contradicts(name: Name, evidence: Evidence, profile: Profile) -> bool:
    """Whether the entity's own full name rules this one out, though they share a shorter form.

    This keeps George W. Bush from George H. W. Bush when both are also "George Bush".
    """
    if len(name.words) == 1 or evidence.head in profile.heads or name.key in profile.forms:
        return False
    full = [head for _, head in profile.leading if len(head.words) > 1]
    if full and full[0].type == "PERSON":
        return any(odds(name, head) is None for head in full)
    fitting = (odds(name, head) is not None or _may_translate(name, head, evidence.acronym) for head in full)
    return bool(full) and not any(fitting)


def _may_translate(name: Name, other: Name, acronym: str) -> bool:
    """Whether two names that share an acronym are loose renderings of one, not two ways to spell it out."""
    shared = len({word[:5] for word in name.words} & {word[:5] for word in other.words})
    if not name.initials.isdisjoint(other.initials):
        return shared >= 3
    return bool(acronym) and shared >= (1 if len(acronym) > 2 else 2)


def _support(name: Name, head: Name, documents: int) -> float:
    """Anyone may be called by a part of their name. Any other novelty is no likelier for being famous."""
    if name.key == head.key:
        return documents
    if name.type == head.type == "ORGANIZATION" and is_formal_name(name, head):
        return math.sqrt(documents) if country_of(name) else documents
    is_part = name.type == head.type == "PERSON" and len(name.words) <= len(head.words)
    return documents if is_part and name.suffix in ("", head.suffix) else min(documents, _NOVELTY)


def _as_written(name: Name, uses: float, profile: Profile) -> float:
    """A writing that few of an entity's documents have may be a mistake, and counts for its share."""
    return uses * uses / profile.documents * math.exp(odds(name, name) or 0) if uses else 0.0


def name_odds(evidence: Evidence, profile: Profile) -> float:
    """The prior and the writing: each document that used a fitting name adds to the odds."""
    name = unpacked(evidence.head)
    total = 0.0
    uses = profile.heads.get(evidence.head, 0) + _AS_OTHER_NAME * profile.forms.get(name.key, 0)
    for text, head in profile.leading:
        if (fit := odds(name, head)) is not None:
            total += _support(name, head, profile.heads[text]) * math.exp(fit)
            uses -= profile.heads[text] if text == evidence.head else 0
    total += _as_written(name, uses, profile)
    if short := evidence.acronym:
        uses = profile.heads.get(f"O{short.upper()}", 0) + profile.forms.get(short, 0)
        total += _as_written(unpacked(f"O{short}"), _AS_OTHER_NAME * uses, profile)
    if (
        not total
        or _contradicts(name, evidence, profile)
        or (evidence.apart and name.suffix != profile.suffix)
    ):
        return IMPOSSIBLE
    return math.log(total) + _attribute_odds(name, evidence, profile)


class NameOdds:
    """`name_odds`, remembered while the entity stays as it is: "Smith" meets the same Smiths many times."""

    def __init__(self) -> None:
        self._known: dict[tuple[object, ...], dict[Profile, tuple[int, float]]] = {}

    def __call__(self, evidence: Evidence, profiles: Sequence[Profile]) -> list[float]:
        if len(profiles) < _FEW or unpacked(evidence.head).key in word_lists.FAMOUS_CITIES:
            return [name_odds(evidence, profile) for profile in profiles]
        if len(self._known) > _WRITINGS_REMEMBERED:
            self._known.clear()
        writing = (
            evidence.head,
            evidence.acronym,
            evidence.apart,
            evidence.gender,
            evidence.region,
            evidence.year,
        )
        known = self._known.setdefault(writing, {})
        scores = []
        for profile in profiles:
            found = known.get(profile)
            if found is None or found[0] != profile.revision:
                found = known[profile] = profile.revision, name_odds(evidence, profile)
            scores.append(found[1])
        return scores


def _attribute_odds(name: Name, evidence: Evidence, profile: Profile) -> float:
    score = 0.0
    if name.type != profile.leading[0][1].type:
        score += _wrong_type_odds(name, profile.heads.get(evidence.head, 0), profile)
    if name.type == "PERSON" and name.suffix != profile.suffix:
        score += _OTHER_GENERATION * (4 * profile.apart > profile.documents)
    genders = profile.genders
    if evidence.gender and genders and 4 * genders.get(evidence.gender, 0) < sum(genders.values()):
        score += _WRONG_GENDER
    if name.key in word_lists.FAMOUS_CITIES:
        score += _famous_city_odds(word_lists.FAMOUS_CITIES[name.key], evidence, profile)
    elif evidence.region:
        score += _region_odds(evidence.region, profile)
    if evidence.year and profile.years:
        share = profile.years.get(evidence.year, 0) / profile.documents
        score += math.log(_OTHER_YEARS + (1 - _OTHER_YEARS) * min(1, 3 * share))
    return score


def _wrong_type_odds(name: Name, seen: int, profile: Profile) -> float:
    """A tagger calls "Obama" a company now and then. "Bloomberg" is called one too often for a mistake."""
    full = next((head for _, head in profile.leading if len(head.words) > 1 and not head.place), None)
    is_part = full is not None and len(name.words) == 1 and full.type == "PERSON" and name.key != full.key
    if is_part and (name.place or name.is_acronym or seen > _MISTYPED * profile.documents):
        return IMPOSSIBLE
    return 0.0 if seen else _WRONG_TYPE


def _region_odds(region: str, profile: Profile) -> float:
    """ "Paris, Texas" is not a Paris that has been placed in France, or that is never seen with Texas."""
    if region in profile.regions:
        return _SAME_REGION if profile.leading[0][1].type == "LOCATION" else 0.0
    if any(_are_apart(region, other) for other in profile.regions):
        return IMPOSSIBLE
    if any(word in profile.terms for word in region.split()):
        return 0.0
    is_state = word_lists.known_places()[region.replace(" ", "")][0].kind == "state"
    return _STRANGE_REGION if is_state else 0.0


def _famous_city_odds(country: str, evidence: Evidence, profile: Profile) -> float:
    """ "Paris" is in France, unless the document says otherwise or shares a namesake's region."""
    elsewhere = [region for region in profile.regions if _are_apart(region, country)]
    if evidence.region and _are_apart(evidence.region, country):
        return _region_odds(evidence.region, profile) if elsewhere else IMPOSSIBLE
    if not elsewhere:
        return 0.0
    if evidence.region:
        return IMPOSSIBLE
    return _SAME_REGION if elsewhere[0].split()[-1] in evidence.terms else _FAMOUS_NAMESAKE


def _are_apart(region: str, other: str) -> bool:
    one, two = (word_lists.known_places()[name.replace(" ", "")][0] for name in (region, other))
    return one != two and one.country != two.name and two.country != one.name


def context_range(evidence: Evidence) -> tuple[float, float]:
    """The least and the most that `context_odds` can be for this chain."""
    return MOST_AGAINST * min(1, len(evidence.terms) / _ENOUGH_TERMS), MOST_FOR if evidence.terms else 0


def context_odds(evidence: Evidence, profile: Profile) -> float:
    """How much likelier the words around a name are for this entity than for a namesake."""
    terms = min(len(evidence.terms), len(profile.terms))
    if not terms:
        return 0.0
    score = _SLOPE * math.log(profile.likeness(evidence.terms) / _CHANCE_LIKENESS + _NOTHING_SHARED)
    # A text too short to have a topic is no evidence against, and nor is a shorter list of terms.
    return min(score, MOST_FOR) if score > 0 else score * min(1, terms / _ENOUGH_TERMS)
