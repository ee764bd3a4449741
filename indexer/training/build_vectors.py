"""Chooses the tagger's words, and gives each a starting vector from four large models' input tables."""

import argparse
import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from transformers import AutoTokenizer

from rr_indexer.text.shapes import fold
from rr_indexer.text.tokens import Tokeniser
from training.examples import read_lines
from training.sources import labelled_by_people

_UNCASED, _CASED = "google-bert/bert-base-uncased", "dslim/bert-large-NER"
_NEWS, _MULTILINGUAL = "FacebookAI/roberta-base", "google-bert/bert-base-multilingual-cased"
_VIEWS = (
    (_UNCASED, str.lower),
    (_CASED, str.capitalize),
    (_NEWS, str.capitalize),
    (_NEWS, str.lower),
    (_MULTILINGUAL, str.capitalize),
)
_WIDTH = 256
_LEAST_COUNT = 6


def choose_words(data: Path, work: Path, tokenizers: dict[str, Any]) -> list[str]:
    texts = [
        row["text"] for source in ("wikinews", "allsides") for row in read_lines(work / f"{source}.jsonl.gz")
    ]
    texts += [example.text for examples in labelled_by_people(data).values() for example in examples]
    tokeniser = Tokeniser()
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(set(tokeniser.words(text)))
    folded: Counter[str] = Counter()
    for word, count in counts.items():
        folded[fold(word)] += count
    words = {word for word, count in folded.items() if count >= _LEAST_COUNT and len(word) < 25}
    for name, whole_word in (
        (_UNCASED, "[a-z]{2,}"),
        (_CASED, "[A-Za-z]{2,}"),
        (_NEWS, "Ġ[A-Za-z]{3,}"),
        (_MULTILINGUAL, "[A-Z][A-Za-zà-ž]{2,9}"),
    ):
        pieces = tokenizers[name].get_vocab()
        words.update(fold(piece.lstrip("Ġ")) for piece in pieces if re.fullmatch(whole_word, piece))
    return sorted(words)


def principal_components(vectors: torch.Tensor, width: int) -> torch.Tensor:
    centred = vectors - vectors.mean(0)
    sample = centred[::3]
    reduced = centred @ torch.linalg.eigh(sample.T @ sample).eigenvectors[:, -width:]
    return reduced / reduced.std()


def view(name: str, tokenizer: Any, words: list[str]) -> torch.Tensor:
    """The mean of each word's pieces."""
    with safe_open(hf_hub_download(name, "model.safetensors"), "pt") as weights:
        table = weights.get_tensor(next(key for key in weights.keys() if "word_embeddings" in key))  # noqa: SIM118
    table = torch.nn.functional.normalize(principal_components(table.float(), 192))
    pieces = tokenizer([f" {word}" for word in words], add_special_tokens=False)["input_ids"]
    lengths = torch.tensor([len(row) for row in pieces])
    flat = torch.tensor([piece for row in pieces for piece in row])
    return torch.nn.functional.embedding_bag(flat, table, lengths.cumsum(0) - lengths, mode="mean")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    tokenizers = {name: AutoTokenizer.from_pretrained(name) for name, _ in _VIEWS}
    words = choose_words(arguments.data, arguments.work, tokenizers)
    views = []
    for name, write in _VIEWS:
        pieces = tokenizers[name].get_vocab()
        whole = {piece.lstrip("Ġ") for piece in pieces if name != _NEWS or piece.startswith("Ġ")}
        accented = {fold(piece): piece for piece in sorted(whole) if piece[:1].isupper()}
        writings = [
            write(w) if write(w) in whole or write is str.lower else accented.get(w, write(w)) for w in words
        ]
        views.append(view(name, tokenizers[name], writings))
    vectors = principal_components(torch.cat(views, 1), _WIDTH)
    rounded = (vectors * 6).round().clip(-127, 127).to(torch.int8).numpy()
    np.savez_compressed(arguments.work / "vectors.npz", words=np.array("\n".join(words)), vectors=rounded)
    print(f"{len(words)} words")


if __name__ == "__main__":
    main()
