import pytest

from rr_expansion.archive.knowledge import known_from
from rr_indexer.queries.variants import tidied
from rr_mappings.entities import Entity, Variant


def entity(kind, name, short, rare):
    return Entity("e", name, kind, 50, (Variant(short, 90), Variant(name, 60), Variant(rare, 1)))


def person(rare):
    return entity("PERSON", "Helen Tarrow", "Tarrow", rare)


def body(rare):
    return entity("ORGANIZATION", "Harbour Department", "HD", rare)


@pytest.mark.parametrize(
    "spoiled",
    [
        *map(person, ["Helen TarrowHouse", "HelenTarrow", "Assails Helen Tarrow", "Helen Tarrow Mary"]),
        *map(person, ["The Tarrow", "Tarrow Inc.", "Tarrow’s AG", "Helen] Tarrow", "Helen T", "Tarrow!"]),
        *map(body, ["Department", "Harbour) Department", "• HD", "The HD", "Harbour and Department"]),
        *map(body, ["Harbour DepartmentOfficials", "HD) Ltd"]),
    ],
    ids=lambda each: each.variants[-1].text,
)
def test_an_accident_is_counted_as_what_it_spoils(spoiled):
    sound = {variant.text for variant in spoiled.variants[:2]}
    assert {variant.text for variant in tidied(spoiled).variants} == sound
    assert tidied(spoiled).mentions == spoiled.mentions
    assert {writing.text for writing in known_from(spoiled).writings} == sound


@pytest.mark.parametrize(
    "sound",
    [
        *map(person, ["Helen M. Tarrow", "Helen Tarrow Jr.", "Tarrow, Helen", "Helen", "Nell Tarrow"]),
        *map(person, ["M. Helen Tarrow", "Helen Tarow", "TARROW", 'Helen "Nell" Tarrow', "Ines Barrada"]),
        *map(body, ["Department of Harbours", "U.S. Harbour Department", "Harbour", "H.D.", "!!!"]),
    ],
    ids=lambda each: each.variants[-1].text,
)
def test_a_real_writing_or_a_wrong_merge_stays(sound):
    assert tidied(sound) == sound


def test_a_seldom_named_person_keeps_a_second_surname():
    rare = Entity(
        "e", "Marco Ortuna", "PERSON", 2, (Variant("Marco Ortuna", 2), Variant("Marco Ortuna Velez", 1))
    )
    assert tidied(rare) == rare
