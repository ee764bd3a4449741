"""The vote that makes the tagger's labels, and the file that keeps them."""

import lzma

import pytest

from training.examples import UNSETTLED, certain, likeliest, write_lines
from training.news import Passage
from training.news_labels import read_labels, write_labels
from training.voting import voted

TEXT = "Okafor Steel hired Maria Lopez."
FIRM, PERSON = certain("ORGANIZATION"), certain("PERSON")


def test_two_votes_make_a_name_and_settle_its_type():
    draft, first, second = (
        {(0, 6): PERSON, (19, 30): FIRM},
        {(0, 12): FIRM, (19, 30): PERSON},
        {(0, 12): FIRM, (19, 30): PERSON, (13, 18): FIRM},
    )
    names = [(TEXT[name[0] : name[1]], likeliest(name)) for name in voted(TEXT, [draft, first, second])]
    assert names == [("Okafor Steel", "ORGANIZATION"), ("hired", "NONE"), ("Maria Lopez", "PERSON")]


def test_nothing_is_learned_where_all_three_differ():
    assert voted(TEXT, [{(0, 6): PERSON}, {(7, 12): FIRM}, {(0, 12): FIRM}]) == [(0, 12, UNSETTLED)]


def test_labels_hold_no_text_and_fit_only_their_own(tmp_path):
    news, kept = tmp_path / "training" / "news" / "voa.jsonl.gz", tmp_path / "labels.xz"
    names = [(0, 12, UNSETTLED), (19, 30, (0.25, 0.75, 0, 0, 0))]
    write_labels([(Passage("voa", "v1", 0, len(TEXT)), TEXT, names)], kept)
    assert b"Lopez" not in lzma.decompress(kept.read_bytes())
    write_lines(news, [{"id": "v1", "title": "", "text": TEXT}])
    assert [(each.text, each.names) for each in read_labels(tmp_path, kept)["voa"]] == [(TEXT, names)]
    write_lines(news, [{"id": "v1", "title": "", "text": f" {TEXT}"}])
    with pytest.raises(ValueError, match="not the text that was labelled"):
        read_labels(tmp_path, kept)
