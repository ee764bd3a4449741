"""Accuracy of names, values, parts of speech and sentence ends.

python -m benchmarks.names DATA_FOLDER
"""

import argparse
from pathlib import Path
from statistics import mean

from benchmarks.table import row
from rr_indexer.evaluation.names import evaluate, read_labelled
from rr_indexer.names.finder import NameFinder
from rr_mappings.documents import Document
from rr_mappings.settings.names import NameSettings
from training.examples import UNTAGGED
from training.treebank import CODES, read_treebank

SETS = ("conll2003", "dwie", "ieer", "worldwide")


def names(data: Path) -> None:
    sets = [read_labelled(data / "names" / f"{name}.jsonl.gz") for name in SETS]
    row("F1", *SETS, "mean")
    for settings in (NameSettings(use="rules"), NameSettings(use="tagger"), NameSettings()):
        finder = NameFinder(settings)
        results = [evaluate(items, finder.analyse([item.document for item in items])) for items in sets]
        scores = [result["names"]["f1"] for result in results]
        row(settings.use, *scores, mean(scores))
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data
    names(folder)
    tags_and_sentences(folder)
