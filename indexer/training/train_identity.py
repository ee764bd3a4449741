"""Learns the weights with which an archive's entities are resolved, from openly licensed news.

    python -m training.train_identity DATA

`labels/` has the examples, which are model-labelled: what each of some writings is, and which pairs of
writings are one entity. The figures printed are cross-validated.
"""

import gzip
import json
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

from rr_indexer.identity.archive import pairs, verdicts
from rr_indexer.identity.archive.calibration import Calibration, calibrated
from rr_indexer.identity.archive.candidates import nodes_of
from rr_indexer.identity.archive.context import ContextOdds, Seen
from rr_indexer.identity.archive.counting import Counting, tally, uses_by_key
from rr_indexer.identity.archive.shipped import shipped_weights
from rr_indexer.identity.archive.thresholds import Thresholds
from rr_indexer.identity.document.reading import Reading
from rr_indexer.identity.document.uses import read_found
from rr_indexer.identity.paper.appearance_model import Appearance
from rr_indexer.names.finder import NameFinder
from rr_mappings.batching import batched
from rr_mappings.documents import Document
from rr_mappings.settings.names import NameSettings

NEWS = ("voa", "wikinews-business", "wikinews-world", "wikipedia-current-events")
LABELS = Path(__file__).parent / "labels"
TARGET = Path(__file__).parents[1] / "rr_indexer" / "identity" / "data" / "weights.json"
_LEAST_EXAMPLES = 3

Example = tuple[Mapping[str, float], str]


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
    seen = Counter(name for found, _ in examples for name, value in found.items() if value)
    encoder = DictVectorizer()
    matrix = encoder.fit_transform(
        [
            {name: value for name, value in found.items() if seen[name] >= _LEAST_EXAMPLES}
            for found, _ in examples
        ]
    )
    answers = [answer for _, answer in examples]
    model = LogisticRegression(C=freedom, fit_intercept=False, max_iter=2000)
    print(f"{len(examples)} examples, {cross_val_score(model, matrix, answers, cv=5).mean():.1%} right")
    model.fit(matrix, answers)
    classes = model.classes_[-len(model.coef_) :]
    return {
        name: dict(zip(classes, column.round(3).tolist(), strict=True))
        for name, column in zip(encoder.feature_names_, model.coef_.T, strict=True)
    }


def verdict_examples(seen: Mapping[str, Sequence[Seen]]) -> list[Example]:
    answers = dict(labels("writings.tsv"))
    tallies = (tally(own) for own in seen.values())
    return [(one.features(), answers[one.text]) for one in tallies if one.own and one.text in answers]


def pair_examples(seen: Mapping[str, Sequence[Seen]], calibration: Calibration) -> list[Example]:
    """A label names each sense by its writing and its region, and means the largest such."""
    counting = Counting(calibration.context, Thresholds())
    writings = filter(None, (counting.writing(key, own, len(own)) for key, own in seen.items()))
    by_size = sorted(nodes_of(writings), key=lambda node: node.sense.documents)
    nodes = {(node.sense.text, node.sense.region): node for node in by_size}
    return [
        (pairs.features(nodes[one, region], nodes[other, other_region], calibration), answer)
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
    calibration = calibrated(seen, Calibration(ContextOdds([0.0] * 5), Appearance(())), firmness=0.1)
    by_class = fit(verdict_examples(seen), freedom=1.0)
    weights: dict[str, Any] = {
        "calibration": calibration.to_json(),
        "verdicts": {name: [each[letter] for letter in verdicts.CLASSES] for name, each in by_class.items()},
    }
    _save(weights)  # the pairs are between senses, which these weights make
    by_feature = fit(pair_examples(seen, calibration), freedom=3.0)
    _save(weights | {"pairs": {name: each["same"] for name, each in by_feature.items()}})


if __name__ == "__main__":
    train(list(readings(Path(sys.argv[1]))))
