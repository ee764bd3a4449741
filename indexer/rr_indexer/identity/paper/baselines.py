"""The paper's two baselines: the same string, and clustering by SoftTFIDF (Cohen and others, 2003)."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from rapidfuzz import process
from rapidfuzz.distance import JaroWinkler

CLOSE = 0.9
"""The Jaro-Winkler similarity at which two words count as one, as in the paper."""
THRESHOLD = 0.7

Vector = Mapping[str, float]


def _vectors(writings: list[str]) -> list[Vector]:
    words = [Counter(re.findall(r"\w+", writing.lower().replace(".", ""))) for writing in writings]
    spread = Counter(word for own in words for word in own)
    vectors: list[Vector] = []
    for own in words:
        weights = {word: math.log(1 + n) * math.log(1 + len(words) / spread[word]) for word, n in own.items()}
        length = math.hypot(*weights.values())
        vectors.append({word: weight / length for word, weight in weights.items()})
    return vectors


def _close_words(words: Iterable[str]) -> dict[str, dict[str, float]]:
    """Only words with the same initial are compared: the measure rewards a common beginning."""
    by_initial = defaultdict(list)
    for word in words:
        by_initial[word[0]].append(word)
    return {
        word: {
            other: score
            for other, score, _ in process.extract_iter(
                word, alike, scorer=JaroWinkler.similarity, score_cutoff=CLOSE
            )
        }
        for alike in by_initial.values()
        for word in alike
    }


def _similarity(one: Vector, other: Vector, close: Mapping[str, Mapping[str, float]]) -> float:
    total = 0.0
    for word, weight in one.items():
        score, nearest = max((close[word].get(candidate, 0.0), candidate) for candidate in other)
        total += weight * other[nearest] * score
    return total


def soft_tfidf_clusters(writings: Iterable[str]) -> dict[str, str]:
    """For each writing, one writing that stands for its connected component."""
    distinct = sorted(set(writings))
    vectors = _vectors(distinct)
    holders = defaultdict(list)
    for n, vector in enumerate(vectors):
        for word in vector:
            holders[word].append(n)
    close = _close_words(holders)
    parents = list(range(len(distinct)))

    def root(n: int) -> int:
        while parents[n] != n:
            parents[n] = parents[parents[n]]
            n = parents[n]
        return n

    for n, vector in enumerate(vectors):
        heaviest = sorted(vector, key=vector.__getitem__)[-2:]
        for other in {other for word in heaviest for near in close[word] for other in holders[near]}:
            if root(n) != root(other) and _similarity(vector, vectors[other], close) >= THRESHOLD:
                first, second = sorted((root(n), root(other)))
                parents[second] = first
    return {writing: distinct[root(n)] for n, writing in enumerate(distinct)}
