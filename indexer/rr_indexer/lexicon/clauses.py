"""Finds clauses, subjects and prepositional phrases, with a small convolutional network over tags."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rr_indexer.lexicon.arrays import Flags, Ints

WEIGHTS = Path(__file__).with_name("clauses.npz")
DILATIONS = (1, 2, 4, 8, 1, 3)
CONTINUES, OPENS, RESUMES = range(3)
"""What a token does to the clause. One resumes after a clause within it: "The man who left *was* tall"."""

_REACH = sum(DILATIONS)
_PIECE = 2048  # tokens at a time, so that the layers stay in the processor's cache


@dataclass(frozen=True, slots=True)
class Parse:
    """For each token: its clause's number, and whether it is in a subject or a prepositional phrase."""

    clause: Ints
    subject: Flags
    prepositional: Flags


def word_features(lemmas: Sequence[str]) -> Ints:
    """The network's row for each lemma. It knows function words and common verbs; the rest are 0."""
    rows = {str(word): row for row, word in enumerate(_weights()["vocabulary"], 1)}
    return np.array([rows.get(lemma, 0) for lemma in lemmas], np.int32)


def parse(words: Ints, tags: Ints, opens_sentence: Flags) -> Parse:
    """Parse running text, given each token's `word_features` and tag code."""
    scores = np.empty((len(tags), 5), np.float32)
    for start in range(0, len(tags), _PIECE):
        low = max(start - _REACH, 0)
        piece = slice(low, start + _PIECE + _REACH)
        found = _scores(words[piece], tags[piece], opens_sentence[piece])
        scores[start : start + _PIECE] = found[start - low :][:_PIECE]
    moves = np.where(opens_sentence, OPENS, scores[:, :3].argmax(axis=1))
    return Parse(_number_clauses(moves, opens_sentence), scores[:, 3] > 0, scores[:, 4] > 0)


def _number_clauses(moves: Ints, opens_sentence: Flags) -> Ints:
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
