"""Synonym files hold only safe variants, and an engine can load them."""

import json
import secrets

import pytest

from rr_mappings.opening import open_store
from rr_plugins.synonyms.formats import querqy, solr, synonyms_api
from rr_plugins.synonyms.rules import Rule, synonym_rules
from tests.expansion.archive import FUND, HOSTILE, fill
from tests.server.proxy.serving import Http
from tests.support.cli import run

ODD = [Rule("x", ("#1 Corp, Inc.\n", "a => b\\", "-$1 f:x* (Y)"))]


@pytest.fixture(scope="module")
def stored(new_settings):
    with new_settings("embedded") as settings:
        with open_store(settings, create=True) as store:
            fill(store)
        yield settings


def test_only_safe_variants_are_synonyms(store):
    rules = {rule.entity: set(rule.writings) for rule in synonym_rules(fill(store), 0.85, 1)}
    assert rules == {"imf": {"IMF", FUND}, "acme": {"Acme", "Zqx"}, "evil": {"Evilcorp", HOSTILE}}
    assert [rule.entity for rule in synonym_rules(store, 0.85, 2)] == ["imf"]


def test_no_name_becomes_syntax():
    line = r"\#1 Corp\, Inc., a \=> b\\, -$1 f:x* (Y)"
    assert list(solr(ODD, 1)) == [line]
    assert json.loads("".join(synonyms_api(ODD, 1))) == {"synonyms_set": [{"id": "x", "synonyms": line}]}
    assert list(querqy(ODD, 0.5))[:4] == [
        "1 corp inc. =>",
        "  SYNONYM(0.5): a b",
        "  SYNONYM(0.5): 1 f x y",
        "",
    ]


def test_the_limit_keeps_the_commonest(stored):
    result = run("export", "synonyms", "--format", "synonyms-api", "--limit", 1, settings=stored)
    assert [rule["id"] for rule in result.json()["synonyms_set"]] == ["acme"]


def test_the_engine_loads_the_solr_file(stored, engine_url):
    lines = [*run("export", "synonyms", settings=stored).out.splitlines(), *solr(ODD, 1)]
    analysis = {
        "filter": {"names": {"type": "synonym_graph", "synonyms": lines}},
        "analyzer": {"names": {"tokenizer": "standard", "filter": ["lowercase", "names"]}},
    }
    body = {"type": "text", "analyzer": "standard", "search_analyzer": "names"}
    engine, index = Http(engine_url), f"/synonyms-{secrets.token_hex(4)}"
    made = engine(
        "PUT", index, {"settings": {"analysis": analysis}, "mappings": {"properties": {"body": body}}}
    )
    try:
        assert made.status == 200, made.body
        for id, text in enumerate([FUND, "Fund Monetary International", HOSTILE, "Ltd", "1 Corp Inc", "Inc"]):
            engine("PUT", f"{index}/_doc/{id}?refresh=true", {"body": text})
        for text, expected in {"imf": ["0"], "evilcorp": ["2"], "a b": ["4"]}.items():
            assert engine("POST", f"{index}/_search", {"query": {"match": {"body": text}}}).ids() == expected
    finally:
        engine("DELETE", index)
