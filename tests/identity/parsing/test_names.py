import pytest
from hypothesis import given
from hypothesis import strategies as st

from rr_indexer.identity.parsing import people
from rr_indexer.identity.parsing.appearance import changes, parse, relation, shortens
from rr_indexer.identity.parsing.name import Change
from rr_mappings.documents import NAME_TYPES
from tests.support.marking import resolved


@pytest.mark.parametrize(
    ("text", "words", "title", "particle", "suffix", "gender"),
    [
        ("Prof. Andrew J. Smith Jr.", "andrew j smith", "prof", "", "jr", "m"),
        ("Mrs Thatcher", "thatcher", "mrs", "", "", "f"),
        ("Beethoven, Ludwig van", "ludwig beethoven", "", "van", "", ""),
        ("King, Martin Luther, Jr.", "martin luther king", "", "", "jr", "m"),
        ("George H.W. Bush", "george h w bush", "", "", "", "m"),
        ("Sergeant de Mesnil", "mesnil", "sergeant", "de", "", ""),
        ("Van Jones", "van jones", "", "", "", ""),
        ("Ben Bernanke", "ben bernanke", "", "", "", ""),
        ('James "Whitey" Bulger', "james bulger", "", "", "", "m"),
        ("Major Garrett", "major garrett", "", "", "", "m"),
    ],
)
def test_a_person_has_attributes(text, words, title, particle, suffix, gender):
    name = parse(text, "PERSON")
    assert (" ".join(name.words), name.title, name.particle, name.suffix, name.gender) == (
        (words, title, particle, suffix, gender)
    )


def test_each_attribute_changes_in_its_own_way():
    found = changes(parse("Prof. Andy Jones", "PERSON"), parse("Professor Andrew B. Jones", "PERSON"))
    assert dict(zip(people.ATTRIBUTES, found, strict=True)) == {
        "title": Change.TYPICAL,
        "first": Change.TYPICAL,
        "middle": Change.MISSING,
        "last": Change.COPY,
        "suffix": Change.COPY,
        "gender": Change.COPY,
    }


@pytest.mark.parametrize(
    ("kind", "one", "other"),
    [
        ("P", "William Gladstone", "Bill Gladstone"),
        ("P", "J. K. Rowling", "Joanne Rowling"),
        ("P", "Beethoven, Ludwig van", "Ludwig van Beethoven"),
        ("P", "Vincent van Gogh", "Van Gogh"),
        ("P", "Xi Jinping", "Jinping Xi"),
        ("P", "Ban Ki-moon", "BAN KI MOON"),
        ("P", "Muammar Gaddafi", "Moammar Qadhafi"),
        ("P", "Gerhard Schröder", "Gerhard Schroeder"),
        ("P", "Enrique Peña Nieto", "Pena Nieto"),
        ("P", "Hillary Rodham Clinton", "Hillary Clinton"),
        ("O", "International Monetary Fund", "I.M.F."),
        ("O", "Organisation of the Petroleum Exporting Countries", "Opec"),
        ("O", "Texaco Inc.", "TEXACO"),
        ("O", "Procter & Gamble Co", "Procter and Gamble"),
        ("O", "Department of Justice", "Justice Department"),
        ("O", "U.S. Department of Agriculture", "USDA"),
        ("O", "Wal-Mart", "Walmart"),
        ("O", "Democratic Party", "Democrats"),
        ("L", "U.S.", "United States of America"),
        ("L", "Calif.", "California"),
        ("L", "Mt. Kenya", "Mount Kenya"),
        ("L", "Saint Petersburg", "St Petersburg"),
        ("L", "Löhningen", "Loehningen"),
        ("L", "Löhningen", "Lohningen"),
    ],
)
def test_two_writings_are_one_entity_in_either_order(kind, one, other):
    assert resolved(f"[{kind} {one}]", f"[{kind} {other}]") == "a a"
    assert resolved(f"[{kind} {other}]", f"[{kind} {one}]") == "a a"


@pytest.mark.parametrize(
    ("kind", "one", "other"),
    [
        ("P", "Ron Paul", "Rand Paul"),
        ("P", "George W. Bush", "George H. W. Bush"),
        ("P", "Kim Jong Un", "Kim Jong Il"),
        ("P", "Daniel Ortega", "Daniela Ortega"),
        ("P", "Van Jones", "Tom Jones"),
        ("P", "Gordon Brown", "Gordon Braun"),
        ("P", "Ken Griffey Jr.", "Ken Griffey Sr."),
        ("O", "University of Washington", "Washington University"),
        ("O", "Senate", "Senate Finance Committee"),
        ("O", "Bank of England", "Bank of Japan"),
        ("O", "European Commission", "European Community"),
        ("L", "Virginia", "West Virginia"),
        ("L", "Austria", "Australia"),
        ("L", "Kansas", "Kansas City"),
        ("L", "Paris, Texas", "Paris, France"),
        ("L", "北京", "🏔"),
    ],
)
def test_two_writings_are_two_entities(kind, one, other):
    assert resolved(f"[{kind} {one}]", f"[{kind} {other}]") == "a b"


PARTS = "van de al ben Jr. Mr the of & Inc , U.S. A. state city river Party Department"
names = st.text(min_size=1).filter(str.strip) | st.lists(st.sampled_from(PARTS.split()), min_size=1).map(
    " ".join
)


@given(names, names, st.sampled_from(NAME_TYPES), st.sampled_from(NAME_TYPES))
def test_any_text_is_a_name_that_matches_itself(text, other_text, kind, other_kind):
    name, other = parse(text, kind), parse(other_text, other_kind)
    assert all(name.words)
    assert relation(name, name) == ()
    assert shortens(name, other) in (True, False)
    assert resolved(*[f"[{kind[0]} {text.replace(']', '!')}]"] * 2) in ("a a", "a b")
