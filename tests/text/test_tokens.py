import pytest
from hypothesis import given
from hypothesis import strategies as st

from rr_indexer.text.tokens import Tokeniser

TOKENISER = Tokeniser()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Mr. O'Neill's plan", "Mr. O'Neill 's plan"),
        ("a U.S.-based co-op", "a U.S. - based co-op"),
        ("didn't, CAN’T", "did n't , CA N’T"),
        ("US$5.5bn at 10:30am", "US$ 5.5 bn at 10:30 am"),
        ("<Acme Corp> and AT&T.", "< Acme Corp > and AT&T ."),
        ("the 1990's, 25th", "the 1990's , 25th"),
        ("see https://example.org/a?b=1.", "see https://example.org/a?b=1 ."),
        ("Mass. held a mass.", "Mass. held a mass ."),
        ("Jose\u0301 left", "Jose\u0301 left"),
    ],
)
def test_splits(text, words):
    assert TOKENISER.words(text) == words.split()


@given(st.text(st.characters()))
def test_every_visible_character_is_in_the_token_at_its_offset(text):
    tokens = TOKENISER.split(text)
    assert [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)] == tokens.words
    assert "".join(tokens.words) == "".join(text.split())


def test_own_rules_and_abbreviations_come_first():
    tokeniser = Tokeniser([r"[A-Z]-\d+", "x?"], ["Bldg."])
    assert tokeniser.words("(F-16) Bldg. 4") == ["(", "F-16", ")", "Bldg.", "4"]
