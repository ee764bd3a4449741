"""A large part-of-speech tagger, tuned on the treebanks, that tags news for the small one to learn from."""

import random
from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoModelForTokenClassification, get_linear_schedule_with_warmup

from rr_indexer.text.tagset import TAGS
from rr_indexer.text.tokens import Tokeniser
from training.examples import Example
from training.teacher import passages
from training.treebank import CODES

_NUMBERS = {code: number for number, code in enumerate(CODES.values())}
_IGNORED = -100
_STRAIGHT = str.maketrans("’‘“”", "''\"\"")


def _encode(batch: list[list[str]], tokenizer: Any, device: Any) -> tuple[Any, list[dict[int, int]]]:
    """The model's input, and for each passage the first piece of each word."""
    words = [[word.translate(_STRAIGHT) for word in passage] for passage in batch]
    encoded = tokenizer(words, is_split_into_words=True, truncation=True, max_length=512, padding=True)
    firsts = [
        {word: piece for piece, word in reversed(list(enumerate(row.word_ids))) if word is not None}
        for row in encoded.encodings
    ]
    return {key: torch.tensor(encoded[key], device=device) for key in ("input_ids", "attention_mask")}, firsts


def tuned(name: str, tokenizer: Any, treebank: Sequence[Example], device: str, epochs: int = 3) -> Any:
    model = AutoModelForTokenClassification.from_pretrained(
        name, num_labels=len(TAGS), ignore_mismatched_sizes=True
    ).to(device)
    tokeniser = Tokeniser()
    rows = []
    for example in treebank:
        for start, end in passages(example.text):
            tokens = tokeniser.split(example.text[start:end])
            rows.append(
                (tokens.words, [_NUMBERS.get(example.tags[start + s], _IGNORED) for s in tokens.starts])
            )
    steps = range(0, len(rows), 32)
    optimiser = torch.optim.AdamW(model.parameters(), lr=8e-5)
    schedule = get_linear_schedule_with_warmup(optimiser, 50, epochs * len(steps))
    model.train()
    for epoch in range(epochs):
        random.Random(epoch).shuffle(rows)
        for first in steps:
            batch = rows[first : first + steps.step]
            inputs, firsts = _encode([words for words, _ in batch], tokenizer, device)
            labels = torch.full(inputs["input_ids"].shape, _IGNORED)
            for row, (_, tags), pieces in zip(labels, batch, firsts, strict=True):
                row[list(pieces.values())] = torch.tensor([tags[word] for word in pieces], dtype=torch.long)
            with torch.autocast(device, torch.bfloat16):
                loss = model(**inputs, labels=labels.to(device)).loss
            loss.backward()
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
    return model.eval().bfloat16()


def tag(texts: Sequence[str], model: Any, tokenizer: Any, batch: int) -> list[str]:
    """For each text, the code of each token's tag."""
    tokeniser = Tokeniser()
    rows = [
        (n, tokeniser.words(text[start:end])) for n, text in enumerate(texts) for start, end in passages(text)
    ]
    order = sorted((i for i in range(len(rows)) if rows[i][1]), key=lambda i: len(rows[i][1]))
    codes = list(CODES.values())
    tagged = [""] * len(rows)
    for first in range(0, len(order), batch):
        chosen = order[first : first + batch]
        inputs, firsts = _encode([rows[i][1] for i in chosen], tokenizer, model.device)
        with torch.inference_mode():
            best = model(**inputs).logits.argmax(-1).tolist()
        for i, tags, pieces in zip(chosen, best, firsts, strict=True):
            tagged[i] = "".join(
                codes[tags[pieces[w]]] if w in pieces else " " for w in range(len(rows[i][1]))
            )
    joined = [""] * len(texts)
    for (n, _), tags in zip(rows, tagged, strict=True):
        joined[n] += tags
    return joined
