"""Finds clauses, subjects and prepositional phrases, with a small convolutional network over tags."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rr_indexer.lexicon.arrays import Flags, Ints

WEIGHTS = Path(__file__).with_name("clauses.npz")
DILATIONS = (1, 2, 4, 8, 1, 3)
CONTINUES, OPENS, RESUMES = range(3)
"""What a token does to the clause. One resumes after a clause within it: "The man who left *was* tall"."""
SUBJECT, PREPOSITIONAL = 4, 8
"""Added to that, if the token is in a subject or in a prepositional phrase."""

_MOVE = 3
_REACH = sum(DILATIONS)
_PIECE = 2048  # tokens at a time, so that the layers stay in the processor's cache


def word_features(lemmas: Sequence[str]) -> Ints:
    """The network's row for each lemma. It knows function words and common verbs; the rest are 0."""
    rows = {lemma: row for row, lemma in enumerate(_weights()["vocabulary"].tolist(), 1)}
    return np.array([rows.get(lemma, 0) for lemma in lemmas], np.int32)


def parse(words: Ints, tags: Ints, opens_sentence: Flags) -> Ints:
    """Each token's syntax, as a sum of the values above, given its `word_features` and its tag's code."""
    scores = np.empty((len(tags), 5), np.float32)
    for start in range(0, len(tags), _PIECE):
        low = max(start - _REACH, 0)
        piece = slice(low, start + _PIECE + _REACH)
        found = _scores(words[piece], tags[piece], opens_sentence[piece])
        scores[start : start + _PIECE] = found[start - low :][:_PIECE]
    moves = np.where(opens_sentence, OPENS, scores[:, :3].argmax(axis=1))
    return np.asarray(moves + SUBJECT * (scores[:, 3] > 0) + PREPOSITIONAL * (scores[:, 4] > 0), np.uint8)


def number_clauses(syntax: Ints, opens_sentence: Flags) -> Ints:
    """The number of each token's clause. One that resumes is taken to be the last but one that opened."""
    moves = np.where(opens_sentence, OPENS, syntax & _MOVE)
    opened = np.cumsum(moves == OPENS)
    last_move = np.maximum.accumulate(np.where(moves != CONTINUES, np.arange(len(moves)), 0))
    first_of_sentence = np.maximum.accumulate(np.where(opens_sentence, opened, 0))
    return np.asarray(np.maximum(opened - (moves[last_move] == RESUMES), first_of_sentence))


def _scores(words: Ints, tags: Ints, opens_sentence: Flags) -> NDArray[np.float32]:
    weights = _weights()
    state = weights["words"][words] + weights["tags"][2 * tags.astype(np.intp) + opens_sentence]
    for step, (left, own, right), bias in zip(DILATIONS, weights["layers"], weights["biases"], strict=True):
        change = state @ own + bias
        change[step:] += state[:-step] @ left
        change[:-step] += state[step:] @ right
        state += np.maximum(change, 0, out=change)
    return np.asarray(state @ weights["output"] + weights["output_bias"])


@cache
def _weights() -> dict[str, NDArray[np.float32]]:
    with np.load(WEIGHTS) as file:
        return {
            name: array if name == "vocabulary" else array.astype(np.float32) for name, array in file.items()
        }
