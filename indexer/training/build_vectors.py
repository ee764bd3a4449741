"""Chooses the tagger's words, and gives each a starting vector.

A frequent word's is made from four large models' input tables and spaCy's word vectors. A rare word has
only spaCy's.
"""

import argparse
import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from transformers import AutoTokenizer

from rr_indexer.names.rare_words import hashes, rare_rows
from rr_indexer.text.shapes import fold
from rr_indexer.text.tokens import Tokeniser
from training.sources import all_texts

_UNCASED, _CASED = "google-bert/bert-base-uncased", "dslim/bert-base-NER"
_NEWS, _MULTILINGUAL = "FacebookAI/roberta-base", "google-bert/bert-base-multilingual-cased"
_VIEWS = (
    (_UNCASED, str.lower),
    (_CASED, str.capitalize),
    (_NEWS, str.capitalize),
    (_NEWS, str.lower),
    (_MULTILINGUAL, str.capitalize),
)
_WIDTH, _RARE_WIDTH = 320, 250
_LEAST_COUNT = 5
_WORD = re.compile(r"[a-z][a-z&'.0-9]{1,23}")


def choose_words(data: Path, tokenizers: dict[str, Any]) -> list[str]:
    tokeniser = Tokeniser()
    counts: Counter[str] = Counter()
    for text in all_texts(data):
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


def rare_vectors(pipeline: Path) -> tuple[Any, torch.Tensor]:
    """Sorted hashes. Each has its word's vector as a name, and how often the word is in each case."""
    vocabulary = spacy.vocab.Vocab().from_disk(pipeline / "vocab")
    table = vocabulary.vectors.data
    by_case: dict[str, list[int]] = {}
    for code, row in vocabulary.vectors.key2row.items():
        word = vocabulary.strings[code]
        if _WORD.fullmatch(key := fold(word)):
            rows = by_case.setdefault(key, [len(table)] * 3)
            case = 2 if word.islower() else int(word.isupper())
            rows[case] = min(rows[case], row)
    known, firsts = np.unique(hashes(["", *by_case]), return_index=True)
    ranks = np.array([[0, 0, 0], *by_case.values()])[firsts]  # the table is in order of frequency
    named = ranks[:, :2].min(1)
    chosen = np.where(named < len(table), named, ranks[:, 2])
    unit = torch.nn.functional.normalize(torch.from_numpy(table[chosen]))
    frequency = torch.from_numpy(np.log(len(table) / (ranks + 1))).float()
    vectors = torch.cat([principal_components(unit, _RARE_WIDTH), frequency, 3.0 * (frequency > 0)], 1)
    vectors[0] = 0
    return known, vectors


def _rounded(vectors: torch.Tensor) -> Any:
    return (vectors * 6).round().clip(-127, 127).to(torch.int8).numpy()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("pipeline", type=Path, help="the folder of spaCy's en_core_web_lg 3.5")
    arguments = parser.parse_args()
    tokenizers = {name: AutoTokenizer.from_pretrained(name) for name, _ in _VIEWS}
    words = choose_words(arguments.data, tokenizers)
    known, rare = rare_vectors(arguments.pipeline)
    views = [rare[rare_rows(words, known)] / _RARE_WIDTH**0.5]
    for name, write in _VIEWS:
        pieces = tokenizers[name].get_vocab()
        whole = {piece.lstrip("Ġ") for piece in pieces if name != _NEWS or piece.startswith("Ġ")}
        accented = {fold(piece): piece for piece in sorted(whole) if piece[:1].isupper()}
        writings = [
            write(w) if write(w) in whole or write is str.lower else accented.get(w, write(w)) for w in words
        ]
        views.append(view(name, tokenizers[name], writings))
    np.savez(
        arguments.work / "vectors.npz",
        words=np.array("\n".join(words)),
        vectors=_rounded(principal_components(torch.cat(views, 1), _WIDTH)),
        rare_hashes=known,
        rare_vectors=_rounded(rare),
    )
    print(f"{len(words):,} frequent words, and {len(known):,} in all")


if __name__ == "__main__":
    main()
