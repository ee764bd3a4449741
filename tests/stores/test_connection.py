"""Credentials, TLS and failures, with each official client."""

import json
from base64 import b64encode

import pytest
import trustme

from rr_mappings.engine.clients import ElasticsearchClient, OpenSearchClient
from rr_mappings.errors import RowsRefusedError, StoreAccessError, StoreError, UsageError
from rr_mappings.opening import open_store
from rr_mappings.query import Words
from rr_mappings.settings import Settings
from rr_mappings.settings.loading import override
from rr_mappings.store import SearchRequest, Table
from tests.support import es_spec
from tests.support.opensearch import free_port
from tests.support.relay import Relay, Response

BASIC = "Basic " + b64encode("ana:p@ss/wörd".encode()).decode()
ROWS = [{"id": f"e{number}"} for number in range(8)]


@pytest.fixture(params=[False, True], ids=["opensearch", "elasticsearch"])
def elastic(request):
    return request.param


@pytest.fixture(scope="module")
def existing(new_settings):
    with new_settings("opensearch") as settings:
        open_store(settings, create=True).close()
        yield settings


@pytest.fixture
def relayed(existing, elastic):
    with (
        Relay(existing.store, elastic) as relay,
        open_store(override(existing, store=relay.url, retry_seconds=1.5, timeout=5)) as store,
    ):
        store.remove(Table.ENTITIES, [row["id"] for row in ROWS], 1)
        relay.requests.clear()
        yield relay, store


def stored(store):
    return sorted(store.get(Table.ENTITIES, [row["id"] for row in ROWS]))


def test_the_server_chooses_the_client(relayed, elastic):
    relay, store = relayed
    store.count(Table.ENTITIES)
    assert isinstance(store.connection.client, ElasticsearchClient if elastic else OpenSearchClient)
    assert ("compatible-with=8" in relay.requests[-1].headers["content-type"]) == elastic


