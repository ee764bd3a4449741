"""Whether a writing is a name, and of what type, from all its uses together."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from rr_indexer.identity.archive.context import Seen
from rr_indexer.identity.archive.shipped import shipped_weights
from rr_indexer.identity.document.reading import LETTERS, UNTAGGED, Use
from rr_indexer.identity.parsing import word_lists
from rr_indexer.identity.parsing.name import fold
from rr_indexer.names.lists import Listed, listed_words
from rr_indexer.names.spots import Setting

CLASSES = LETTERS + "N"
"""The types, and no name at all."""
_READ = 200
_OUT_OF_PROSE = 0.3
"""The weight of a use in a headline or a table, where the tagger is often wrong."""
_LISTS = [(str(flag.name), flag.value) for flag in Listed]
_SETTINGS = [
    (str(flag.name), flag.value) for flag in (Setting.PROSE, Setting.OPENING, Setting.LOWER_ELSEWHERE)
]
_PROSE = Setting.PROSE.value

Features = dict[str, float]


def mean_shares(uses: Sequence[Use]) -> list[float]:
    sums, total = [0.0] * len(LETTERS), 0.0
    for (shares, in_prose), count in Counter([(use.shares, use.setting & _PROSE) for use in uses]).items():
        weight = count * (1 if in_prose else _OUT_OF_PROSE)
        total += weight
        sums = [held + weight * int(share) for held, share in zip(sums, shares, strict=True)]
    return [held / (9 * total) for held in sums]


def _of_writing(text: str) -> list[str]:
    words, listed = fold(text), listed_words()
    first, last, size = words[0], words[-1], "word" if len(words) == 1 else "words"
    shape = "capitals" if text.isupper() else "mixed" if not text.istitle() else "title"
    found = ["any", f"{min(len(words), 4)} words", f"{size} {shape}", f"{size} ending {last[-1]}"]
    whole = listed.get(" ".join(words), 0)
    found += [f"{size} in {name}" for name, flag in _LISTS if whole & flag]
    if len(words) == 1:
        found += [f"ending {last[-2:]}", f"ending {last[-3:]}", f"{shape} of {min(len(last), 5)}"]
    else:
        for side, word in (("first", first), ("last", last)):
            found += [f"{side} in {name}" for name, flag in _LISTS if listed.get(word, 0) & flag]
        found += [f"has {word}" for word in words[:-1] if word_lists.is_word(word)]
    traits = {
        f"last {last}": word_lists.is_word(last),
        f"{size} with a digit": any(map(str.isdigit, text)),
        f"{size} with a hyphen": "-" in text,
        f"{size} {shape} ordinary": all(map(word_lists.is_only_a_word, words)),
        f"{size} a role": last.removesuffix("s") in word_lists.ROLES,
        f"{size} a trade": last in word_lists.TRADE_WORDS,
        f"{size} a unit": last in word_lists.UNITS or last in word_lists.STATE_BODIES,
        "with a possessive": text.endswith(("'s", "’s")),
    }
    return found + [trait for trait, holds in traits.items() if holds]


def _of_tagging(uses: Sequence[Use]) -> Features:
    tagged = [use for use in uses if use.kind != UNTAGGED] or uses
    trust = len(tagged) / (len(tagged) + 2)
    missed = 1 - len(tagged) / len(uses)
    found = {"documents": math.log(len(uses)) / 3, "missed": missed, "mostly missed": float(missed > 0.6)}
    shares = mean_shares(tagged)
    for letter, share in zip(CLASSES, [*shares, max(0, 1 - sum(shares))], strict=True):
        found[f"share {letter}"] = share
        found[f"log share {letter}"] = math.log(share + 0.03) / 2
        found[f"trusted share {letter}"] = trust * share
    for letter, count in Counter([use.kind for use in tagged if use.firmness]).items():
        found[f"firm {letter}"], found[f"ever firm {letter}"] = math.sqrt(count / len(uses)), 1.0
    return found


def features(text: str, uses: Sequence[Use], tied: Sequence[Seen], shortened: Sequence[Use]) -> Features:
    """`tied` are its uses as a short form, and `shortened` the short forms that documents have for it."""
    uses, tied = uses[:_READ], tied[:_READ]
    found = dict.fromkeys(_of_writing(text), 1.0) | _of_tagging(uses)
    for cue, count in Counter(" ".join([use.cues for use in uses]).split()).items():
        found[cue] = count / len(uses)
    for name, flag in _SETTINGS:
        found[name] = sum([bool(use.setting & flag) for use in uses]) / len(uses)
    for letter, count in Counter([reading.uses[use.longer[0]].kind for reading, use in tied]).items():
        found[f"short for {letter}"] = math.sqrt(count / (len(tied) + len(uses)))
    if shortened:
        last = fold(text)[-1]
        found["called by its last word"] = (
            min(1, sum(use.key == last for use in shortened) / len(uses)) ** 0.5
        )
        found["has an acronym"] = float(any(use.text.isupper() and use.aliases for use in shortened))
    return found


@cache
def model() -> tuple[dict[str, int], NDArray[np.float64]]:
    weights = shipped_weights()["verdicts"]
    return {feature: n for n, feature in enumerate(weights)}, np.array(list(weights.values()))


def chances(found: Features) -> list[float]:
    """The probability of each of `CLASSES`."""
    places, weights = model()
    known = [feature for feature in found if feature in places]
    scores = np.dot([found[feature] for feature in known], weights[[places[feature] for feature in known]])
    odds = [math.exp(score) for score in (scores - scores.max()).tolist()]
    return [each / sum(odds) for each in odds]
