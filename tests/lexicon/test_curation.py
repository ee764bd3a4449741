import pytest

from rr_indexer.lexicon.curation import MAX_BYTES, Curation, curate, read_curation
from rr_mappings.associations import Lexicon
from rr_mappings.errors import UsageError
from tests.lexicon.archives import learned, listed, stories


def curated(**sections):
    return Lexicon(1, curate(learned(stories(100)).entries, Curation(**sections)))


def test_pins_lead_both_lists_in_the_order_written():
    lexicon = curated(pin={"wheat": ["Ships", "crop", "wheat"]})
    assert listed(lexicon, "wheat")[:2] == ["ship", "crop"]
    assert listed(lexicon, "wheat").count("crop") == 1
    assert listed(lexicon, "ship")[0] == "wheat"


def test_a_block_holds_both_ways_and_beats_a_pin():
    lexicon = curated(pin={"wheat": ["crop"]}, block={"crops": ["wheat"], "judge": ["*"]})
    assert "crop" not in listed(lexicon, "wheat") and "wheat" not in listed(lexicon, "crop")
    assert not lexicon.find("judge")
    assert set(listed(lexicon, "court")) == {"trial", "jury", "verdict"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_words_stay_words_and_a_repeated_term_keeps_both_lists(tmp_path, encoding):
    file = tmp_path / "pairs.yaml"
    file.write_text(
        "pin:\r\n  no: [off, 007]\r\n  café: tea\r\n  no: [null]\r\nblock:\r\n", encoding=encoding
    )
    assert read_curation(file) == Curation(pin={"no": ["off", "007", "null"], "café": ["tea"]})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pins:\n  a: [b]", "line 1: expected 'pin:' or 'block:'"),
        ("", "is empty"),
        ("- a", "line 1: expected 'pin:' or 'block:'"),
        ("pin:\n  - [a, b]", "line 2: expected lines of the form"),
        ("pin:\n  wheat: corn, grain", r"line 2: expected \[brackets\]"),
        ("pin:\n  wheat:", "line 2: expected a word"),
        ("pin:\n  wheat: '*'", "line 2: expected a word"),
        ("pin:\n  a: &x [*x]", "line 2: expected a word"),
        ("pin:\n  a: [b", "line 2, is not valid YAML"),
        pytest.param("[" * 1000, "nested too deeply", id="deep"),
        pytest.param("#" * (MAX_BYTES + 1), "larger than", id="large"),
        pytest.param("pin:\n  a: &x [" + "b," * 300 + "]\n" + "  c: *x\n" * 300, "more than", id="aliases"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(tmp_path, text, message):
    file = tmp_path / "pairs.yaml"
    file.write_text(text)
    with pytest.raises(UsageError, match=message):
        read_curation(file)
