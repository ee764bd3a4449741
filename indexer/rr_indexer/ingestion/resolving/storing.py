"""Stores tagged documents to wait for the next round, and removes others."""

from collections.abc import Sequence

from rr_indexer.curation.constraints import Constraints
from rr_indexer.curation.correction_log import read_log
from rr_indexer.identity.archive.stored import StoredWritings
from rr_indexer.ingestion.resolving.agenda import note_losses
from rr_indexer.ingestion.resolving.labelling import labelled
from rr_indexer.ingestion.resolving.rounds import stored_chooser
from rr_indexer.writing.writer import Writer
from rr_mappings.documents import Annotated
from rr_mappings.settings import Settings
from rr_mappings.store import Table


def store_waiting(
    writer: Writer, tagged: Sequence[Annotated], removed: Sequence[str], settings: Settings
) -> dict[str, str]:
    """Returns why the engine refused any documents, by id."""
    store, by_id = writer.store, {each.document.id: each for each in tagged}
    with writer.lease():
        stored = store.get(Table.DOCUMENTS, [*by_id, *removed], ["writings"])
        note_losses(writer, [key for row in stored.values() for key in row.get("writings", ())])
        # A new version takes the entities known so far, so that one which only it names does not lapse.
        if updated := [each for id, each in by_id.items() if id in stored]:
            chooser, constraints = stored_chooser(store, settings), Constraints(read_log(store))
            known = labelled(store, updated, StoredWritings(store), chooser, constraints)
            by_id |= {each.document.id: each for each in known}
        return writer.commit(list(by_id.values()), removed)
