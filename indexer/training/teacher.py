"""A large open name tagger, run over whole documents to give soft labels."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

CLASSES = ("O", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC", "I-LOC", "B-MISC", "I-MISC")
_PASSAGE_CHARACTERS = 400
_BREAK = re.compile(r"\n+|(?<=[a-z]{4}[.?!]) (?=[A-Z“\"])")


def passages(text: str) -> Iterator[tuple[int, int]]:
    """Runs of a few sentences: the teachers learned from single sentences, and drift on long input."""
    start = 0
    for gap in _BREAK.finditer(text):
        if gap.start() - start > _PASSAGE_CHARACTERS // 2 or "\n" in gap.group():
            yield start, gap.start()
            start = gap.end()
    yield start, len(text)


def soft_labels(texts: Sequence[str], model: Any, tokenizer: Any, batch: int) -> list[list[list[int]]]:
    """For each text, a row for each word that may be in a name: its offset, then a percentage a class."""
    spans = [(n, start, end) for n, text in enumerate(texts) for start, end in passages(text) if end > start]
    encoded = tokenizer([texts[n][start:end] for n, start, end in spans], truncation=True, max_length=512)
    pieces = encoded["input_ids"]
    columns = [model.config.label2id[name] for name in CLASSES]
    rows: list[list[list[int]]] = [[] for _ in texts]
    order = sorted(range(len(spans)), key=lambda i: len(pieces[i]))
    for first in range(0, len(order), batch):
        chosen = order[first : first + batch]
        padded = np.zeros((len(chosen), len(pieces[chosen[-1]])), dtype=np.int64)
        for row, i in zip(padded, chosen, strict=True):
            row[: len(pieces[i])] = pieces[i]
        ids = torch.from_numpy(padded).to(model.device)
        with torch.inference_mode():
            logits = model(input_ids=ids, attention_mask=ids > 0).logits
        percentages = (logits.float().softmax(-1)[..., columns] * 100).round().int().cpu().numpy()
        for i, table in zip(chosen, percentages, strict=True):
            n, offset, _ = spans[i]
            words, offsets = encoded.encodings[i].word_ids, encoded.encodings[i].offsets
            for k in np.flatnonzero(table[: len(words), 0] < 99).tolist():
                if words[k] is not None and words[k] != words[k - 1]:
                    rows[n].append([offset + offsets[k][0], *table[k].tolist()])
    return [sorted(found) for found in rows]
