from rr_indexer.ingestion.refitting import refit_is_due
from rr_mappings.opening import open_store
from rr_mappings.settings import Settings
from tests.support.small_archive import STORIES, Archive


def test_a_store_past_the_stated_size_is_not_refitted_unasked(tmp_path):
    def settings(most):
        return Settings(store=str(tmp_path), ingest={"refit_changes": 1, "refit_max_documents": most})

    with open_store(settings(0), create=True) as store:
        Archive(store)
        assert refit_is_due(store, settings(len(STORIES)))
        assert not refit_is_due(store, settings(len(STORIES) - 1))
