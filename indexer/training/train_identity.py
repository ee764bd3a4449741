"""Learns the weights with which an archive's entities are resolved, from openly licensed news.

    python -m training.train_identity DATA

`labels/` has the examples, which are model-labelled: what each of some writings is, and which pairs of
writings are one entity. The figures printed are cross-validated.
"""

import gzip
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from rr_indexer.identity.archive import pairs, verdicts
from rr_indexer.identity.archive.calibration import Calibration, calibrated
from rr_indexer.identity.archive.candidates import nodes_of
from rr_indexer.identity.archive.context import ContextOdds, Seen
from rr_indexer.identity.archive.counting import SAMPLE, Counting, uses_by_key
from rr_indexer.identity.archive.shipped import shipped_weights
from rr_indexer.identity.archive.tally import commonest_text, tally
from rr_indexer.identity.archive.thresholds import Thresholds
from rr_indexer.identity.archive.traits import CLASSES, Features, traits
from rr_indexer.identity.document.reading import TYPES, Reading
from rr_indexer.identity.document.uses import read_found
from rr_indexer.identity.paper.appearance_model import Appearance
from rr_indexer.identity.parsing.word_lists import places_by_key
from rr_indexer.names.finder import NameFinder
from rr_mappings.batching import batched
from rr_mappings.documents import Document
from rr_mappings.settings.names import NameSettings
from training.shipped import IDENTITY_DATA

NEWS = ("voa", "wikinews-business", "wikinews-world", "wikipedia-current-events")
LABELS = Path(__file__).parent / "labels"
TARGET = IDENTITY_DATA / "weights.json"
_LEAST_EXAMPLES = 3

_SAMPLES, _PARTIAL = (1, 1, 2, 4, 10), 0.4
_RECURRING, _SURE = 3, 0.9


class Example(NamedTuple):
    group: str
    """Examples of one group stay on one side of a validation."""
    features: Features
    answer: str
    weight: float = 1.0


def readings(data: Path) -> Iterator[Reading]:
    finder = NameFinder(NameSettings())
    for name in NEWS:
        with gzip.open(data / "training" / "news" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            for rows in batched(map(json.loads, lines), 100):
                documents = [Document(row["id"], row["text"], row["title"], row["date"]) for row in rows]
                yield from (read_found(found.document, spots) for found, spots in finder.spot(documents))


def labels(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (LABELS / name).read_text(encoding="utf-8").splitlines()]


def fit(examples: Sequence[Example], freedom: float) -> dict[str, dict[str, float]]:
    """Each feature's weight for each class. With two classes, only the second has one."""
    whole = [n for n, example in enumerate(examples) if example.weight == 1]
    seen = Counter(name for n in whole for name, value in examples[n].features.items() if value)
    encoder = DictVectorizer()
    matrix = encoder.fit_transform(
        [{k: v for k, v in example.features.items() if seen[k] >= _LEAST_EXAMPLES} for example in examples]
    )
    groups, _, answers, weights = zip(*examples, strict=True)
    model = LogisticRegression(C=freedom, fit_intercept=False, max_iter=2000)
    guesses = cross_val_predict(
        model, matrix, answers, groups=groups, cv=GroupKFold(5), params={"sample_weight": weights}
    )
    print(f"{len(whole)} examples, {sum(guesses[n] == answers[n] for n in whole) / len(whole):.1%} right")
    model.fit(matrix, answers, sample_weight=weights)
    classes = model.classes_[-len(model.coef_) :]
    return {
        name: dict(zip(classes, column.round(3).tolist(), strict=True))
        for name, column in zip(encoder.feature_names_, model.coef_.T, strict=True)
    }


def _judged(seen: Sequence[Seen]) -> Features | None:
    found = tally(seen[:SAMPLE])
    return traits(found, found.judged) if any(use.kind in TYPES for _, use in found.own) else None


def _answers(seen: Mapping[str, Sequence[Seen]]) -> dict[str, str]:
    """The labelled writings' classes, by key."""
    by_text = dict(labels("writings.tsv"))
    tallies = ((key, tally(own[:SAMPLE])) for key, own in seen.items())
    texts = ((key, commonest_text(found.judged)) for key, found in tallies if found.own)
    return {key: by_text[text] for key, text in texts if text in by_text}


def verdict_examples(seen: Mapping[str, Sequence[Seen]], answers: Mapping[str, str]) -> list[Example]:
    """A common writing is also shown by a few of its documents, as a smaller archive would have it."""
    draw, examples = Random(0), []
    for key, answer in sorted(answers.items()):
        own = list(seen[key])
        views = [(own, 1.0)] + [(draw.sample(own, n), _PARTIAL) for n in _SAMPLES if len(own) >= 2 * n]
        examples += [
            Example(key, found, answer, weight) for part, weight in views if (found := _judged(part))
        ]
    return examples


def known_writings(seen: Mapping[str, Sequence[Seen]], answers: Mapping[str, str]) -> dict[str, str]:
    """What the recurring writings are, by their label or by a sure verdict. Surnames vary too much."""
    keys = defaultdict(list)
    for key, own in sorted(seen.items()):
        found = _judged(own) if len(own) >= _RECURRING and key not in places_by_key() else None
        chances = verdicts.chances(found) if found else [0.0]
        letter = answers.get(key) or CLASSES[chances.index(max(chances))]
        if found and (key in answers or max(chances) > _SURE) and letter != "P":
            keys[letter].append(key)
    return {letter: " ".join(own) for letter, own in keys.items()}


def pair_examples(seen: Mapping[str, Sequence[Seen]], calibration: Calibration) -> list[Example]:
    """A label names each sense by its writing and its region, and means the largest such."""
    counting = Counting(calibration.context, Thresholds())
    writings = filter(None, (counting.writing(key, own, len(own)) for key, own in seen.items()))
    by_size = sorted(nodes_of(writings), key=lambda node: node.sense.documents)
    nodes = {(node.sense.text, node.sense.region): node for node in by_size}
    return [
        Example(one, pairs.features(nodes[one, region], nodes[other, other_region], calibration), answer)
        for one, region, other, other_region, answer in labels("pairs.tsv")
        if (one, region) in nodes
        and (other, other_region) in nodes
        and pairs.are_related(nodes[one, region], nodes[other, other_region])
    ]


def _save(weights: Mapping[str, Any]) -> None:
    TARGET.write_text(
        json.dumps(weights, sort_keys=True, indent=0).replace(",\n", ", ") + "\n", encoding="utf-8"
    )
    shipped_weights.cache_clear()
    verdicts.model.cache_clear()


def train(news: Sequence[Reading]) -> None:
    seen = uses_by_key(news)
    calibration = calibrated(seen, Calibration(ContextOdds([0.0] * 5), Appearance(()), 0), firmness=0.1)
    answers = _answers(seen)
    by_class = fit(verdict_examples(seen, answers), freedom=1.0)
    weights: dict[str, Any] = {
        "calibration": calibration.to_json(),
        "verdicts": {name: [each[letter] for letter in CLASSES] for name, each in by_class.items()},
        "known": {},
    }
    _save(weights)
    weights["known"] = known_writings(seen, answers)
    _save(weights)  # the pairs are between senses, which these weights make
    by_feature = fit(pair_examples(seen, calibration), freedom=2.0)
    _save(weights | {"pairs": {name: each["same"] for name, each in by_feature.items()}})


if __name__ == "__main__":
    train(list(readings(Path(sys.argv[1]))))
