"""The learned tagger, run with NumPy. `training.student` is the same network in PyTorch.

A narrow network reads every token, and gives its part of speech and whether it might be in a name. A
wider one reads only those that might, about one in seven. Each page is run by itself, so that not even
the rounding of its result depends on other pages.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rr_indexer.names.features import UNKNOWN_WORD, feature_rows, word_rows
from rr_indexer.names.lists import DATA, listed_words
from rr_indexer.names.page import Page
from rr_indexer.names.rare_words import EXPANSION_UNIT, rare_rows
from rr_indexer.names.vocabulary import Vocabulary, grown
from rr_indexer.text.tokens import Indices

Floats = NDArray[np.float32]

REACH = 2
"""How many tokens on each side the wide network is shown."""
FARTHEST = 4
"""Distances between possible names count up to this."""
GATE = -4.0
"""The log odds of being in a name, above which the wide network reads a token."""
_WINDOW = 4096
_OVERLAP = 128
_AROUND = np.arange(2 * REACH + 1)


@dataclass(frozen=True, slots=True)
class Scores:
    tags: Indices
    """For each token."""
    candidates: Indices
    """The tokens that might be in a name."""
    labels: Floats
    """For each candidate, the probability of each label."""


class Network:
    def __init__(self, weights: Mapping[str, NDArray[np.generic]] | None = None) -> None:
        if weights is None:
            with (DATA / "tagger.npz").open("rb") as file:
                weights = dict(np.load(file, allow_pickle=False))
        self._known = word_rows(weights["words"].tobytes().decode().split("\n"))
        self._table = weights["table"]
        # Weights from before the rare words have none but the row of every unknown word.
        self._rare_hashes = weights.get("rare hashes", np.zeros(1)).astype(np.uint32)
        self._rare_codes = weights.get("rare codes", np.zeros((1, 0))).astype(np.int8, copy=False)
        self._expansion = weights.get("expansion", self._table[:0]).astype(np.float32) / EXPANSION_UNIT
        self._w = {name: w.astype(np.float32) for name, w in weights.items() if w.dtype == np.float16}
        self._narrow_layers = [
            name for name in sorted(self._w) if name.startswith("narrow") and "bias" not in name
        ]
        self._width = self._w["context"].shape[1]
        self.forget_words()

    def knows(self, key: str) -> bool:
        """Whether it has a vector for a folded word."""
        return key in self._known or bool(rare_rows([key], self._rare_hashes)[0])

    def forget_words(self) -> None:
        self._vectors: NDArray[np.int16] = np.zeros((0, self._table.shape[1]), np.int16)
        self._learned = 0

    def learn_words(self, vocabulary: Vocabulary) -> None:
        """Sum the features of the words that are new. The sums are whole numbers, and so exact."""
        listed, known = listed_words(), self._known
        while self._learned < len(vocabulary):
            new = list(vocabulary.since(self._learned, _WINDOW))
            rows = np.array([feature_rows(word, key, listed.get(key, 0), known) for word, key in new])
            vectors = self._table.take(rows.T, 0).sum(0, np.int16)
            if rare := (rows[:, 0] == UNKNOWN_WORD).nonzero()[0].tolist():
                codes = self._rare_codes[rare_rows([new[number][1] for number in rare], self._rare_hashes)]
                vectors[rare] += np.rint(codes @ self._expansion).astype(np.int16)
            self._vectors = grown(self._vectors, self._learned, vectors)
            self._learned += len(rows)

    def score(self, page: Page, with_names: bool = True) -> Scores:
        gate = GATE if with_names else np.inf
        size = len(page.words)
        contexts = page.contexts()
        if size <= _WINDOW:
            return self._score(page.numbers, contexts, page.families, gate)
        parts = []
        for start in range(0, size, _WINDOW):
            first = max(start - _OVERLAP, 0)
            seen = slice(first, start + _WINDOW + _OVERLAP)
            part = self._score(page.numbers[seen], contexts[seen], page.families[seen], gate)
            candidates = part.candidates + first
            own = (candidates >= start) & (candidates < start + _WINDOW)
            parts.append((part.tags[start - first :][:_WINDOW], candidates[own], part.labels[own]))
        return Scores(*(np.concatenate(column) for column in zip(*parts, strict=True)))

    def _score(self, numbers: Indices, contexts: Indices, families: Indices, gate: float) -> Scores:
        vectors = self._vectors.take(numbers, 0)
        padded = np.zeros((len(numbers) + 2 * REACH, self._width), np.float32)
        states = padded[REACH:-REACH]
        states[:] = vectors[:, : self._width]
        states += self._w["context"].take(contexts, 0)
        for layer in self._narrow_layers:
            states += self._rectified(layer, _threes(padded[REACH - 1 : len(padded) - REACH + 1]))
        heads = states @ self._w["heads"]
        heads += self._w["heads.bias"]
        candidates = (heads[:, -1] > gate).nonzero()[0]
        heads[:, -1] = -np.inf
        tags = heads.argmax(1)
        if not len(candidates):
            return Scores(tags, candidates, np.zeros((0, self._w["labels"].shape[1]), np.float32))
        around = padded.take(candidates[:, None] + _AROUND, 0).reshape(len(candidates), -1)
        seen = np.concatenate([vectors[candidates], around], axis=1, dtype=np.float32)
        return Scores(tags, candidates, self._label(seen, candidates, families[candidates]))

    def _label(self, seen: Floats, candidates: Indices, families: Indices) -> Floats:
        count = len(candidates)
        distances = np.full(count + 1, FARTHEST - 1)
        np.minimum(candidates[1:] - candidates[:-1] - 1, FARTHEST - 1, out=distances[1:-1])
        entered = seen @ self._w["enter"]
        entered += self._w["distance"].take(distances[:-1] * FARTHEST + distances[1:], 0)
        padded = np.zeros((count + 2, entered.shape[1]), np.float32)
        states = padded[1:-1]
        np.maximum(entered, 0, out=states)
        states += self._rectified("before", _threes(padded))

        pooled = np.concatenate([states, _family_means(states, families)], axis=1) @ self._w["pool"]
        pooled += states.sum(0) @ self._w["page"] / count + self._w["page.bias"]
        states += np.maximum(pooled, 0, out=pooled)
        states += self._rectified("after", _threes(padded))

        labels: Floats = states @ self._w["labels"] + self._w["labels.bias"]
        labels -= labels.max(1, keepdims=True)
        np.exp(labels, out=labels)
        labels /= labels.sum(1, keepdims=True)
        return labels

    def _rectified(self, layer: str, inputs: Floats) -> Floats:
        outputs = inputs @ self._w[layer]
        outputs += self._w[layer + ".bias"]
        return np.maximum(outputs, 0, out=outputs)


def _threes(padded: Floats) -> Floats:
    """Each row but the first and last, between its neighbours."""
    rows, width = padded.shape
    return np.ndarray((rows - 2, 3 * width), np.float32, padded, strides=padded.strides).copy()


def _family_means(states: Floats, families: Indices) -> Floats:
    """For each row, the mean of the rows that are the same word."""
    order = families.argsort(kind="stable")
    ordered = families[order]
    first = np.ones(len(order), np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    groups = np.empty(len(order), np.intp)
    groups[order] = first.cumsum() - 1
    sums = np.add.reduceat(states.take(order, 0), first.nonzero()[0])
    sums /= np.bincount(groups).astype(np.float32)[:, None]
    return sums.take(groups, 0)
