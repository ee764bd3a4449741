"""What is known of an entity, as counts of documents. It is bounded, however often the entity is seen."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from operator import itemgetter
from typing import Any, Self

from rr_indexer.identity.document.chains import Evidence
from rr_indexer.identity.parsing import word_lists
from rr_indexer.identity.parsing.appearance import blocks, packed, unpacked
from rr_indexer.identity.parsing.name import Name

Counts = dict[str, int]

_TERMS = 120
_LIMITS = {"heads": 24, "forms": 24, "genders": 2, "regions": 4, "years": 40}
_LEADING_HEADS = 4
_USUAL = 0.05
"""A head with a smaller share of the documents does not speak for the entity."""
_TYPICAL_TERMS = 40


def commonest(counts: Mapping[str, int], limit: int) -> Counts:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:limit])


def _count(counts: Counts, value: str, step: int) -> None:
    if (total := counts.get(value, 0) + step) > 0:
        counts[value] = total
    else:
        counts.pop(value, None)


class Profile:
    __slots__ = (
        "_leading", "_stored_terms", "_terms", "apart", "documents", "forms", "genders", "heads", "regions",
        "revision", "years",
    )  # fmt: skip

    def __init__(self) -> None:
        self.documents = 0
        self.apart = 0
        self.heads: Counts = {}
        self.forms: Counts = {}
        self.genders: Counts = {}
        self.regions: Counts = {}
        self.years: Counts = {}
        self.revision = 0
        """Rises with every change."""
        self._terms: Counts = {}
        self._stored_terms: Mapping[str, str] | None = None
        self._leading: list[tuple[str, Name]] | None = None

    @classmethod
    def from_json(cls, stored: Mapping[str, Any], documents: int) -> Self:
        profile = cls()
        profile.documents, profile.apart = documents, stored.get("apart", 0)
        for name in _LIMITS:
            if name in stored:
                setattr(profile, name, dict(stored[name]))
        profile._stored_terms = stored.get("words")
        return profile

    @property
    def terms(self) -> Counts:
        """Unpacked on first use, since most candidates are ruled out by their names."""
        if self._stored_terms:
            for count, terms in self._stored_terms.items():
                self._terms.update(dict.fromkeys(terms.split(), int(count)))
            self._stored_terms = None
        return self._terms

    def to_json(self) -> dict[str, Any]:
        """Terms are grouped by count, which halves their size."""
        self._prune_terms(_TERMS)
        by_count: dict[int, list[str]] = {}
        for term, count in self.terms.items():
            by_count.setdefault(count, []).append(term)
        stored: dict[str, Any] = {"words": {str(n): " ".join(terms) for n, terms in by_count.items()}}
        for name, limit in _LIMITS.items():
            if counts := getattr(self, name):
                stored[name] = commonest(counts, limit) if len(counts) > 1 else counts
        return stored | {"apart": self.apart} if self.apart else stored

    def add(self, evidence: Evidence, step: int = 1) -> None:
        """Count one document's evidence; a step of -1 takes it back."""
        self.revision += 1
        self.documents += step
        self.apart += step * evidence.apart
        seen = self.heads.get(evidence.head, 0)
        if not (self._leading and self._leading[0][0] == evidence.head and seen + step > self.documents / 2):
            self._leading = None
        _count(self.heads, evidence.head, step)
        for form in evidence.forms:
            _count(self.forms, form, step)
        if evidence.gender:
            _count(self.genders, evidence.gender, step)
        if evidence.region:
            _count(self.regions, evidence.region, step)
        if evidence.year:
            _count(self.years, evidence.year, step)
        self._count_terms(evidence.terms, step)

    def _count_terms(self, terms: Sequence[str], step: int) -> None:
        counts = self.terms
        if step < 0:
            for term in filter(counts.__contains__, terms):
                _count(counts, term, step)
        elif not counts:
            self._terms = dict.fromkeys(terms, 1)
        else:
            for term in terms:
                counts[term] = counts.get(term, 0) + 1
        if len(self.terms) > 3 * _TERMS:
            self._prune_terms(_TERMS)

    def _prune_terms(self, limit: int) -> None:
        """Of terms seen equally often the later are kept, so that a profile follows the news."""
        if len(self.terms) > limit:
            self._terms = dict(sorted(self.terms.items(), key=itemgetter(1))[-limit:])

    @property
    def leading(self) -> list[tuple[str, Name]]:
        """The commonest heads of the commonest type, packed and parsed."""
        if self._leading is None:
            heads = sorted(self.heads, key=self.heads.__getitem__, reverse=True)[:_LEADING_HEADS]
            floor = _USUAL * self.documents
            usual = heads[:1] + [
                one for one in heads[1:] if one[0] == heads[0][0] and self.heads[one] >= floor
            ]
            self._leading = [(head, unpacked(head)) for head in usual]
        return self._leading

    @property
    def suffix(self) -> str:
        return self.leading[0][1].suffix

    def typical(self) -> Evidence:
        """The entity as if it were one chain, under its fullest usual name."""
        head, name = max(self.leading, key=lambda pair: min(len(pair[1].words), 2))
        acronyms = [
            form for form in self.forms if name.type == "ORGANIZATION" and f"O{form.upper()}" in self.heads
        ]
        acronyms += [form for form in self.forms if form in name.initials]
        return Evidence(
            head,
            terms=tuple(sorted(self.terms, key=self.terms.__getitem__, reverse=True)[:_TYPICAL_TERMS]),
            gender=max(self.genders, key=self.genders.__getitem__, default=""),
            region=max(self.regions, key=self.regions.__getitem__, default=""),
            apart=bool(name.suffix) and 4 * self.apart > self.documents,
            acronym=next((form for form in acronyms if self._is_usual_acronym(form, name)), ""),
        )

    def _is_usual_acronym(self, form: str, name: Name) -> bool:
        return self.forms[form] >= _USUAL * self.documents and form not in name.words

    def goes_by(self, name: Name) -> bool:
        """Whether this is the entity's main name, or one that many of its documents use."""
        uses = self.forms.get(name.key, 0) + self.heads.get(packed(name), 0)
        return self.leading[0][1].key == name.key or (name.is_acronym and 3 * uses > self.documents)

    def blocking_keys(self) -> list[str]:
        keys = [key for head in self.heads for key in blocks(unpacked(head))]
        return list(dict.fromkeys(keys + [f"={form}" for form in self.forms]))

    def likeness(self, terms: Sequence[str]) -> float:
        """From 0 to 1: how much of the terms' weight this entity's documents usually have."""
        weights, counts, rare = word_lists.frequencies().words, self.terms, word_lists.RARE_WORD
        shared = sum(
            weights.get(term, rare) * counts[term] ** 0.5 for term in filter(counts.__contains__, terms)
        )
        return float(shared and shared / (self.documents**0.5 * sum(map(weights.get, terms, repeat(rare)))))
