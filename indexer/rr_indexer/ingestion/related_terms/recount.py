"""Feeds a store's documents to the lexicon stage."""

import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial

from threadpoolctl import threadpool_limits

from rr_indexer.ingestion.running.workers import IN_PROCESS, dask_workers
from rr_indexer.lexicon.build import build_lexicon
from rr_indexer.lexicon.corpus import Article, open_corpus
from rr_indexer.lexicon.counting import needs_parse
from rr_mappings.associations import Entry
from rr_mappings.lookup import entities_by_id
from rr_mappings.rows import annotated_from
from rr_mappings.settings.lexicon import LexiconSettings
from rr_mappings.store import Store, Table

_FIELDS = ("units", "mentions", "title_mentions", "date", "source")


def learn(
    store: Store, documents: int, settings: LexiconSettings, scheduler: str | None
) -> tuple[list[Entry], int]:
    """The entries, and how many articles were copies of others."""
    articles = stored_articles(store, settings.max_articles / max(documents, 1))
    parsed = needs_parse(settings.unit) or needs_parse(settings.second_unit)
    # More threads save little time here, and spend much more of it waiting for each other.
    with (
        threadpool_limits(1),
        open_corpus(articles, min(documents, settings.max_articles), parsed) as corpus,
        dask_workers(scheduler) if scheduler else nullcontext(IN_PROCESS) as workers,
    ):
        describe = partial(entities_by_id, store, profiles=False)
        return build_lexicon(corpus, settings, describe, workers.map), corpus.copies


def stored_articles(store: Store, share: float = 1.0) -> Iterator[Article]:
    """That share of the documents, chosen by id so that the sample lasts from one build to the next."""
    for row in store.scan(Table.DOCUMENTS, _FIELDS):
        if zlib.crc32(row["id"].encode(errors="replace")) < share * 2**32:
            annotated = annotated_from(row)
            entities = {mention.start: mention.entity for mention in annotated.mentions if mention.entity}
            entities |= {
                -1 - mention.start: mention.entity for mention in annotated.title_mentions if mention.entity
            }
            yield Article(
                annotated.units, entities, (annotated.document.date or "")[:10], annotated.document.source
            )
