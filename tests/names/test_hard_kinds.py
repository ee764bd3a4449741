"""Kinds of name that taggers often get wrong. Each has several names, so that no one name passes it."""

import re

import pytest

from rr_indexer.names.edges import without_stray_marks
from rr_indexer.names.extents import with_true_extents
from rr_indexer.names.guesses import Guess
from rr_mappings.documents import Document

PERSON, FIRM, PLACE = "PERSON", "ORGANIZATION", "LOCATION"


def names(reader, text):
    return {name: kind for name, kind in reader.types(text).items() if kind in (PERSON, FIRM, PLACE)}


@pytest.mark.parametrize("name", ["Xi Jinping", "Li Keqiang", "Hu Jintao", "Wu Lanfen"])
def test_a_short_name_opens_a_sentence(both, name):
    short = name.split()[0]
    assert names(both, f"{name} arrived in Moscow on Monday.") == {name: PERSON, "Moscow": PLACE}
    text = f"{name} met farmers on Monday. {short} said the harvest was good."
    assert names(both, text) == {name: PERSON, short: PERSON}


@pytest.mark.parametrize(
    ("firm", "rest"),
    [
        ("McDonald's", "said sales rose."),
        ("Moody's", "cut its rating on the bonds."),
        ("Sainsbury's", "will close 15 stores."),
        ("Macy's", "said it will close stores."),
        ("Standard & Poor's", "cut the rating."),
        ("Harlowe’s", "said it had sold its shops."),
    ],
)
def test_a_firms_name_ends_in_a_possessive(both, firm, rest):
    assert names(both, f"{firm} {rest}") == {firm: FIRM}


@pytest.mark.parametrize("rest", ["failed bid cost her votes.", "will was read out.", "said to be angry."])
def test_a_persons_possessive_is_no_part_of_the_name(both, rest):
    assert names(both, f"Maria Okafor's {rest}") == {"Maria Okafor": PERSON}


@pytest.mark.parametrize("firm", ["AT&T", "Marks & Spencer", "H&M", "Dunmore & Pell"])
@pytest.mark.parametrize(
    "text", ["{} raised prices on Monday.", "{} said it would buy the firm.", "Shares in {} fell."]
)
def test_an_ampersand_is_inside_a_firms_name(both, firm, text):
    assert names(both, text.format(firm)) == {firm: FIRM}


@pytest.mark.parametrize("name", ["Johanna van der\nWesthuizen", "Carlos da\nSilva", "Johanna\nOkafor"])
def test_a_name_runs_over_a_line_break(both, name):
    assert names(both, f"The estate of {name} was wound up.") == {name: PERSON}


def test_a_line_of_its_own_is_not_joined_to_the_next(both):
    assert list(names(both, "By Maria Thomas\nOkafor Steel Ltd said it had won.")) == [
        "Maria Thomas",
        "Okafor Steel Ltd",
    ]


@pytest.mark.parametrize(
    "name",
    ["Nurul Aina binti Ismail", "Ravi Kumar s/o Subramaniam Pillai", "Meena d/o Raman", "Hamad bin Jassim"],
)
def test_a_patronymic_is_one_name(both, name):
    assert names(both, f"Police charged {name} on Monday.") == {name: PERSON}


@pytest.mark.parametrize(
    ("written", "day"), [("17-05-2020", "2020-05-17"), ("5-17-2020", "2020-05-17"), ("03-04-2020", None)]
)
def test_a_date_with_dashes(both, written, day):
    found = both.found(f"The vote was held on {written} in the town hall.")
    assert {text: (m.type, m.value) for text, m in found.items()} == {written: ("DATE", {"date": day})}


@pytest.mark.parametrize("firm", ["Kellerman", "Zentrix", "Dell", "Tata"])
@pytest.mark.parametrize(
    "text",
    [
        "{} announced a new phone and raised its forecast.",
        "{} said it would cut 300 jobs.",
        "The owner of {} wants to sell the chain.",
    ],
)
def test_a_firm_does_what_people_do(both, firm, text):
    assert names(both, text.format(firm)) == {firm: FIRM}


@pytest.mark.parametrize("dash", "-–—")
@pytest.mark.parametrize("people", [("Joe Biden", "Vladimir Putin"), ("Maria Okafor", "Tomas Lindqvist")])
def test_a_dash_joins_two_people(both, people, dash):
    surnames = [name.split()[1] for name in people]
    text = f"{people[0]} met {people[1]} on Monday. The {dash.join(surnames)} talks lasted an hour."
    assert names(both, text) == dict.fromkeys([*people, *surnames], PERSON)