def test_password_api_key_and_authority(existing, elastic, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    with Relay(existing.store, elastic, {BASIC, "ApiKey a2V5"}, tmp_path / "server.pem") as relay:
        trusting = override(existing, store=relay.url, ca_file=tmp_path / "ca.pem")
        for credentials in (
            {"api_key": "a2V5"},
            {"username": "ana", "password": "p@ss/wörd"},
            {"store": relay.url.replace("//", "//ana:p%40ss%2Fwörd@")},
        ):
            with open_store(override(trusting, **credentials)) as store:
                assert store.count(Table.DOCUMENTS) == 0
                assert store.location == relay.url
                with pytest.raises(StoreAccessError, match="wants credentials"):
                    store.acting_as(None).count(Table.DOCUMENTS)
        with pytest.raises(StoreAccessError, match="did not accept the credentials") as refusal:
            open_store(override(trusting, store=relay.url.replace("//", "//ana:hunter2@")))
        assert "hunter2" not in str(refusal.value)
        with pytest.raises(StoreError, match="RR_CA_FILE"):
            open_store(override(existing, store=relay.url, api_key="a2V5"))


def test_an_engine_that_is_not_there():
    settings = Settings(store=f"http://ana:hunter2@127.0.0.1:{free_port()}", api_key="hunter2")
    with pytest.raises(StoreError, match=r"Cannot reach the engine at http://127.0.0.1:\d+: .* refused"):
        open_store(settings)
    assert "hunter2" not in repr(settings)


@pytest.mark.parametrize(
    "url", ["ftp://127.0.0.1", "http://", "http://ana:hunter2/x@127.0.0.1", "http://ana:12#hunter2@127.0.0.1"]
)
def test_a_malformed_url_is_not_repeated(url):
    with pytest.raises(UsageError, match="must look like") as refusal:
        open_store(Settings(store=url))
    assert "hunter2" not in str(refusal.value)


def test_a_server_that_is_no_engine(existing):
    with Relay(existing.store) as relay:
        relay.intercept = lambda *_: Response(200, b"<html>", {"content-type": "text/html"})
        with pytest.raises(StoreError, match="neither Elasticsearch nor OpenSearch"):
            open_store(override(existing, store=relay.url))


def test_a_429_is_retried(relayed):
    relay, store = relayed
    busy = [Response.error(429, "rejected_execution_exception", "queue full")] * 2
    relay.intercept = lambda request, forward: busy.pop() if busy else forward(request)
    store.put(Table.ENTITIES, ROWS, 1)
    assert len(relay.requests) == 3
    assert len(stored(store)) == len(ROWS)


def test_endless_429s_become_a_visible_failure(relayed):
    relay, store = relayed
    relay.intercept = lambda *_: Response.error(429, "rejected_execution_exception", "queue full")
    with pytest.raises(StoreError, match=r"busy.*queue full"):
        store.put(Table.ENTITIES, ROWS, 1)
    assert len(relay.requests) < 10


def test_only_the_items_rejected_inside_a_200_are_sent_again(relayed):
    relay, store = relayed

    def reject_the_first(request, forward):
        relay.intercept = lambda request, forward: forward(request)
        request.body = request.body.split(b"\n", 2)[2]
        response = forward(request)
        rejected = {"index": {"status": 429, "error": {"type": "rejected_execution_exception"}}}
        response.body = json.dumps({"items": [rejected, *json.loads(response.body)["items"]]}).encode()
        return response

    relay.intercept = reject_the_first
    store.put(Table.ENTITIES, ROWS, 1)
    assert relay.requests[1].body.splitlines()[1:] == [b'{"id":"e0"}']
    assert len(stored(store)) == len(ROWS)


def test_a_413_splits_the_request_down_to_the_row_that_is_too_large(relayed):
    relay, store = relayed
    relay.intercept = lambda request, forward: (
        Response(413, b"") if len(request.body) > 300 else forward(request)
    )
    with pytest.raises(RowsRefusedError) as refusal:
        store.put(Table.ENTITIES, [{"id": "large", "name": "x" * 300}, *ROWS], 1)
    assert list(refusal.value.causes) == ["large"]
    assert len(stored(store)) == len(ROWS)


def test_a_swap_whose_reply_was_lost_still_counts_as_won(relayed, elastic):
    relay, store = relayed

    def lose_the_reply(request, forward):
        relay.intercept = lambda request, forward: forward(request)
        forward(request)

    relay.intercept = lose_the_reply
    assert (
        store.swap_state(f"lost-{elastic}", {"n": 1}, None) == store.read_state(f"lost-{elastic}") is not None
    )


def test_an_index_of_the_users_is_not_taken_over(existing):
    with open_store(existing) as store:
        name = f"{existing.name}-theirs"
        store.connection.request("PUT", f"/{name}-documents", {})
        try:
            with pytest.raises(StoreError, match="not ours"):
                open_store(override(existing, name=name), create=True)
        finally:
            store.connection.request("DELETE", f"/{name}-documents")


@pytest.mark.skipif(not es_spec.SCHEMAS, reason="RR_TEST_ES_SPEC does not name Elastic's request schemas")
def test_the_specification_check_tells_good_bodies_from_bad(engine_settings):
    with Relay(engine_settings.store, as_elasticsearch=True) as relay:
        with open_store(override(engine_settings, store=relay.url), create=True) as store:
            store.put(Table.ENTITIES, ROWS, 1)
            store.get(Table.ENTITIES, ["e0"])
            store.count_matches([Words("x")])
            store.search(SearchRequest(Words("x")))
        checked = {es_spec.check_request(request) for request in relay.requests}
    assert checked >= {"indices.create", "bulk", "mget", "msearch", "search"}
    with pytest.raises(Exception, match="opperator"):
        es_spec.check("search", {"query": {"match": {"text": {"query": "x", "opperator": "and"}}}})
