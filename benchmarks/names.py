"""Accuracy of names, values, parts of speech and sentence ends.

python -m benchmarks.names DATA_FOLDER [--half choosing] [--model NAME]
"""

import argparse
import time
from hashlib import sha256
from pathlib import Path
from statistics import mean
from typing import Any

from threadpoolctl import threadpool_limits

from benchmarks.table import row
from rr_indexer.evaluation.names import Labelled, evaluate, read_labelled
from rr_indexer.names.finder import NameFinder
from rr_mappings.documents import Document
from rr_mappings.settings.names import NameSettings
from training.examples import UNTAGGED
from training.treebank import CODES, read_treebank

SETS = ("conll2003", "dwie", "ieer", "worldwide")
HALVES = ("choosing", "published")


def half_of(item: Labelled) -> str:
    """Not by CRC-32: three of the sets were themselves drawn by that, and would fall wholly in one half."""
    return HALVES[sha256(item.document.id.encode()).digest()[0] % 2]


def halves(data: Path, half: str) -> list[list[Labelled]]:
    """Settings are chosen on one half, and the other is only reported."""
    sets = (read_labelled(data / "names" / f"{name}.jsonl.gz") for name in SETS)
    return [[item for item in items if half_of(item) == half] for items in sets]


def other_sets(data: Path) -> None:
    """Text on which nothing about finding names was ever chosen."""
    seen = {item.document.id for item in read_labelled(data / "names" / "dwie.jsonl.gz")}
    finder = NameFinder(NameSettings())
    row("Set", "F1", "organisations")
    for name in ("identity/dwie", "training/names/uner-pud-test", "training/names/uner-ewt-test"):
        items = [item for item in read_labelled(data / f"{name}.jsonl.gz") if item.document.id not in seen]
        result = evaluate(items, finder.analyse([item.document for item in items]))
        row(name, result["names"]["f1"], result["types"]["ORGANIZATION"]["f1"])


def scored(label: str, finder: NameFinder, sets: list[list[Labelled]]) -> list[dict[str, Any]]:
    began = time.process_time()
    analyses = [finder.analyse([item.document for item in items]) for items in sets]
    seconds = time.process_time() - began
    results = list(map(evaluate, sets, analyses))
    scores = [result["names"]["f1"] for result in results]
    organisations = mean(result["types"]["ORGANIZATION"]["f1"] for result in results)
    words = sum(len(item.document.text.split()) for items in sets for item in items)
    row(label, *scores, mean(scores), organisations, round(words / seconds))
    return results


def names(sets: list[list[Labelled]]) -> None:
    for settings in (NameSettings(use="rules"), NameSettings(use="tagger"), NameSettings()):
        finder = NameFinder(settings)
        results = scored(settings.use, finder, sets)
    row("Mean after", "precision", "recall", "F1")
    for phase in results[0]["phases"]:
        row(
            phase,
            *(mean(r["phases"][phase]["names"][m] for r in results) for m in ("precision", "recall", "f1")),
        )
    row("ieer", "precision", "recall", "F1", "labelled")
    for kind, score in results[SETS.index("ieer")]["types"].items():
        row(kind, *score.values())
    for case in (str.upper, str.lower):
        recased = [
            [item for item in items if len(case(item.document.text)) == len(item.document.text)]
            for items in sets
        ]
        scores = [
            evaluate(items, finder.analyse([Document("", case(item.document.text)) for item in items]))[
                "names"
            ]["f1"]
            for items in recased
        ]
        row(f"both, in {case.__name__} case", *scores, mean(scores))


def tags_and_sentences(data: Path) -> None:
    finder = NameFinder(NameSettings())
    row("Treebank", "tags right", "sentence starts, F1")
    for name in ("ewt", "gum", "pud"):
        right = words = shared = starts = 0
        for example in read_treebank(data / "training" / "treebank" / f"{name}-test.conllu.gz"):
            text = finder.analyse([Document("", example.text)])[0].text
            right += sum(
                example.tags[start] == CODES[tag] for start, tag in zip(text.starts, text.tags, strict=True)
            )
            words += len(example.tags) - example.tags.count(UNTAGGED)
            shared += len({text.starts[token] for token in text.sentences} & set(example.sentences))
            starts += len(text.sentences) + len(example.sentences)
        row(name, 100 * right / words, 200 * shared / starts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=HALVES, default="published")
    parser.add_argument("--model", help="score this as names.model, beside our own tagger")
    arguments = parser.parse_args()
    sets = halves(arguments.data, arguments.half)
    row("F1", *SETS, "mean", "organisations", "words a CPU second")
    if arguments.model:
        scored("our tagger", NameFinder(NameSettings()), sets)
        scored(arguments.model, NameFinder(NameSettings(model=arguments.model)), sets)
    else:
        names(sets)
        other_sets(arguments.data)
        tags_and_sentences(arguments.data)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
