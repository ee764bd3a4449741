"""Finds the names and values in documents."""

from collections.abc import Sequence
from typing import cast

from rr_indexer.names.analysis import Analysis
from rr_indexer.names.guesses import decode
from rr_indexer.names.lists import shipped_lists
from rr_indexer.names.network import Network
from rr_indexer.names.page import PARAGRAPH, lay_out
from rr_indexer.names.vocabulary import Vocabulary
from rr_indexer.text.lemmas import singular
from rr_indexer.text.stops import StopModel
from rr_indexer.text.tagged import TaggedText
from rr_indexer.text.tagset import TAGS
from rr_indexer.text.tokens import Tokeniser
from rr_mappings.documents import Document, Mention, MentionType
from rr_mappings.settings.names import NameSettings


class NameFinder:
    def __init__(self, settings: NameSettings) -> None:
        self._tokeniser, self._stops = Tokeniser(), StopModel()
        self._vocabulary, self._network = Vocabulary(), Network()
        self._common = frozenset(shipped_lists()["common-word"])

    def analyse(self, documents: Sequence[Document]) -> list[Analysis]:
        analyses = []
        for document in documents:
            (text, mentions), (title, title_mentions) = self._read(document.text), self._read(document.title)
            analyses.append(Analysis(document, text, title, mentions, title_mentions))
        return analyses

    def _read(self, text: str) -> tuple[TaggedText, tuple[Mention, ...]]:
        if not text.strip():
            return TaggedText([], [], [], [], [], [], []), ()
        page = lay_out(text, self._tokeniser, self._vocabulary, self._stops)
        self._network.learn_words(self._vocabulary)
        scores = self._network.score(page)
        starts, ends = page.starts.tolist(), page.ends.tolist()
        tags = [TAGS[tag] for tag in scores.tags.tolist()]
        lemmas = [
            singular(word.lower(), self._common) if tag in ("NNS", "NNPS") else word.lower()
            for word, tag in zip(page.words, tags, strict=True)
        ]
        paragraphs = (page.gaps == PARAGRAPH).nonzero()[0].tolist()
        return TaggedText(page.words, starts, ends, tags, lemmas, page.sentences.tolist(), paragraphs), tuple(
            Mention(
                starts[g.first], ends[g.end - 1], cast(MentionType, g.kind), phase="relaxed", rule="tagger"
            )
            for g in decode(page, scores)
            if g.kind != "MISC"
        )
