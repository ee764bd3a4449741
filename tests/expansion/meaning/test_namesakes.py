"""`who` and a search rank the bearers of a name alike."""

import pytest

from rr_expansion import Rewriter, open_store
from rr_indexer.queries.who import who
from rr_mappings.entities import Entity, Variant
from rr_mappings.rows import entity_row
from rr_mappings.store import Table


def person(id, name, documents, variants):
    return Entity(
        id, name, "PERSON", documents, tuple(Variant(*each) for each in variants.items()), keys=KEYS
    )


KEYS = ("baker *",)
SLIPS = {f"Jim Baker{letter}": 2 for letter in "abcdefghijklmnopqrstuvwxyz"}
BAKERS = [
    person("james", "James Baker", 40, {"Baker": 90, "James Baker": 40, "BAKER": 3, **SLIPS, "H. Baker": 1}),
    person("howard", "Howard Baker", 20, {"Howard Baker": 20, "Baker": 5, "H. Baker": 2}),
    person("renamed", "Baker", 3, {"Chet Baker": 4}),
    person("twin-b", "Ann Baker", 2, {"Ann Baker": 2, "Baker": 2}),
    person("twin-a", "Ann Baker", 2, {"Ann Baker": 2, "Baker": 2}),
    person("never-short", "Josephine Baker", 30, {"Josephine Baker": 30}),
]


@pytest.fixture(scope="module", params=["embedded", "opensearch"])
def bakers(request, new_settings):
    with new_settings(request.param) as settings, open_store(settings, create=True) as store:
        store.put(Table.ENTITIES, map(entity_row, BAKERS), 1)
        store.refresh()
        yield store


@pytest.mark.parametrize("reading", [Rewriter.of, Rewriter.in_memory])
@pytest.mark.parametrize("name", ["Baker", "baker", "ann baker", "H. Baker", "Chet Baker"])
def test_who_and_a_search_give_the_same_shares(bakers, reading, name):
    [concept] = reading(bakers).expand(name).expansion.concepts
    asked = [each for each in who(bakers, name) if each.score]
    assert [each.id for each in concept.candidates] == [each.entity.id for each in asked] != []
    assert [each.share for each in concept.candidates] == pytest.approx([each.score for each in asked])


def test_bearers_share_the_probability_and_those_that_the_name_only_fits_follow(bakers):
    weights = {"james": 40 * 93 / 186, "howard": 20 * 5 / 27, "twin-a": 1, "twin-b": 1, "renamed": 3 / 4}
    expected = {id: weight / sum(weights.values()) for id, weight in weights.items()} | {"never-short": 0}
    ranked = who(bakers, "Baker")
    assert [each.entity.id for each in ranked] == list(expected)
    assert [each.score for each in ranked] == pytest.approx(list(expected.values()))
