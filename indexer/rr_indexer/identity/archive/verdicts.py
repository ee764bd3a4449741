"""Whether a writing is a name, and of what type, from all its uses together."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from rr_indexer.identity.archive.shipped import shipped_weights
from rr_indexer.identity.archive.tally import Tally
from rr_indexer.identity.archive.traits import CLASSES, Features, mean_shares, traits
from rr_indexer.identity.document.cues import DEFINED
from rr_indexer.identity.document.reading import JOINED, LETTERS, PARTNERS, Use
from rr_indexer.identity.parsing import word_lists
from rr_indexer.identity.parsing.name import fold
from rr_indexer.names.spots import Firmness, Setting

_KNOWN = 2.5
"""The log odds in favour of what a writing was in the training news."""
_OFTEN_LOWER = 0.25
_OFTEN_DEFINED = 0.1
_EMPLOYING = frozenset({"<role-at", "<role-with", "<name-of", "<name-at", ">role", ">said-it"})
_OFTEN_EMPLOYING = 0.3
_BELIEVED = 0.8
_SLIP = 0.02
_ENOUGH = 5
"""Documents, to say that a writing is hardly ever in the middle of a sentence."""
_HARDLY_EVER = 0.1
_TEAM, _SETTLED, _PROSE, _OPENING = (
    flag.value for flag in (Setting.TEAM, Setting.SETTLED, Setting.PROSE, Setting.OPENING)
)


def certain(letter: str) -> list[float]:
    return [float(letter == each) for each in LETTERS]


@cache
def model() -> tuple[dict[str, int], NDArray[np.float64], dict[str, int]]:
    """Each feature's row, the weights, and the class of each writing that the training news has."""
    weights, known = shipped_weights()["verdicts"], shipped_weights()["known"]
    classes = {key: CLASSES.index(letter) for letter, keys in known.items() for key in keys.split()}
    return {feature: n for n, feature in enumerate(weights)}, np.array(list(weights.values())), classes


def is_known_name(key: str) -> bool:
    return model()[2].get(key, len(LETTERS)) < len(LETTERS)


def chances(found: Features, key: str = "") -> list[float]:
    """The probability of each of `CLASSES`."""
    places, weights, known = model()
    present = [feature for feature in found if feature in places]
    scores = np.dot([found[name] for name in present], weights[[places[name] for name in present]]).tolist()
    if key in known:
        scores[known[key]] += _KNOWN
    best = max(scores)
    odds = [math.exp(score - best) for score in scores]
    total = sum(odds)
    return [each / total for each in odds]


def _is_a_mere_word(found: Tally, uses: Sequence[Use]) -> bool:
    """A trade's term ("FOB", "GNP"), or a word whose capital comes from a table or a sentence's start."""
    named = len(found.own) + len(found.tied)
    if 4 * sum([bool(use.firmness) for use in uses]) > named or " " in uses[0].text:
        return False
    is_house_style = 2 * sum([use.text.islower() and use.kind == "O" for use in uses]) > len(uses)
    if len(found.lower) >= max(2, _OFTEN_LOWER * named) and not is_house_style:
        return True
    if sum([DEFINED in use.cues for _, use in found.own + found.tied]) >= _OFTEN_DEFINED * named:
        return True
    if len(uses) < _ENOUGH - 2 * uses[0].text.endswith("ers") or len(found.tied) > _HARDLY_EVER * named:
        return False
    is_shouted, key = uses[0].text.isupper(), uses[0].key
    is_a_word = word_lists.is_word(key) or word_lists.is_word(key.removesuffix("s"))
    if not is_shouted and not is_a_word and sum(mean_shares(uses)) > _BELIEVED:
        return False  # a firm that only ever opens sentences
    meant = sum([use.setting & (_PROSE | _OPENING * (not is_shouted)) == _PROSE for use in uses])
    return meant < _HARDLY_EVER * len(uses) and 2 * sum([use.kind in "LP" for use in uses]) < len(uses)


def _is_an_employer(found: Tally, uses: Sequence[Use]) -> bool:
    """A firm named after people has analysts, and is never called by its last word as they would be."""
    last = fold(uses[0].text)[-1]
    employing = sum([not _EMPLOYING.isdisjoint(use.cues.split()) for use in uses])
    called = sum([use.key == last for use in found.shortened])
    return " " in uses[0].text and employing >= max(2, _OFTEN_EMPLOYING * len(uses), 5 * called + 1)


def verdict(key: str, found: Tally, least: float) -> list[float] | None:
    """The probability of each type, or None if the chance of a name is not above `least`."""
    judged = found.judged
    uses = [use for use in judged if not use.setting & _TEAM]
    if key in word_lists.places_by_key() and any(not use.firmness or use.kind == "L" for use in uses):
        return certain("L")
    if given := [use for use in uses if use.firmness == Firmness.GIVEN or use.setting & _SETTLED]:
        return mean_shares(given)
    if not uses or uses[0].kind in (JOINED, PARTNERS):
        return certain("O")
    # A headline's "VOLCKER" is hard to tag, and the stories that have the full name are not.
    people = sum([reading.uses[use.longer[0]].kind == "P" for reading, use in found.tied])
    if (
        people >= _ENOUGH
        and people > 2 * sum([use.setting & _PROSE > 0 for use in uses])
        and " " not in uses[0].text
    ):
        return certain("P")
    is_mostly_a_team = 2 * len(uses) <= len(judged)
    if not is_mostly_a_team and _is_a_mere_word(found, uses):
        return None
    features = traits(found, uses)
    *kinds, no_name = chances(features, key)
    person, _, place, _ = kinds
    if (is_mostly_a_team and place < 0.5) or (
        person > 0.5 and len(uses) > 1 and _is_an_employer(found, uses)
    ):
        return certain("O")
    # Or a name made of ordinary words, as "Herb Gray", would be a firm however sure the tagger was.
    kinds = [
        kind * math.sqrt(features[f"share {letter}"] + _SLIP)
        for kind, letter in zip(kinds, LETTERS, strict=True)
    ]
    return [round(kind / sum(kinds), 3) for kind in kinds] if 1 - no_name > least else None
