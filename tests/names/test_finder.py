import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rr_indexer.names import finder
from rr_indexer.names.finder import DocumentTooLongError, NameFinder
from rr_mappings.documents import Document
from rr_mappings.settings.names import NameSettings

STORY = (
    "Treasury Secretary James Baker told the International Monetary Fund that Japan must buy more goods. "
    "The IMF agreed, but Howard Baker said in New York that the plan would fail."
)
NAMES = {
    "James Baker": "PERSON",
    "International Monetary Fund": "ORGANIZATION",
    "Japan": "LOCATION",
    "IMF": "ORGANIZATION",
    "Howard Baker": "PERSON",
    "New York": "LOCATION",
}


@pytest.mark.parametrize(
    "write", [str, str.upper, str.lower, lambda t: textwrap.fill(t, 44), lambda t: t.replace(". ", ".\n")]
)
def test_names_are_found_however_the_text_is_set(both, write):
    types = {" ".join(name.lower().split()): kind for name, kind in both.types(write(STORY)).items()}
    assert {name.lower(): kind for name, kind in NAMES.items()}.items() <= types.items()


def test_angle_brackets_hold_a_company_or_a_ticker(both):
    types = both.types("<Acme Corp> said it bought Ford Motor Co <F> parts.")
    assert types == {"Acme Corp": "ORGANIZATION", "Ford Motor Co": "ORGANIZATION"}


def test_tags_lemmas_sentences_and_paragraphs(both):
    text = both.analyse("The cities sold buses to Mr. Lee. He left because they broke.\n\nNobody cared.").text
    assert " ".join(text.tags[:13]) == "DT NNS VBD NNS IN NNP NNP . PRP VBD IN PRP VBD"
    assert list(text.lemmas[:4]) == ["the", "city", "sold", "bus"]
    assert (list(text.sentences), list(text.paragraphs)) == ([0, 8, 14], [0, 14])


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("He moved to the U.S. The rest stayed.", 2),
        ("He met the U.S. Treasury chief.", 1),
        ("Gen. John F. Lee came at 5 p.m. on Jan. 4.", 1),
        ('"Why?" she asked. "Go." He went.', 3),
        ("THE SHIP SANK. NOBODY DIED.", 2),
        ("the ship sank . nobody died .", 2),
    ],
)
def test_full_stops(both, text, count):
    assert len(both.analyse(text).text.sentences) == count


def test_a_name_in_the_last_sentence_of_a_long_article(both):
    text = "The talks went on in France for a long time. " * 3000 + "At last Angela Lindqvist signed."
    mentions = both.analyse(text).mentions
    assert [text[m.start : m.end] for m in mentions] == ["France"] * 3000 + ["Angela Lindqvist"]


def test_offsets_count_code_points(both):
    assert both.types("🎉👩‍👩‍👧 𝒳 Москва 東京. The prize went to Angela Merkel in Paris.").items() >= {
        ("Angela Merkel", "PERSON"),
        ("Paris", "LOCATION"),
    }


@pytest.mark.parametrize("filler", ["a", "A", "9", "1,", "a.", "A-", "a@", "'", "東", "Ab ", "\n"])
def test_a_huge_token_or_run_leaves_offsets_right(both, filler):
    text = filler * (100_000 if len(filler) == 1 else 5_000) + "\n\nThe prize went to Angela Merkel."
    assert both.types(text)["Angela Merkel"] == "PERSON"


@pytest.mark.parametrize("text", ["", " \n\t"])
def test_empty_text(both, text):
    analysis = both.analyse(text, title="Floods hit Spain")
    assert (list(analysis.text.words), analysis.mentions) == ([], ())
    assert [(m.start, m.end) for m in analysis.title_mentions] == [(11, 16)]
    assert both.analyse(text).title_mentions == ()


MARKS = ["$", "-", "%", "'s", "<", ">", ",", ".", "\n", "\n\n", "²", "٣", "\ufffd"]
WORDS = [*f"{STORY} 5 31 0 1/0 1999 May to pm ago years Ltd Mr. and".split(), *MARKS]
TEXTS = st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=25).map(" ".join)


@settings(max_examples=150)
@given(TEXTS, TEXTS, st.sampled_from([None, "2020-02-29", "0001-01-01", "9999-12-31T10:00", "soon"]))
def test_mentions_are_in_order_and_on_tokens(both, rules, title, text, date):
    for reader in (both, rules):
        analysis = reader.analyse(text, title=title, date=date)
        for source, tagged, mentions in (
            (text, analysis.text, analysis.mentions),
            (title, analysis.title, analysis.title_mentions),
        ):
            assert [source[s:e] for s, e in zip(tagged.starts, tagged.ends, strict=True)] == list(
                tagged.words
            )
            edges = [edge for mention in mentions for edge in (mention.start, mention.end)]
            assert edges == sorted(edges)
            assert all(
                m.start in tagged.starts and m.end in tagged.ends and m.phase and m.rule for m in mentions
            )


def test_a_result_does_not_depend_on_what_came_before(both, monkeypatch):
    story, other = Document("a", STORY), Document("b", "Baker Ltd opened in the Japan area of Howard.")
    alone = NameFinder(NameSettings()).analyse([story])
    assert both.finder.analyse([other, story])[1:] == alone
    monkeypatch.setattr(finder, "_WORDS_KEPT", 5)
    assert both.finder.analyse([other, story])[1:] == alone


def test_a_document_past_the_limit_is_refused_by_name():
    with pytest.raises(DocumentTooLongError, match="long-one has 11 characters"):
        NameFinder(NameSettings(max_characters=10)).analyse([Document("long-one", "x" * 11)])
