"""The sets that the shipped models learn from. None of them is one that they are measured on."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rr_indexer.text.tokens import Tokeniser
from training.examples import UNTAGGED, Example, read_lines, read_names
from training.teacher_names import teacher_names

_NAME_SETS = ("fewnerd", "crossner", "masc", "gum-train", "wikigold", "meantime", "uner-ewt-dev")
HELD_OUT_EVERY = 12
"""One news text in so many is kept from the tagger, for the models that judge its mistakes."""


def labelled_by_people(data: Path) -> dict[str, list[Example]]:
    return {name: read_names(data / "training" / "names" / f"{name}.jsonl.gz") for name in _NAME_SETS}


def model_labelled(work: Path, source: str) -> tuple[list[Example], list[Example]]:
    """News to learn from, and news that is held out."""
    texts = [row["text"] for row in read_lines(work / f"{source}.jsonl.gz")]
    soft = (row["soft"] for row in read_lines(work / f"{source}.names.gz"))
    tags = (row["tags"] for row in read_lines(work / f"{source}.tags.gz"))
    examples = list(_with_tags(teacher_names(texts, soft), tags))
    return [e for n, e in enumerate(examples) if n % HELD_OUT_EVERY], examples[::HELD_OUT_EVERY]


def _with_tags(examples: list[Example], tags: Iterator[str]) -> Iterator[Example]:
    tokeniser = Tokeniser()
    for example, codes in zip(examples, tags, strict=True):
        starts = tokeniser.split(example.text).starts.tolist()
        letters = [UNTAGGED] * len(example.text)
        for start, code in zip(starts, codes if len(codes) == len(starts) else "", strict=False):
            letters[start] = code
        yield replace(example, tags="".join(letters))
