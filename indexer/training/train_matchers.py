"""Trains the maximum-entropy models of the partial matches and the headline, on text new to the tagger."""

import argparse
import json
from pathlib import Path
from random import Random
from typing import Literal

from rr_indexer.names.finder import NameFinder
from rr_indexer.names.markup import Markup
from rr_indexer.names.partial import Judge, Part, evidence, features
from rr_mappings.documents import Document
from rr_mappings.settings.names import NameSettings
from training.examples import Example, likeliest, read_names
from training.maxent import fit
from training.pieces import cut, joined
from training.restyling import headline, recased
from training.shipped import NAMES_DATA
from training.sources import model_labelled

_COPIES = 3


class _Oracle(Judge):
    """Answers from the labels, and keeps each question with its answer."""

    def __init__(self, truth: set[tuple[int, int, str]]) -> None:
        self._truth = truth
        self.cases: list[tuple[list[str], bool]] = []

    def accepts(self, markup: Markup, part: Part, with_tagger: bool) -> bool:
        page = markup.page
        offset = page.starts[0]
        answer = (
            page.starts[part.first] - offset,
            page.ends[part.end - 1] - offset,
            part.kind,
        ) in self._truth
        self.cases.append((features(evidence(markup, part, with_tagger)), answer))
        return answer


def with_headlines(examples: list[Example]) -> list[Example]:
    random = Random(0)
    copies = (
        joined(recased([*headline(cut(example), random), *cut(example)], random), example)
        for example in examples * _COPIES
    )
    return [example for example in copies if not example.text[0].isspace()]


def train(examples: list[Example], use: Literal["both", "rules"]) -> dict[str, dict[str, float]]:
    finder = NameFinder(NameSettings(use=use))
    truth: set[tuple[int, int, str]] = set()
    finder.judges = oracles = {phase: _Oracle(truth) for phase in finder.judges}
    for example in examples:
        truth.clear()
        truth.update((name[0], name[1], likeliest(name)) for name in example.names or ())
        finder.analyse([Document("", example.text)])
    print({phase: len(oracle.cases) for phase, oracle in oracles.items()})
    return {f"{phase} {use}": fit(oracle.cases, 12, 0.02, caution=10) for phase, oracle in oracles.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    examples = read_names(arguments.data / "training" / "names" / "gum-dev.jsonl.gz")
    examples += model_labelled(arguments.data)[1]
    examples = with_headlines(examples)
    weights = train(examples, "both") | train(examples, "rules")
    (NAMES_DATA / "matchers.json").write_text(json.dumps(weights, indent=0, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
