from pathlib import Path

from tests.support.cli import run

FEED = Path(__file__).parents[2] / "feed"
MOST = [FEED / f"wikinews-{year}.jsonl" for year in range(2005, 2012)]
FEW_MORE = FEED / "wikinews-2014.jsonl"


def exports(folder, hash_seed):
    """The first ingest resolves everything, and the second only what has changed."""

    def command(*arguments):
        return run(*arguments, "--store", folder / hash_seed, PYTHONHASHSEED=hash_seed)

    command("ingest", *MOST)
    command("ingest", FEW_MORE)
    return command("export", "entities").lines(), command("export", "documents").lines()


def test_ids_are_the_same_in_every_run(tmp_path):
    entities, documents = exports(tmp_path, "1")
    other_entities, other_documents = exports(tmp_path, "2")
    assert len(entities) > 1000
    assert {one["id"]: one for one in entities} == {one["id"]: one for one in other_entities}
    assert documents == other_documents
