import pytest

from rr_mappings.associations import Entry, Lexicon, Term

NOUNS = {"house": 30, "bush": 2, "arm": 50, "arms": 5, "gate": 9, "new": 3, "news": 90, "ship": 9, "wife": 4}
NAMES = {"House": 100, "Bush": 100, "Gates": 100, "Job": 100}
LEXICON = Lexicon(
    1,
    [Entry(Term(text), count, (text,), ()) for text, count in NOUNS.items()]
    + [Entry(Term(text, "entity", text), count, (text.lower(),), ()) for text, count in NAMES.items()],
)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("HOUSE", ["house", "House"]),
        ("bush", ["Bush", "bush"]),
        ("bushes", ["bush"]),
        ("arms", ["arms", "arm"]),
        ("gates", ["Gates", "gate"]),
        ("gate", ["gate"]),
        ("jobs", []),
        ("new", ["new"]),
        ("shipping", ["ship"]),
        ("wives", ["wife"]),
        ("wife’s", ["wife"]),
        ("", []),
        ("*", []),
    ],
)
def test_readings_of_what_was_typed(typed, meant):
    assert [entry.term.text for entry in LEXICON.readings(typed)] == meant
