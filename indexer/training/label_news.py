"""Labels the first texts of one source of chosen news with a large model."""

import argparse
from itertools import islice
from pathlib import Path

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

from training.examples import read_lines, write_lines
from training.teacher import soft_labels

_PASSAGES_AT_ONCE = {"cpu": 12, "cuda": 512}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("source", choices=("wikinews", "allsides"))
    parser.add_argument("--teacher", default="dslim/bert-large-NER")
    parser.add_argument("--texts", type=int, help="how many to label; by default, all")
    arguments = parser.parse_args()
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for each length of passage
    device = "cuda" if torch.cuda.is_available() else "cpu"
    tokenizer = AutoTokenizer.from_pretrained(arguments.teacher)
    model = AutoModelForTokenClassification.from_pretrained(arguments.teacher).to(device).eval().bfloat16()
    chosen = islice(read_lines(arguments.work / f"{arguments.source}.jsonl.gz"), arguments.texts)
    texts = [row["text"] for row in chosen]
    batch = _PASSAGES_AT_ONCE[device]
    groups = (texts[first : first + 3 * batch] for first in range(0, len(texts), 3 * batch))
    labels = (soft for group in groups for soft in soft_labels(group, model, tokenizer, batch))
    write_lines(
        arguments.work / f"{arguments.source}.labels.gz",
        ({"text": text, "soft": soft} for text, soft in zip(texts, labels, strict=True)),
    )


if __name__ == "__main__":
    main()
