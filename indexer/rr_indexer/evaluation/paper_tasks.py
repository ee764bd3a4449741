"""Two more experiments of Li, Morie and Roth (2004): similar writings, and name expansion."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from rr_indexer.evaluation.identity import Judged, Score, score_of


def similar_writings(rows: Sequence[Judged]) -> Score:
    """Of the pairs of mentions with a word in common, how well those of different entities are kept apart."""
    counts = Counter(rows)
    distinct = list(counts)
    by_word = defaultdict(list)
    for n, row in enumerate(distinct):
        for word in set(row.writing.lower().split()):
            by_word[word].append(n)
    pairs: Counter[tuple[bool, bool]] = Counter()
    for first, second in {pair for sharing in by_word.values() for pair in combinations(sharing, 2)}:
        one, other = distinct[first], distinct[second]
        pairs[one.gold != other.gold, one.found != other.found] += counts[one] * counts[other]
    right = pairs[True, True]
    return score_of(right / (right + pairs[False, True] or 1), right / (right + pairs[True, False] or 1))


def name_expansion(rows: Sequence[Judged]) -> Score:
    """Each mention is expanded to its entity's writings. The mean share that are right is the precision.

    The paper gives only that, on which never expanding is perfect. So its recall is here too.
    """
    right, given = defaultdict(set), defaultdict(set)
    for row in rows:
        right[row.gold].add(row.writing)
        given[row.found].add(row.writing)
    precision = recall = 0.0
    for (gold, found), mentions in Counter((row.gold, row.found) for row in rows).items():
        shared = mentions * len(right[gold] & given[found])
        precision += shared / len(given[found])
        recall += shared / len(right[gold])
    return score_of(precision / (len(rows) or 1), recall / (len(rows) or 1))
