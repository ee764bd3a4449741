"""Trains the full-stop model on the treebanks, as written and with their case removed."""

import argparse
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from rr_indexer.text.lines import line_starts
from rr_indexer.text.stops import contexts, features_after, features_before, is_stop
from rr_indexer.text.tokens import Tokeniser
from training.examples import Example
from training.maxent import fit
from training.news import POLITICS
from training.news_labels import read_labels
from training.shipped import TEXT_DATA
from training.treebank import read_treebank, training_treebanks

_TITLE = re.compile(
    r"(?:Mrs?|Ms|Dr|Prof|Rev|Sens?|Reps?|Gov|Gen|Lt|Col|Maj|Capt|Sgt|Adm|St|Mt|vs?|[A-HJ-Z])\."
)
_FUNCTION_WORDS = frozenset({
    "The", "An", "He", "She", "It", "They", "We", "But", "And", "In", "On", "At", "This", "That", "These",
    "There", "His", "Her", "If", "When", "While", "As", "For",
})  # fmt: skip


def decisions(examples: Iterable[Example]) -> Iterator[tuple[list[str], bool]]:
    tokeniser = Tokeniser()
    for example in examples:
        sentences, paragraphs = set(example.sentences), set(line_starts(example.text)[1])
        for text, caseless in (
            (example.text, False),
            (example.text.lower(), True),
            (example.text.upper(), True),
        ):
            tokens = tokeniser.split(text if len(text) == len(example.text) else "")
            stops = [index for index, word in enumerate(tokens.words) if is_stop(word)]
            for start, (before, stop, marks, following) in contexts(tokens, stops, caseless):
                if tokens.starts[start] not in paragraphs:
                    features = features_before(before) + features_after(stop, marks, following)
                    yield features, tokens.starts[start] in sentences


def news_examples(data: Path) -> Iterator[Example]:
    """The treebanks have few abbreviations, so news gives more, labelled by rule.

    Unless it is a title, one ends a sentence at a paragraph's end and before a capitalised function word.
    """
    tokeniser = Tokeniser()
    for example in read_labels(data)[POLITICS][:4000]:
        for short, gap, following in re.findall(r"(?<!\S)(\S{1,12}\.)( |\n\n)(\w+)", example.text):
            if len(tokeniser[short]) == 1:
                ends = not _TITLE.fullmatch(short) and (gap != " " or following in _FUNCTION_WORDS)
                yield Example(f"The {short} {following} is", sentences=[len(short) + 5] if ends else [])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    examples = [example for path in training_treebanks(arguments.data) for example in read_treebank(path)]
    weights = fit(decisions([*examples, *news_examples(arguments.data)]), least_count=6, least_weight=0.15)
    (TEXT_DATA / "stops.json").write_text(json.dumps(weights, indent=0, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
