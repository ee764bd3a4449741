"""The hard cases of Mikheev, Grover and Moens, with and without the tagger."""

import pytest


def test_one_string_is_a_company_in_one_story_and_a_person_in_another(either):
    firm = "Shares of Walter Denning fell. Walter Denning Ltd has closed a plant. Walter Denning lost money."
    man = "Mr. Walter Denning fell on the ice. Friends said that Walter Denning was resting."
    assert either.types(firm)["Walter Denning"] == "ORGANIZATION"
    assert either.types(man)["Walter Denning"] == "PERSON"


def test_a_name_may_contain_and(either):
    text = "It was good news for Baltic Shipping and Trading Corp, which needs the money."
    assert either.types(text) == {"Baltic Shipping and Trading Corp": "ORGANIZATION"}


def test_and_parts_two_names_if_one_stands_alone_elsewhere(either):
    text = "Shares of Norvex rose. The deal between Norvex and Kelbright Inc was signed."
    assert either.types(text) == {"Norvex": "ORGANIZATION", "Kelbright Inc": "ORGANIZATION"}


def test_a_common_first_word_is_not_part_of_the_name(either, rules):
    text = "Troubled Kelbright Holdings Ltd denied the charge."
    assert rules.types(text) == {"Kelbright Holdings Ltd": "ORGANIZATION"}
    found = either.types(text + " A court had fined Kelbright Holdings Ltd.")
    assert found == {"Kelbright Holdings Ltd": "ORGANIZATION", "Kelbright Holdings Ltd.": "ORGANIZATION"}


def test_a_common_first_word_is_part_of_the_name_if_it_is_so_elsewhere(either):
    text = "Frozen Harvest Foods Ltd denied the charge. A court had fined Frozen Harvest Foods Ltd twice."
    assert either.types(text) == {"Frozen Harvest Foods Ltd": "ORGANIZATION"}


@pytest.mark.parametrize("as_title", [True, False])
def test_a_headline_in_capitals_is_matched_against_the_body(either, as_title):
    headline = "TARVELL ROCKET FAILS OVER BRAZIL"
    body = "A rocket owned by Mr. Owen Tarvell failed over Brazil. Tarvell blamed the weather."
    if as_title:
        mentions = either.analyse(body, title=headline).title_mentions
    else:
        mentions = either.analyse(f"{headline}\n\n{body}").mentions[:2]
    assert [(headline[m.start : m.end], m.type, m.phase) for m in mentions] == [
        ("TARVELL", "PERSON", "headline"),
        ("BRAZIL", "LOCATION", "headline"),
    ]


def test_what_the_story_settles_overrides_the_list_of_places(either):
    text = "Dr. Alice Houston spoke first. Later Houston said she would resign."
    houston = either.found(text)["Houston"]
    assert (houston.type, houston.phase, houston.rule) == ("PERSON", "partial-1", "part of a name")
    assert either.types("The plane landed in Houston.") == {"Houston": "LOCATION"}


def test_the_second_partial_match_uses_the_relaxed_phase(rules):
    found = rules.found("The prize went to James Orlek. The jury liked Orlek best.")
    assert (found["James Orlek"].phase, found["Orlek"].phase) == ("relaxed", "partial-2")


@pytest.mark.parametrize(
    ("text", "name", "kind", "rule"),
    [
        ("They met Mrs. Quillan there.", "Quillan", "PERSON", "title"),
        ("They met Ysolde Brannik, a senior analyst.", "Ysolde Brannik", "PERSON", "profession"),
        ("They met his nephew Tovin Garsk there.", "Tovin Garsk", "PERSON", "relative"),
        ("They met Tovin Garsk, 41, at home.", "Tovin Garsk", "PERSON", "age"),
        ("It came from Garsk himself.", "Garsk", "PERSON", "himself"),
        ("He sold his shares of Norvex.", "Norvex", "ORGANIZATION", "shares of"),
        ("He met Norvex's chairman.", "Norvex", "ORGANIZATION", "officer"),
        ("It rained in the Velmora area.", "Velmora", "LOCATION", "area"),
    ],
)
def test_sure_fire_rules(rules, text, name, kind, rule):
    mention = rules.found(text)[name]
    assert (mention.type, mention.phase, mention.rule) == (kind, "sure-fire", rule)


def test_a_possessive_is_kept_only_where_it_is_part_of_the_name(both):
    types = both.types("The rating agency Moody's said that Toyota's debt was safe.")
    assert types == {"Moody's": "ORGANIZATION", "Toyota": "ORGANIZATION"}


def test_the_name_of_a_thing_is_not_a_place(either):
    assert "Columbia" not in either.types("The space shuttle Columbia landed safely.")


def test_a_one_word_title_before_a_story_with_and(rules):
    assert len(rules.analyse("Cats and dogs fell from the sky.", title="France").title_mentions) == 1


def test_an_acronym_in_brackets_settles_the_edges_of_a_name(both):
    text = "Envoys at the Standing Forum on Ports and Canals (SFPC) met. The SFPC said that it would vote."
    assert set(both.types(text)) == {"Standing Forum on Ports and Canals", "SFPC"}


def test_brackets_define_no_organisation_if_the_acronym_is_not_one(both):
    assert both.types("The Gross Domestic Product (GDP) rose, and GDP per head fell.") == {}


def test_a_party_tag_leaves_only_its_state(both):
    text = "It was blocked by Sen. Alvin Okonedo, R-Ky., and Rep. Nora R Quill (D-Calif.), who left."
    assert both.types(text) == {
        "Alvin Okonedo": "PERSON",
        "Ky.": "LOCATION",
        "Nora R Quill": "PERSON",
        "Calif.": "LOCATION",
    }


def test_a_title_is_never_a_name(either):
    text = "Both Mr. Kochel and Mr. Okonedo spoke. Later Mr. Kochel left, said Sen. John Quill, R-Ariz."
    people = {name for name, kind in either.types(text).items() if kind == "PERSON"}
    assert people == {"Kochel", "Okonedo", "John Quill"}


def test_page_furniture_has_no_names(both):
    text = (
        "Prices rose on Monday.\n\nStory Continued Below\n\nThey fell later. Hide Caption 1 of 5\n\n"
        "Sign up for Daily Newsletters, and agree to our Privacy Policy\n\n"
        "Copyright 2019 Norvex Media, LLC. Click here for permission."
    )
    names = {name for name, kind in both.types(text).items() if kind != "DATE"}
    assert names == {"Norvex Media, LLC"}


def test_the_adjective_of_a_place_is_not_a_place(both):
    text = "The South Korean firm has a Middle Eastern partner in Jordan."
    assert both.types(text) == {"Jordan": "LOCATION"}
