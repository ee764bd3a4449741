"""Finds the passages in which two terms appear together."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rr_mappings.associations import Lexicon, Term, look_up
from rr_mappings.documents import Annotated, Mention
from rr_mappings.query import Best, Bool, OneOf, Phrase, Query
from rr_mappings.rows import annotated_from
from rr_mappings.store import SearchRequest, Store

TokenRange = tuple[int, int]

_FIELDS = ("title", "text", "date", "mentions", "title_mentions")
_PAGES = ((0, 15), (15, 200))
_FARTHEST = 1200
_MARGIN = 120
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_SENTENCE_BREAK = re.compile(r"(?<=[a-z0-9]{4}[.?!])[\"”’]?\s+|\n\s*\n")


@dataclass(frozen=True, slots=True)
class Passage:
    document: str
    title: str
    date: str | None
    text: str
    """Quoted exactly, but for an ellipsis where a sentence is cut."""
    spans: tuple[TokenRange, TokenRange]
    """Where the two terms are in `text`, in reading order."""


def passages(store: Store, one: Term, other: Term, limit: int = 3) -> list[Passage]:
    """Up to `limit`, each from another document, in which the terms share a paragraph. The closest first."""
    lexicon = look_up(store, [term.text for term in (one, other) if not term.entity])
    finders = [_Finder(term, lexicon) for term in (one, other)]
    query = Bool(must=tuple(finder.query for finder in finders))
    found: dict[str, Passage] = {}
    for offset, size in _PAGES:
        hits = store.search(SearchRequest(query, size, offset, _FIELDS)).hits
        for hit in hits:
            if passage := min(_passages_in(annotated_from(hit.row), finders), key=_gap, default=None):
                found.setdefault(passage.text, passage)  # copies of a wire story give one passage
        if len(found) >= limit or len(hits) < size:
            break
    return sorted(found.values(), key=_gap)[:limit]


class _Finder:
    """Finds a term's uses without a tagger: an entity's by its mentions, a word's by its spellings."""

    def __init__(self, term: Term, lexicon: Lexicon) -> None:
        self._entity = term.entity
        keys = [key for entry in lexicon.entries if entry.term == term for key in entry.keys]
        forms = list(dict.fromkeys([term.text, *keys]))
        plurals = [f"{form[:-1]}ies" for form in forms if form.endswith("y")]
        plurals += [form.replace("f", "v") + "es" for form in forms if form.endswith("f")]
        written = (r"[\s-]+".join(map(re.escape, form.split())) for form in forms + plurals)
        self._pattern = re.compile(rf"\b(?:{'|'.join(written)})(?:e?s)?\b", re.IGNORECASE)
        self.query: Query = (
            OneOf("entities", (term.entity,)) if term.entity else Best(tuple(map(Phrase, forms)))
        )

    def spans(self, text: str, mentions: Sequence[Mention]) -> list[TokenRange]:
        if self._entity:
            return [(mention.start, mention.end) for mention in mentions if mention.entity == self._entity]
        return [match.span() for match in self._pattern.finditer(text)]


def _passages_in(annotated: Annotated, finders: Sequence[_Finder]) -> Iterator[Passage]:
    document = annotated.document
    for text, mentions in ((document.text, annotated.mentions), (document.title, annotated.title_mentions)):
        uses = sorted(
            (span, which) for which, finder in enumerate(finders) for span in finder.spans(text, mentions)
        )
        breaks = [match.start() for match in _PARAGRAPH_BREAK.finditer(text)]
        near = [
            (second[0] - first[1], first, second)
            for (first, one), (second, other) in pairwise(uses)
            if one != other
            and 0 <= second[0] - first[1] <= _FARTHEST
            and bisect_right(breaks, first[0]) == bisect_right(breaks, second[0])
        ]
        if near:
            _, first, second = min(near)
            yield Passage(document.id, document.title, document.date, *quoted(text, first, second))


def quoted(text: str, first: TokenRange, second: TokenRange) -> tuple[str, tuple[TokenRange, TokenRange]]:
    """The sentences from one span to the other, and where the spans are in them."""
    before, after = text[max(first[0] - _MARGIN, 0) : first[0]], text[second[1] : second[1] + _MARGIN]
    if breaks := list(_SENTENCE_BREAK.finditer(before)):
        before = before[breaks[-1].end() :]
    elif first[0] > _MARGIN:
        before = "…" + before.partition(" ")[2]
    if end := _SENTENCE_BREAK.search(text, second[1], second[1] + _MARGIN):
        after = text[second[1] : end.end()]
    elif second[1] + _MARGIN < len(text):
        after = after.rpartition(" ")[0] + "…"
    before = before.lstrip()
    shift = len(before) - first[0]
    spans = ((first[0] + shift, first[1] + shift), (second[0] + shift, second[1] + shift))
    return before + text[first[0] : second[1]] + after.rstrip(), spans


def _gap(passage: Passage) -> int:
    return passage.spans[1][0] - passage.spans[0][1]
