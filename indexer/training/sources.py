"""The sets that the shipped models learn from. None of them is one that they are measured on."""

from pathlib import Path

from training.examples import Example, read_names
from training.news_labels import read_labels

_NAME_SETS = ("fewnerd", "crossner", "masc", "gum-train", "wikigold", "meantime", "uner-ewt-dev")
HELD_OUT_EVERY = 30
"""One news text in so many is kept from the tagger, for the models that judge its mistakes."""


def labelled_by_people(data: Path) -> dict[str, list[Example]]:
    return {name: read_names(data / "training" / "names" / f"{name}.jsonl.gz") for name in _NAME_SETS}


def model_labelled(data: Path) -> tuple[dict[str, list[Example]], list[Example]]:
    """News to learn from, by source, and news that is held out."""
    news = read_labels(data)
    learned = {
        source: [example for number, example in enumerate(examples) if number % HELD_OUT_EVERY]
        for source, examples in news.items()
    }
    return learned, [example for examples in news.values() for example in examples[::HELD_OUT_EVERY]]


def all_texts(data: Path) -> list[str]:
    sets = labelled_by_people(data) | read_labels(data)
    return [example.text for examples in sets.values() for example in examples]
