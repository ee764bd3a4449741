"""The sets that the shipped models learn from. None of them is one that they are measured on."""

from pathlib import Path

from training.examples import Example, read_lines, read_names
from training.teacher_names import teacher_names

_NAME_SETS = ("fewnerd", "crossner", "masc", "gum-train", "wikigold", "meantime", "uner-ewt-dev")
HELD_OUT_EVERY = 12
"""One news text in so many is kept from the tagger, for the models that judge its mistakes."""


def labelled_by_people(data: Path) -> dict[str, list[Example]]:
    return {name: read_names(data / "training" / "names" / f"{name}.jsonl.gz") for name in _NAME_SETS}


def model_labelled(work: Path, source: str) -> tuple[list[Example], list[Example]]:
    """News to learn from, and news that is held out."""
    rows = list(read_lines(work / f"{source}.labels.gz"))
    examples = teacher_names([row["text"] for row in rows], (row["soft"] for row in rows))
    return [e for n, e in enumerate(examples) if n % HELD_OUT_EVERY], examples[::HELD_OUT_EVERY]
