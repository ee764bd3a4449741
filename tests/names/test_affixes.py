import pytest
import yaml

from rr_indexer.identity.parsing import organisations, people
from rr_indexer.names.affixes import GRAMMAR_LISTS, TITLES
from rr_indexer.names.lists import DATA


def test_each_title_stands_once():
    grades = yaml.safe_load((DATA / "titles.yaml").read_bytes()).values()
    assert sorted(title for grade in grades for titles in grade.values() for title in titles) == sorted(
        TITLES
    )


@pytest.mark.parametrize("name", ["title", "office"])
def test_identity_knows_every_title_that_the_rules_know(name):
    for title in GRAMMAR_LISTS[name]:
        assert people.parse(f"{title.title()} Anna Quill").key == "annaquill"


def test_identity_knows_every_legal_form_that_the_rules_know():
    for form in GRAMMAR_LISTS["designator"]:
        assert organisations.parse(f"Quill {form.upper()}").words == ("quill",)


def test_a_grammar_adds_to_the_titles_and_keeps_its_other_lists_to_itself(with_own):
    reader = with_own(
        "lists: {title: [Tunku], rank: [berth]}\n"
        "rules: [{name: berth, type: LOCATION, match: '@rank [ /\\d+/ ]'}]",
        use="rules",
    )
    found = reader.types("They met Tunku Zorbin and Mrs. Quillan at berth 12, with king 14 aboard.")
    assert found == {"Zorbin": "PERSON", "Quillan": "PERSON", "12": "LOCATION"}
