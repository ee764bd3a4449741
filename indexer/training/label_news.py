"""Labels the chosen news with two large models: one for names, one for parts of speech."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

from training import tag_teacher
from training.examples import Example, read_lines, write_lines
from training.teacher import soft_labels
from training.treebank import read_treebank, training_treebanks

SOURCES = ("wikinews", "allsides")
_TEXTS_AT_ONCE = 1000


def _in_groups(work: Path, source: str) -> list[list[str]]:
    texts = [row["text"] for row in read_lines(work / f"{source}.jsonl.gz")]
    return [texts[first : first + _TEXTS_AT_ONCE] for first in range(0, len(texts), _TEXTS_AT_ONCE)]


def _device() -> tuple[str, int]:
    """Where to run, and how many passages at once."""
    torch.backends.cuda.enable_cudnn_sdp(False)  # it compiles anew for each length of passage
    return ("cuda", 256) if torch.cuda.is_available() else ("cpu", 16)


def label_names(work: Path, teacher: str) -> None:
    device, batch = _device()
    tokenizer = AutoTokenizer.from_pretrained(teacher)
    model = AutoModelForTokenClassification.from_pretrained(teacher).to(device).eval().bfloat16()
    for source in SOURCES:
        rows = (
            row for group in _in_groups(work, source) for row in soft_labels(group, model, tokenizer, batch)
        )
        write_lines(work / f"{source}.names.gz", ({"soft": row} for row in rows))


def label_tags(work: Path, teacher: str, treebank: Sequence[Example]) -> None:
    device, batch = _device()
    tokenizer = AutoTokenizer.from_pretrained(teacher)
    model = tag_teacher.tuned(teacher, tokenizer, treebank, device)
    for source in SOURCES:
        rows = (
            row
            for group in _in_groups(work, source)
            for row in tag_teacher.tag(group, model, tokenizer, batch)
        )
        write_lines(work / f"{source}.tags.gz", ({"tags": row} for row in rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--teacher", default="dslim/bert-base-NER")
    arguments = parser.parse_args()
    treebank = [example for path in training_treebanks(arguments.data) for example in read_treebank(path)]
    label_names(arguments.work, arguments.teacher)
    label_tags(arguments.work, arguments.teacher, treebank)


if __name__ == "__main__":
    main()
