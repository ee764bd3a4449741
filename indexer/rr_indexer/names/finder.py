"""Finds the names and values in documents."""

import math
import threading
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rr_indexer.names.analysis import Analysis
from rr_indexer.names.edges import without_stray_first_words, without_stray_marks
from rr_indexer.names.extents import with_true_extents
from rr_indexer.names.guesses import decode
from rr_indexer.names.headline import body_start
from rr_indexer.names.markup import Markup
from rr_indexer.names.mending import mended
from rr_indexer.names.network import Network, Scores
from rr_indexer.names.outside.loading import outside_tagger
from rr_indexer.names.outside.scoring import outside_scores
from rr_indexer.names.page import PARAGRAPH, SENTENCE, USUAL, Page, lay_out
from rr_indexer.names.partial import Judge
from rr_indexer.names.phases import FIRST_MATCH, HEADLINE, SECOND_MATCH, Phases, with_own_names
from rr_indexer.names.rulebook import Rulebook
from rr_indexer.names.spots import Spot, find_spots, may_be_a_name
from rr_indexer.names.transducer import Symbols, symbols
from rr_indexer.names.values.marking import mark_values
from rr_indexer.names.vocabulary import CAPITALISED, Vocabulary
from rr_indexer.text.stops import StopModel
from rr_indexer.text.tagged import TaggedText
from rr_indexer.text.tagset import TAGS
from rr_indexer.text.tokens import Indices
from rr_mappings.documents import ENTITY_TYPES, Document, Mention
from rr_mappings.errors import RrError
from rr_mappings.settings.names import NameSettings

_WORDS_KEPT = 150_000
_BETWEEN = "\n\n"
_NO_TEXT = TaggedText((), (), (), (), (), (), ())
_TAG_NAMES = np.array(TAGS, object)
_IS_PLURAL = np.isin(_TAG_NAMES, ("NNS", "NNPS"))
_IS_PROPER = np.isin(_TAG_NAMES, ("NNP", "NNPS"))
_GRAMMATICAL = (
    "DT", "IN", "CC", "TO", "PRP", "PRP$", "MD", "WDT", "WP", "WRB", "RB", "RBR", "UH", "CD", "EX",
    "VB", "VBZ", "VBP", "VBD",
)  # fmt: skip
_IS_GRAMMATICAL = np.isin(_TAG_NAMES, _GRAMMATICAL)


class DocumentTooLongError(RrError):
    """Past `names.max_characters`."""


