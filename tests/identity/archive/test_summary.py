import json
from dataclasses import replace

import pytest

from rr_indexer.identity.archive.summary import display_name, sightings_of, summarise
from rr_indexer.identity.models import resolve
from rr_indexer.queries.prominence import lookup_keys, rank_entities
from rr_mappings.entities import Entity, Variant
from tests.support.marking import document, documents

BLANK = Entity("e", "", "PERSON")


def entities(*marked):
    found = {}
    for annotated in resolve(documents(*marked)):
        for seen in sightings_of(annotated):
            found[seen.entity] = summarise(found.get(seen.entity, replace(BLANK, id=seen.entity)), [seen])
    return list(found.values())


def test_one_at_a_time_equals_all_at_once():
    stories = [
        document("[P James\n Baker] met us. [P Baker] left.", "a", "[P BAKER] MEETS", "1987-03-02"),
        document("[O James Baker] came.", "b", date="1987-01-05"),
        document("Treasury Secretary [P James Baker] spoke.", "c"),
    ]
    sightings = [seen for annotated in resolve(stories) for seen in sightings_of(annotated)]
    whole = summarise(BLANK, sightings)
    assert whole == summarise(summarise(BLANK, sightings[:1]), sightings[1:])
    assert (whole.name, whole.type, whole.documents) == ("James Baker", "PERSON", 3)
    assert whole.variants == (Variant("James Baker", 3), Variant("BAKER", 1), Variant("Baker", 1))
    assert (whole.first_seen, whole.last_seen) == ("1987-01-05", "1987-03-02")
    assert summarise(replace(BLANK, name="Jim", renamed=True), sightings).name == "Jim"


@pytest.mark.parametrize(
    ("text", "description"),
    [
        ("On Monday, Treasury Secretary [P James Baker] spoke.", "Treasury Secretary"),
        ("He met Secretary of State [P George Shultz] there.", "Secretary of State"),
        ("He met Chancellor of the Exchequer [P Nigel Lawson].", "Chancellor of the Exchequer"),
        ("But White House spokesman [P Marlin Fitzwater] said no.", "White House spokesman"),
        ("[P Ann Lee], chief economist at Acme, said so.", "chief economist at Acme"),
        ("[O Acme], a maker of anvils, said so.", "maker of anvils"),
        ("Yesterday Mr. [P Lee], however, said so.", ""),
    ],
)
def test_a_description_comes_from_the_text(text, description):
    assert entities(text)[0].description == description


def test_the_name_shown_is_a_full_one_as_written():
    found = entities("[O IMF] [O IMF] [O International Monetary Fund] [L U.S.] [L U.S.] [L United States]")
    assert [entity.name for entity in found] == ["International Monetary Fund", "United States"]
    assert entities("[L Löhningen]", "[L Loehningen]", "[L Löhningen]")[0].name == "Löhningen"


def test_a_profile_stays_small():
    words = [a + b + c for a in "bcdfghjklm" for b in "aeiou" for c in ("xa", "xo", "xu", "zi")]
    [entity] = entities(*(f"[P Angela Merkel] {word}a {word}b {word}c {word}d" for word in words))
    assert entity.documents == 200
    assert len(json.dumps(entity.profile)) < 2000


BUSHES = [*["[P George W. Bush] spoke. [P Bush] left."] * 5, *["[P Jeb Bush] ran. [P Bush] lost."] * 2]


def test_prominence_weighs_the_prior_and_the_writing():
    found = entities(*BUSHES, "[O International Monetary Fund]")
    ranked = rank_entities("bush", found)
    assert [one.entity.name for one in ranked] == ["George W. Bush", "Jeb Bush"]
    assert [one.score for one in ranked] == pytest.approx([5 / 7, 2 / 7])
    for query, name in [("jeb bush", "Jeb Bush"), ("george bush", "George W. Bush"), ("imf", found[2].name)]:
        [only] = rank_entities(query, found)
        assert only.entity.name == name
        assert set(lookup_keys(query)) & set(only.entity.keys)
        assert only.attested == (query == "jeb bush")


def test_a_period_replaces_the_prior():
    george, jeb = entities(*BUSHES)
    assert rank_entities("Bush", [george, jeb], {george.id: 1, jeb.id: 2})[0].entity == jeb


@pytest.mark.parametrize(
    ("writings", "shown"),
    [
        ({"Norvex Media, LLC": 90, "Norvex Media": 5}, "Norvex Media"),
        ({"SFPC": 90, "al-Qanal": 2}, "SFPC"),
        ({"SFPC": 90, "Standing Forum on Ports and Canals": 2}, "Standing Forum on Ports and Canals"),
    ],
)
def test_the_name_shown_for_an_organisation(writings, shown):
    assert display_name(tuple(Variant(*pair) for pair in writings.items()), "ORGANIZATION") == shown
