"""`names.model`, with the real libraries, and with dslim/bert-base-NER from the Hugging Face hub."""

import json

import pytest

from rr_indexer import all_entities, ingest_items, open_store
from rr_indexer.names.outside import loading
from rr_indexer.names.outside.joining import joined
from rr_indexer.names.outside.labels import mapped
from rr_indexer.names.outside.marks import Mark
from rr_mappings.documents import Document
from rr_mappings.errors import UsageError
from rr_mappings.settings import Settings
from rr_mappings.settings.loading import load_settings
from rr_mappings.settings.names import NameSettings
from tests.names.conftest import Reader
from tests.support.cli import run

BERT = "dslim/bert-base-NER"
STORY = "Amina Diallo left Barclays for Senegal on Monday."
NAMES = {"Amina Diallo": "PERSON", "Barclays": "ORGANIZATION", "Senegal": "LOCATION"}


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    """It knows names that no other tagger would find."""
    nlp = pytest.importorskip("spacy").blank("en")
    patterns = {"quiet otter": "PERSON", "Zentrix": "PERSON", "the green door's": "ORG", "pale hill": "SPOT"}
    nlp.add_pipe("entity_ruler").add_patterns([{"label": v, "pattern": k} for k, v in patterns.items()])
    nlp.to_disk(folder := tmp_path_factory.mktemp("models") / "ours")
    return folder


@pytest.fixture(scope="module")
def bert():
    pytest.importorskip("transformers")
    return Reader(model=BERT)


def test_a_hugging_face_model_feeds_the_phases(bert):
    assert bert.types(STORY) == NAMES | {"Monday": "DATE"}
    assert bert.found("Mr. Quill met Amina Diallo.")["Quill"].phase == "sure-fire"


def test_a_sentence_longer_than_the_model_goes_through_in_windows(bert):
    text = "They thanked " + "Amina Diallo of Senegal, Tomas Lindqvist of Sweden, " * 20 + "and left."
    found = [text[m.start : m.end] for m in bert.analyse(text).mentions]
    assert found == ["Amina Diallo", "Senegal", "Tomas Lindqvist", "Sweden"] * 20


def test_odd_characters_keep_their_offsets(bert):
    text = "😀 \ud800 [SEP] " + "x" * 5000 + " é\u200b\x00. " + STORY
    assert NAMES.items() <= bert.types(text).items()


def test_a_spacy_pipeline_feeds_the_phases(pipeline):
    reader = Reader(model=str(pipeline), labels={"SPOT": "LOCATION"})
    assert reader.types("We met quiet otter at the green door's desk on pale hill.") == {
        "quiet otter": "PERSON",
        "green door": "ORGANIZATION",
        "pale hill": "LOCATION",
    }


def test_an_ingest_uses_it_and_warns_of_labels_that_it_passes_over(pipeline, tmp_path, caplog):
    settings = Settings(store=str(tmp_path), names=NameSettings(model=str(pipeline)))
    with open_store(settings, create=True) as store:
        ingest_items(store, [Document("a", "We met Zentrix, and Barack Obama, on pale hill.")], settings)
        assert [entity.type for entity in all_entities(store)] == ["PERSON"]
    assert caplog.text.count("SPOT") == 1
    assert "names.labels" in caplog.text


def test_a_folder_is_relative_to_the_settings_file(pipeline):
    file = pipeline.with_name("settings.yaml")
    for written, meant in ("ours", str(pipeline)), (BERT, BERT):
        file.write_text(f"names: {{model: {written}}}")
        assert load_settings(file).names.model == meant


@pytest.mark.parametrize(
    ("labels", "own", "kinds"),
    [
        (["O", "B-PER", "I-PER", "B-MISC"], {}, [None, 0, 0, 3]),
        (["GPE", "NORP", "CARDINAL", "person-actor"], {}, [2, 3, None, 0]),
        (["U-HUMAN", "FAC"], {"human": "PERSON", "FAC": "NONE"}, [0, None]),
        (["LABEL_0", "LABEL_1"], {"LABEL_0": "NONE", "LABEL_1": "B-ORGANIZATION"}, [None, 1]),
    ],
)
def test_labels_are_mapped(labels, own, kinds):
    meanings, warning = mapped("m", labels, own)
    assert ([meanings[label].kind for label in labels], warning) == (kinds, "")


def test_another_taggers_edges_become_ours(both):
    page = both.finder.mark_up("The London-based firm hired the World Bank's chief.").page
    marks = [Mark(4, 16, True, (0, 0, 0, 1)), Mark(28, 44, True, (0, 1, 0, 0))]
    found = [(page.words[name.first : name.end], name.kind) for name in joined(page, marks)]
    assert found == [(["London"], 2), (["World", "Bank"], 1)]


def test_labels_that_cannot_be_mapped_are_named():
    with pytest.raises(UsageError, match=r"GENE, DRUG are not known: set names\.labels"):
        mapped("m", ["O", "B-GENE", "I-GENE", "B-DRUG"], {})


@pytest.mark.parametrize(("name", "extra"), [(BERT + "-2", "transformers"), ("en_core_web_sm", "spacy")])
def test_a_missing_extra_is_named(monkeypatch, name, extra):
    monkeypatch.setattr(loading, "find_spec", lambda _: None)
    with pytest.raises(UsageError, match=rf"install rr-index with its extra, as '\.\[{extra}\]'"):
        Reader(model=name)


def test_a_model_that_cannot_be_loaded_says_what_to_do(tmp_path, pipeline, bert):
    with pytest.raises(UsageError, match="is not a model's folder"):
        Reader(model=str(tmp_path))
    (tmp_path / "config.json").write_text("{")
    with pytest.raises(UsageError, match=r"cannot be loaded .* Set names\.model"):
        Reader(model=str(tmp_path))
    with pytest.raises(UsageError, match="python -m spacy download en_absent_sm"):
        Reader(model="en_absent_sm")


def test_a_wrong_model_stops_an_ingest_before_anything_is_written(tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"text": STORY}))
    assert "./absent" in run("ingest", "in.jsonl", "--model", "./absent", cwd=tmp_path, status=2).err
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]