class NameFinder:
    """It gets quicker as it meets more words, so keep one. Threads may share it, and take turns."""

    def __init__(self, settings: NameSettings) -> None:
        self._settings = settings
        self._rulebook = Rulebook(settings.files, with_name_rules=settings.use != "tagger")
        self._stops, self._vocabulary, self._network = StopModel(), Vocabulary(), Network()
        self._outside = outside_tagger(settings)
        self.judges: Mapping[str, Judge] = {
            phase: Judge(f"{phase} {settings.use}")
            for phase in (FIRST_MATCH, SECOND_MATCH, HEADLINE)
            if settings.use != "tagger"
        }
        self._turn = threading.Lock()

    def analyse(self, documents: Sequence[Document], *, misc: bool = False) -> list[Analysis]:
        """A document's result does not depend on the others, or on what was analysed before."""
        return [analysis for analysis, _ in self._analyse_all(documents, with_spots=False, misc=misc)]

    def spot(self, documents: Sequence[Document]) -> list[tuple[Analysis, list[Spot]]]:
        """Each analysis, with all that may be a name in it, for an archive to settle."""
        return self._analyse_all(documents, with_spots=True, misc=False)

    def analyse_given(
        self, document: Document, names: Sequence[Mention], title_names: Sequence[Mention]
    ) -> Analysis:
        """With these names and no others. Values are found wherever they leave room."""
        self.check_size(document)
        with self._turn:
            found = self._analyse(document, with_spots=False, misc=False, with_names=False)[0]
        return replace(
            found,
            mentions=_among(found.mentions, names),
            title_mentions=_among(found.title_mentions, title_names),
        )

    def mark_up(self, text: str) -> Markup:
        """All that was guessed and claimed in a text, which must have a visible character."""
        with self._turn:
            page = self._lay_out(text)
            return self._mark(page, self._score(page), body_start(page, 0), None)

    def _analyse_all(
        self, documents: Sequence[Document], with_spots: bool, misc: bool
    ) -> list[tuple[Analysis, list[Spot]]]:
        for document in documents:
            self.check_size(document)
        with self._turn:
            return [self._analyse(document, with_spots, misc) for document in documents]

    def check_size(self, document: Document) -> None:
        size, limit = len(document.title) + len(document.text), self._settings.max_characters
        if size > limit:
            raise DocumentTooLongError(
                f"Document {document.id} has {size:,} characters, and names.max_characters is {limit:,}."
            )

    def _analyse(
        self, document: Document, with_spots: bool, misc: bool, with_names: bool = True
    ) -> tuple[Analysis, list[Spot]]:
        text = document.title + _BETWEEN + document.text
        if text.isspace():
            return Analysis(document, _NO_TEXT, _NO_TEXT, (), ()), []
        page = self._lay_out(text)
        offset = len(document.title) + len(_BETWEEN)
        split = int(page.starts.searchsorted(offset))
        if with_names:
            markup = self._mark(page, self._score(page), body_start(page, split), _day(document))
        else:
            markup = self._with_values(page, self._network.score(page, False), _day(document))[0]
        tags = markup.scores.tags
        found = sorted(c for c in markup.found if c.kind != "MISC" or (misc and may_be_a_name(markup, c)))

        lemmas = self._vocabulary.lemmas(page.numbers, _IS_PLURAL[tags])
        title = _tagged(page, tags, lemmas, slice(0, split), 0) if split else _NO_TEXT
        body = _tagged(page, tags, lemmas, slice(split, len(tags)), offset)
        in_title = sum(mention.first < split for mention in found[:split])
        mentions = _mentions(found[in_title:], body, split), _mentions(found[:in_title], title, 0)
        own_rules, with_tagger = self._rulebook.own_rules, self._settings.use != "rules"
        spots = find_spots(markup, own_rules, with_tagger, offset) if with_spots else []
        return Analysis(document, body, title, *mentions), spots

    def _lay_out(self, text: str) -> Page:
        learners = self._network, self._rulebook.alphabet
        if len(self._vocabulary) > _WORDS_KEPT:
            self._vocabulary = Vocabulary()
            for learner in learners:
                learner.forget_words()
        page = lay_out(text, self._rulebook.tokeniser, self._vocabulary, self._stops, self._network.knows)
        for learner in learners:
            learner.learn_words(self._vocabulary)
        return page

    def _score(self, page: Page) -> Scores:
        scores = self._network.score(page, with_names=not self._outside)
        return outside_scores(self._outside, page, scores.tags) if self._outside else scores

    def _mark(self, page: Page, scores: Scores, body: int, today: date | None) -> Markup:
        markup, seen = self._with_values(page, scores, today)
        Phases(markup, seen, self._rulebook, self.judges, self._settings.use).run(body)
        return markup

    def _with_values(self, page: Page, scores: Scores, today: date | None) -> tuple[Markup, Symbols]:
        rulebook, use = self._rulebook, self._settings.use
        guesses = decode(page, scores) if use != "rules" else []
        name_like = _name_like(page, scores.tags)
        keys = self._vocabulary.folded.take(page.numbers).tolist()
        markup = Markup(page, keys, name_like, scores, rulebook.stop_names)
        guesses = without_stray_marks(markup, guesses)
        if use != "tagger":
            guesses = with_true_extents(markup, mended(markup, guesses), rulebook.organisations)
        guesses = without_stray_first_words(markup, guesses)
        markup.set_guesses(with_own_names(markup, guesses, rulebook) if rulebook.own_names.kinds else guesses)
        seen = symbols(page, scores.tags, name_like, rulebook.alphabet)
        mark_values(markup, seen, rulebook, today)
        return markup, seen


def _among(values: Sequence[Mention], names: Sequence[Mention]) -> tuple[Mention, ...]:
    starts, ends = [*(name.start for name in names), math.inf], [name.end for name in names]
    free = [
        value
        for value in values
        if value.type not in ENTITY_TYPES and starts[bisect_right(ends, value.start)] >= value.end
    ]
    return tuple(sorted([*free, *names], key=lambda mention: mention.start))


def _day(document: Document) -> date | None:
    try:
        return date.fromisoformat((document.date or "")[:10])
    except ValueError:
        return None


def _name_like(page: Page, tags: Indices) -> NDArray[np.bool_]:
    """A capital says so, where capitals mean anything; elsewhere the part of speech does."""
    capital = (page.cases >= CAPITALISED) & ~(_IS_GRAMMATICAL[tags] & (page.gaps >= SENTENCE))
    return np.where(page.styles == USUAL, capital, _IS_PROPER[tags])


def _tagged(page: Page, tags: Indices, lemmas: list[str], tokens: slice, offset: int) -> TaggedText:
    gaps = page.gaps[tokens]
    return TaggedText(
        page.words[tokens],
        (page.starts[tokens] - offset).tolist(),
        (page.ends[tokens] - offset).tolist(),
        _TAG_NAMES.take(tags[tokens]).tolist(),
        lemmas[tokens],
        (gaps >= SENTENCE).nonzero()[0].tolist(),
        (gaps == PARAGRAPH).nonzero()[0].tolist(),
    )


def _mentions(found: list[Any], text: TaggedText, skipped: int) -> tuple[Mention, ...]:
    starts, ends = text.starts, text.ends
    return tuple(
        [
            Mention(starts[first - skipped], ends[end - 1 - skipped], kind, None, phase, rule, value or None)
            for first, end, kind, phase, rule, value in found
        ]
    )
