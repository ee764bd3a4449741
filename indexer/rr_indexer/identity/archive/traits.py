"""The features from which a writing's verdict is learned: its shape, its tagging and its neighbours."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache

from rr_indexer.identity.archive.tally import Tally, commonest_text
from rr_indexer.identity.document.reading import LETTERS, UNTAGGED, Use
from rr_indexer.identity.parsing import word_lists
from rr_indexer.identity.parsing.name import fold
from rr_indexer.names.lists import Listed, listed_words, shipped_lists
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
_SPELLING = 0.4
"""The value of a feature of a word's letters. Being small, it is held nearer to zero in training."""

Features = dict[str, float]


def mean_shares(uses: Sequence[Use]) -> list[float]:
    sums, total = [0.0] * len(LETTERS), 0.0
    for (shares, in_prose), count in Counter([(use.shares, use.setting & _PROSE) for use in uses]).items():
        weight = count * (1 if in_prose else _OUT_OF_PROSE)
        total += weight
        sums = [held + weight * int(share) for held, share in zip(sums, shares, strict=True)]
    return [held / (9 * total) for held in sums]


@cache
def _organisations() -> frozenset[str]:
    return frozenset(shipped_lists()["organisation"])


def _of_writing(text: str) -> Features:
    words, listed = fold(text), listed_words()
    first, last, size = words[0], words[-1], "word" if len(words) == 1 else "words"
    shape = "capitals" if text.isupper() else "mixed" if not text.istitle() else "title"
    found = ["any", f"{min(len(words), 4)} words", f"{size} {shape}"]
    whole = listed.get(" ".join(words), 0)
    found += [f"{size} in {name}" for name, flag in _LISTS if whole & flag]
    if len(words) == 1:
        spelling = [f"ending {last[-n:]}" for n in (1, 2, 3, 4)] + [f"{shape} of {min(len(last), 5)}"]
    else:
        for side, word in (("first", first), ("last", last)):
            flags = listed.get(word, 0)
            found += [f"{side} in {name}" for name, flag in _LISTS if flags & flag]
        spelling = [f"has {word}" for word in words[:-1] if word_lists.is_word(word)]
    standard = word_lists.SPELLINGS.get(last, last)
    holding = {
        f"last {last}": word_lists.is_word(last),
        "a listed body": " ".join(words) in _organisations(),
        f"{size} with a digit": any(map(str.isdigit, text)),
        f"{size} with a hyphen": "-" in text,
        f"{size} {shape} ordinary": all(map(word_lists.is_only_a_word, words)),
        f"{size} a role": last.removesuffix("s") in word_lists.ROLES,
        f"{size} a trade": standard in word_lists.TRADE_WORDS,
        f"{size} a unit": standard in word_lists.UNITS or standard in word_lists.STATE_BODIES,
        f"{size} a thing": standard in word_lists.THINGS or first in word_lists.THINGS,
        f"{size} a feature": standard in word_lists.FEATURES or first in word_lists.FEATURES,
        "with a possessive": text.endswith(("'s", "’s")),
    }
    found += [trait for trait, holds in holding.items() if holds]
    return dict.fromkeys(spelling, _SPELLING) | dict.fromkeys(found, 1.0)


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
    for use in tagged:
        for name in [f"tagged {use.kind}", f"firm {use.kind}"][: 1 + bool(use.firmness)]:
            found[name] = found.get(name, 0) + 1 / len(tagged)
    return found | {name: math.sqrt(found[name]) for name in found if name.startswith("firm")}


def traits(found: Tally, uses: Sequence[Use]) -> Features:
    """`uses` are those of the tally's that are to be judged."""
    text, total = commonest_text(uses), len(uses)
    uses, tied, size = uses[:_READ], found.tied[:_READ], min(total, _READ)
    features = _of_writing(text) | _of_tagging(uses)
    for cue, count in Counter(" ".join([use.cues for use in uses]).split()).items():
        features[cue] = count / (size + 1)  # one document's neighbours say less than many's
    for name, flag in _SETTINGS:
        features[name] = sum([bool(use.setting & flag) for use in uses]) / size
    for reading, use in tied:
        name = f"short for {reading.uses[use.longer[0]].kind}"
        features[name] = features.get(name, 0) + 1 / (len(tied) + size)
    if " " in text:
        last = fold(text)[-1]
        called = sum([use.key == last for use in found.shortened])
        features["called by its last word"] = math.sqrt(min(1, called / total))
        features["never called by its last word"] = (called < total / 20) * math.log(size) / 2
        features["has an acronym"] = float(any(u.text.isupper() and u.aliases for u in found.shortened))
    return features
