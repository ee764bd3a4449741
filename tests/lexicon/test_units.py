from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rr_indexer.lexicon.units import (
    NAME,
    NAME_START,
    PARAGRAPH,
    PERSON,
    SENTENCE,
    TAGS,
    pack_units,
    unpack_units,
)
from rr_mappings.errors import StoreError
from tests.lexicon.archives import analysis

STORED = (
    "1:eJziZmBgYALi/0AApBgAYmZkZuYUY1JiVGIEiJ9BXgIkxMjADFB+cU4+V15qeTFXVmJe"
    "Kld+dmJafhFXSWJpekYJF1dyRmZOCieYLErN49LjKkrMBFHFpXmAAQDPnhgC"
)
START = SENTENCE | PARAGRAPH


def test_title_and_text_come_back_with_tags_boundaries_and_names():
    units = pack_units(analysis("Jane_Okafor/P taught/VBD 30/CD children/NNS . Rain . | Sun", "Oslo/L news"))
    for tokens in (unpack_units(units), unpack_units(STORED)):  # what a store holds must always open
        assert tokens.words == [
            "oslo",
            "news",
            "jane",
            "okafor",
            "taught",
            "",
            "child\tchildren",
            ".",
            "rain",
            ".",
            "sun",
        ]
        assert " ".join(TAGS[code] for code in tokens.tags) == "NNP NN NNP NNP VBD CD NNS . NN . NN"
        person = NAME | PERSON
        assert list(tokens.marks[:4]) == [START | NAME_START | NAME, 0, START | NAME_START | person, person]
        assert list(tokens.marks[4:]) == [0, 0, 0, 0, SENTENCE, 0, START]
        assert tokens.names == (-1, 0)


def test_a_document_without_words_has_no_tokens():
    assert unpack_units(pack_units(analysis(""))).words == unpack_units("").words == []


@given(st.lists(st.text(st.characters()), min_size=3, max_size=3))
def test_any_lemma_stays_one_token(lemmas):
    found = analysis("one two three")
    assert len(unpack_units(pack_units(replace(found, text=replace(found.text, lemmas=lemmas)))).words) == 3


def test_a_later_format_is_refused():
    with pytest.raises(StoreError, match="later release"):
        unpack_units("2:abcd")
