"""A spaCy pipeline as a tagger."""

from collections.abc import Mapping, Sequence

import spacy

from rr_indexer.names.guesses import KINDS
from rr_indexer.names.outside.labels import mapped
from rr_indexer.names.outside.marks import Mark

_SURENESS = 0.95
"""spaCy gives no probabilities."""
_UNUSED = ("tagger", "morphologizer", "parser", "senter", "attribute_ruler", "lemmatizer")
_PASSAGES_A_BATCH = 16


class SpacyTagger:
    def __init__(self, name: str, labels: Mapping[str, str]) -> None:
        spacy.prefer_gpu()
        self.nlp = nlp = spacy.load(name)
        metas = {pipe: nlp.get_pipe_meta(pipe) for pipe in nlp.pipe_names}
        finders = [
            pipe for pipe, meta in metas.items() if "doc.ents" in meta.assigns or "ruler" in meta.factory
        ]
        finders = [pipe for pipe in finders if pipe not in _UNUSED]
        self.labels = mapped(
            name, (label for pipe in finders for label in nlp.pipe_labels.get(pipe, ())), labels
        )
        # A ruler's patterns may ask for tags and lemmas, but the learned recogniser does not.
        if [metas[pipe].factory for pipe in finders] == ["ner"]:
            nlp.select_pipes(disable=[pipe for pipe in _UNUSED if pipe in metas])

    def read(self, passages: Sequence[str]) -> list[list[Mark]]:
        texts = (passage.encode("utf-8", "replace").decode() for passage in passages)
        return [
            [
                Mark(span.start_char, span.end_char, True, _odds(label.kind))
                for span in parsed.ents
                if (label := self.labels.meanings.get(span.label_)) and label.kind is not None
            ]
            for parsed in self.nlp.pipe(texts, batch_size=_PASSAGES_A_BATCH)
        ]


def _odds(kind: int) -> tuple[float, ...]:
    return tuple(_SURENESS * (number == kind) for number in range(len(KINDS)))
