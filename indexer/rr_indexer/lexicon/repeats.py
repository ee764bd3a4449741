"""Finds sentences that were read before: copies of a wire story, edited or not, and page furniture."""

import numpy as np

from rr_indexer.lexicon.arrays import Flags, Ints, opens_run
from rr_indexer.lexicon.batch import CONTENT_WORDS, Batch
from rr_indexer.lexicon.units import NAME_START, PERSON, SENTENCE, VALUE

_REPEATED_SHARE = 0.6
_REPEATED_SHARE_IN_COPY = 0.25  # in a copy, a sentence that was edited heavily is still a repeat
_COPY_SHARE = 0.5
_BITS_PER_ARTICLE = 2**14  # about 40 bits a shingle: 1 in 400 is wrongly taken as seen
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Repeats:
    """Remembers, in a Bloom filter, every run of three content words within a sentence."""

    def __init__(self, articles: int) -> None:
        self._seen = np.zeros(max(articles, 2**12) * _BITS_PER_ARTICLE // 8, np.uint8)
        self.copies = 0
        """Articles that mostly repeat earlier ones."""

    def fresh(self, batch: Batch) -> Flags:
        """For each token, whether its sentence is new. Later batches are compared with this one."""
        sentence = batch.numbered(SENTENCE) - 1
        tokens, shingles = _shingles(batch, sentence)
        seen = self._remember(shingles)
        article = batch.article - batch.article[0]
        copy = _share(article[tokens], seen, article[-1] + 1) > _COPY_SHARE
        self.copies += int(copy.sum())
        limit = np.where(copy[article], _REPEATED_SHARE_IN_COPY, _REPEATED_SHARE)
        return np.asarray(_share(sentence[tokens], seen, sentence[-1] + 1)[sentence] < limit)

    def _remember(self, shingles: Ints) -> Flags:
        seen = np.ones(len(shingles), bool)
        for probe in (shingles >> 8, (shingles * _MIX) >> 8):
            byte = ((probe >> 3) % len(self._seen)).astype(np.intp)
            bit = (1 << (probe & 7)).astype(np.uint8)
            seen &= (self._seen[byte] & bit) > 0
            np.bitwise_or.at(self._seen, byte, bit)
        order = np.argsort(shingles)
        firsts = np.minimum.reduceat(order, np.flatnonzero(opens_run(shingles[order])))
        again = np.ones(len(shingles), bool)
        again[firsts] = False
        return seen | again


def _shingles(batch: Batch, sentence: Ints) -> tuple[Ints, Ints]:
    """Each shingle's first token and hash. A sentence of one or two content words is one shingle."""
    # All people count as one word, so that a credit line is the same whoever it credits.
    person = batch.marked(PERSON)
    tokens = np.flatnonzero(
        np.where(person, batch.marked(NAME_START), batch.tagged(*CONTENT_WORDS) & ~batch.marked(VALUE))
    )
    words = np.append(np.where(person, 1, batch.word + 2)[tokens], (0, 0)).astype(np.uint64)
    sentences = np.append(sentence[tokens], (-1, -1))
    hashes = np.zeros(len(tokens), np.uint64)
    for step in range(3):
        ahead = slice(step, step + len(tokens))
        within = sentences[ahead] == sentences[:-2]
        hashes = (hashes ^ (hashes >> 29) ^ (words[ahead] * within)) * _MIX
    wanted = within | opens_run(sentences[:-2])
    return tokens[wanted], hashes[wanted]


def _share(groups: Ints, flags: Flags, size: int) -> np.ndarray:
    return np.asarray(np.bincount(groups, flags, size) / np.maximum(np.bincount(groups, minlength=size), 1))
