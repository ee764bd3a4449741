from rr_indexer.queries.who import seen_with, who
from rr_mappings.lookup import current_entity
from rr_mappings.query import Dated
from tests.support.marking import document
from tests.support.small_archive import AS_INGESTED


def test_ids_survive_more_documents_and_a_refit(archive):
    twain = archive.id("Twain")
    archive.add(document("[P Twain] lectured.", "g"))
    assert archive.entities_in("g") == [twain]
    before = archive.contents()
    archive.refit()
    assert archive.contents() == before


def test_a_refit_merges_what_came_apart_and_redirects_the_id(archive):
    archive.add(
        document("[O DFB]", "g"), document("[O DFB]", "h"), document("[O German Football Association]", "i")
    )
    old = {archive.id("DFB"), *archive.entities_in("i")}
    assert len(old) == 2
    archive.add(document("The [O German Football Association] ([O DFB]) met.", "j"))
    assert archive.pattern() == AS_INGESTED + " g g g gg"
    [now] = {current_entity(archive.store, id).id for id in old}
    assert now in old


def test_who_narrows_by_type_and_period(archive):
    def names(*arguments, **limits):
        return [one.entity.name for one in who(archive.store, *arguments, **limits)]

    assert names("lindqvist") == ["Olaf Lindqvist", "Greta Lindqvist"]
    assert names("lindqvist", period=Dated(since="2016-01-01")) == ["Greta Lindqvist"]
    assert names("lindqvist", "LOCATION") == names("?") == names("") == []
    assert names(archive.id("Twain")) == ["Mark Twain"]
    assert [(other.name, n) for other, n in seen_with(archive.store, archive.id("Twain"))] == [("Harper", 2)]
