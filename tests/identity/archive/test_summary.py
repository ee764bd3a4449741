import json
from dataclasses import replace

import pytest

from rr_indexer.identity.archive.summary import display_name, sightings_of, summarise, without_descriptions
from rr_indexer.identity.models import resolve
from rr_indexer.queries.prominence import lookup_keys, rank_entities
from rr_mappings.entities import Entity, Sighting, Variant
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
        ("[O Acme] <ACM>, the Dutch brewer, said so.", "Dutch brewer"),
        ("Shares in Dutch brewer [O Acme] fell.", "Dutch brewer"),
        ("[O Acme], a think tank that studies anvils, said so.", "think tank"),
        ("But the Senate majority leader, [P Ann Lee], said no.", "Senate majority leader"),
        ("We met 2012 Republican nominee [P Ann Lee].", "2012 Republican nominee"),
        ("In 2012 President [P Ann Lee] won.", "President"),
        ("They give President [P Ann Lee] credit.", "President"),
        ("Former New Jersey Gov. [P Ann Lee] spoke.", "former New Jersey Governor"),
        ("[P Ann Lee], the company's chairman, left.", "chairman"),
        ("[P Ann Lee], 54, a lawyer in Leeds, left.", "lawyer in Leeds"),
        ("They met [P Lee]. Later [P Ann Lee], a lawyer, left.", "lawyer"),
        ("[L Hatra], a city in the north, fell.", "city in the north"),
        ("The [M Hatch Act], a federal law, applies.", "federal law"),
        ("He met [P Ann Lee], Deputy Director Tom Hale, and others.", ""),
        ("He met the party leader, [P Ann Lee], and two others.", ""),
        ("[O Acme], the lead bank, signed.", ""),
        ("They will host [P Ann Lee] today.", ""),
        ("He met the president. [P Ann Lee] did not.", ""),
        ("What would a President [P Ann Lee] do?", ""),
        ("He met future President [P Ann Lee] in 1990.", ""),
        ("For [P Ann Lee], the senator told a reporter, it is over.", ""),
        ("At [O Acme], the strike went on, and on.", ""),
        ("He sued [O Acme], the Norvik Foundation, and others.", ""),
        ("He told the company [O Acme] would bid.", ""),
        ("Yesterday Mr. [P Lee], however, said so.", ""),
    ],
)
def test_a_description_comes_from_the_text(text, description):
    assert entities(text)[0].description == description


def described(entity, description, year, times=1):
    seen = Sighting(
        "d", "e", "PERSON", (Variant("Ann Lee", 1),), f"{year}-01-01", {"description": description}
    )
    return summarise(entity, [seen] * times)


def test_a_new_title_can_displace_many_old_ones_a_story_at_a_time():
    entity = BLANK
    for n in range(30):
        entity = described(entity, f"aide{n}", 2001, times=2)
    for _ in range(4):
        entity = described(entity, "Mayor", 2009)
    assert entity.description == "Mayor"
    assert len(entity.profile["descriptions"]) < 20


def test_a_well_known_entity_is_not_described_by_one_story_or_as_part_of_itself():
    entity = summarise(
        BLANK, [Sighting("d", "e", "PERSON", (Variant("Ann Lee", 1),), "2001-01-01", {})] * 300
    )
    for description in ("Ohio weekly", "Iowa weekly", "Utah weekly"):
        entity = described(entity, description, 2001)
    assert not described(entity, "unit of Ann Lee", 2001, times=9).description


def test_a_description_from_format_1_lasts_until_its_stories_are_read_again():
    old = Entity("e", "Ann Lee", "PERSON", 9, (Variant("Ann Lee", 9),), "Sen.")
    old = replace(old, profile={"descriptions": {"Sen.": 2, "give Sen.": 1}})
    assert summarise(old, []).description == described(old, "Senator", 2001).description == "Sen."
    lost = [Sighting("d", "e", "PERSON", (), "2001-01-01", {"description": "Sen."})] * 2
    assert described(replace(old, profile=without_descriptions(old, lost)), "Senator", 2001).profile[
        "descriptions"
    ] == {"Senator": {"2001": 1}}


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
        ({"Greens": 90, "Green": 40, "Green Party": 4}, "Green Party"),
        ({"House": 90, "U.S. House": 9, "House of Delegates": 4}, "House of Delegates"),
        ({"Norvex": 90, "Norvex Petroleum Ltd": 12}, "Norvex Petroleum Ltd"),
        ({"SFP-CIO": 90, "SFP": 2}, "SFP-CIO"),
        ({"Norvex": 90, "Norvex News": 12}, "Norvex"),
        ({"NORVEXCO": 90, "Norvexco": 40}, "Norvexco"),
        ({"SFPC": 90, "al-Qanal": 2}, "SFPC"),
        ({"M-1": 90, "The M-1": 7}, "M-1"),
        ({"SFPC": 90, "Standing Forum on Ports and Canals": 2}, "Standing Forum on Ports and Canals"),
    ],
)
def test_the_name_shown_for_an_organisation(writings, shown):
    assert display_name(tuple(Variant(*pair) for pair in writings.items()), "ORGANIZATION") == shown


@pytest.mark.parametrize(
    ("writings", "shown"),
    [
        ({"Ortuna Velez": 20, "Marco Ortuna Velez": 2}, "Marco Ortuna Velez"),
        ({"Tarrow-Hale": 20, "Helen Tarrow-Hale": 2}, "Helen Tarrow-Hale"),
        ({"Ortuna Velez": 9, "Velez": 3, "Ellen Ortuna Velez": 2}, "Ellen Ortuna Velez"),
        ({"Tarrow": 900, "Kit Tarrow": 300, "Willard Kit Tarrow": 2, "Kit Tarrow-for": 1}, "Kit Tarrow"),
        ({"Han Tae": 9, "Han Tae-in": 2}, "Han Tae-in"),
        ({"Van Ostrand": 20, "Dirk van Ostrand": 1}, "Dirk van Ostrand"),
        ({"Helen Tarrow": 20, "Texan Helen Tarrow": 2}, "Helen Tarrow"),
        ({"Okon Barrada": 20, "Barrada": 9, "Texan Okon Barrada": 2}, "Okon Barrada"),
    ],
)
def test_the_name_shown_for_a_person(writings, shown):
    variants = tuple(Variant(*pair) for pair in writings.items())
    assert display_name(variants, "PERSON") == shown