@pytest.mark.parametrize("pair", ["Biden-Putin", "Trump–Kim", "Okafor-Lindqvist"])
def test_a_meeting_is_of_two_people_who_are_named_nowhere_else(both, pair):
    assert names(both, f"The {pair} summit ended early.") == dict.fromkeys(re.split("[-–]", pair), PERSON)
    assert PERSON not in names(both, "The India-Pakistan summit ended early.").values()


def test_a_double_surname_stays_whole(both):
    text = "Anna Zeta-Jones met Tom Jones on Monday. Zeta-Jones said she was glad."
    assert names(both, text) == dict.fromkeys(["Anna Zeta-Jones", "Tom Jones", "Zeta-Jones"], PERSON)


@pytest.mark.parametrize("firm", ["J.P. Morgan", "H.J. Heinz", "A.G. Barr", "R. T. Vanderhoek"])
def test_initials_open_a_firms_name(both, firm):
    assert names(both, f"{firm} said its profit fell.") == {firm: FIRM}
    assert names(both, f"Shares of {firm} Co rose.") == {f"{firm} Co": FIRM}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It was signed by Angela MerkelThe chancellor was glad.", {"Angela Merkel": PERSON}),
        ("The talks were held in BerlinOfficials said little.", {"Berlin": PLACE}),
        ("Posted by Maria LopezShare this story", {"Maria Lopez": PERSON}),
        ("By John SmithMarch 3, 2020", {"John Smith": PERSON}),
        ("He had worked for UNICEFThe post is vacant.", {"UNICEF": FIRM}),
        ("The story was written byMaria Lopez last week.", {"Maria Lopez": PERSON}),
    ],
)
def test_a_name_is_glued_to_the_next_word(both, text, expected):
    assert names(both, text) == expected


@pytest.mark.parametrize(
    "word", ["LinkedIn", "McDonald", "BlackRock", "PetroChina", "eBay", "FernCloud", "DeShawn"]
)
def test_a_word_with_a_hump_is_one_token(both, word):
    assert word in both.analyse(f"They wrote to {word} last week.").text.words


def test_text_in_capitals(both):
    text = "PRESIDENT WILLIAM RUTO TOLD THE WORLD BANK IN NAIROBI THAT TOYOTA WOULD OPEN A PLANT IN KENYA."
    assert names(both, text) == {
        "WILLIAM RUTO": PERSON,
        "WORLD BANK": FIRM,
        "NAIROBI": PLACE,
        "TOYOTA": FIRM,
        "KENYA": PLACE,
    }


@pytest.mark.parametrize(
    ("thing", "text"),
    [
        ("Forrest Gump", 'He starred in the film "{}" that year.'),
        ("Galaxy S9", "Sales of the {} phone fell."),
        ("Sherman Act", "The merger broke the {}, the judge said."),
        ("Hurricane Maria", "{} destroyed the harvest."),
        ("Islam", "She converted to {} and left."),
        ("God", "They thanked {} for the rain."),
        ("Nigerian", "The {} team won."),
    ],
)
def test_works_products_laws_events_and_nationalities_have_their_own_type(both, thing, text):
    text = text.format(thing)
    (analysis,) = both.finder.analyse([Document("story", text)], misc=True)
    assert [(text[m.start : m.end], m.type) for m in analysis.mentions] == [(thing, "MISC")]
    assert not names(both, text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("🔴 Siemens opened a plant.", {"Siemens": FIRM}),
        ("Marks and Spencer said it would close shops.", {"Marks and Spencer": FIRM}),
        ("Police met Smt. Nirmala Rao on the way.", {"Nirmala Rao": PERSON}),
        ("Police met Datuk Seri Azlan Ibrahim on the way.", {"Azlan Ibrahim": PERSON}),
        ("Mr. Sunday Okafor, the minister, spoke.", {"Sunday Okafor": PERSON}),
        ("The Government met Maria Lopez. Union leaders left.", {"Maria Lopez": PERSON}),
        ("Read moreBarack Obama spoke.", {"Barack Obama": PERSON}),
    ],
)
def test_what_stands_beside_a_name_is_left_out_and_no_more(both, text, expected):
    assert names(both, text) == expected


def test_edges_are_mended_whoever_guessed_them(both):
    markup = both.finder.mark_up('Jeremy "Spike" Cohen left Nike® for Acme Mills (AM) 🇫🇷')
    guesses = [
        Guess(*each, 1.0)
        for each in [(0, 3, PERSON), (4, 5, PERSON), (6, 8, FIRM), (9, 13, FIRM), (14, 16, PLACE)]
    ]
    kept = with_true_extents(markup, without_stray_marks(markup, guesses), ())
    assert [markup.key(*guess[:2]) for guess in kept] == ['jeremy " spike " cohen', "nike", "acme mills"]
