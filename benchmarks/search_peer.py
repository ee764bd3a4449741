"""RM3 feedback (Lavrenko and Croft, 2001), with Anserini's defaults: the peer of the search benchmark."""

from collections import Counter
from collections.abc import Iterable

from rr_expansion.parse.words import words_of
from rr_mappings.embedded.text_schema import ANALYZER
from rr_mappings.query import Bool, Everything, Query, Weighted, Words
from rr_mappings.store import SearchRequest, Store

DOCUMENTS = 10
TERMS = 10
ORIGINAL_WEIGHT = 0.5
TOO_COMMON = 0.1


class Rm3:
    def __init__(self, store: Store) -> None:
        self._store = store
        [self._documents] = store.count_matches([Everything()])
        self._word: dict[str, str] = {}
        """For each stem a word that has it, because the stores stem what they are asked for."""
        self._frequency: dict[str, int] = {}

    def query(self, text: str) -> Query:
        model: dict[str, float] = {}
        for hit in self._store.search(SearchRequest(Words(text), DOCUMENTS, fields=("title", "text"))).hits:
            counts = self._telling(words_of(f"{hit.row.get('title', '')} {hit.row.get('text', '')}"))
            best = dict(counts.most_common(TERMS))
            for stem, count in best.items():
                model[stem] = model.get(stem, 0) + hit.score * count / sum(best.values())
        kept = {stem: model[stem] for stem in sorted(model, key=lambda stem: -model[stem])[:TERMS]}
        scale = (1 - ORIGINAL_WEIGHT) / (sum(kept.values()) or 1)
        feedback = (Weighted(Words(self._word[stem]), weight * scale) for stem, weight in kept.items())
        return Bool(should=(Weighted(Words(text), ORIGINAL_WEIGHT / max(len(words_of(text)), 1)), *feedback))

    def _telling(self, words: Iterable[str]) -> Counter[str]:
        counts: Counter[str] = Counter()
        for word in words:
            for stem in ANALYZER.analyze(word) if word.isalnum() and 2 <= len(word) <= 20 else ():
                self._word.setdefault(stem, word)
                counts[stem] += 1
        new = [stem for stem in counts if stem not in self._frequency]
        found = self._store.count_matches([Words(self._word[stem]) for stem in new])
        self._frequency.update(zip(new, found, strict=True))
        return Counter(
            {s: n for s, n in counts.items() if self._frequency[s] <= TOO_COMMON * self._documents}
        )
