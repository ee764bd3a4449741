"""What is not a search goes through unchanged, and what is past a limit does not go through."""

import gzip
import json
import secrets

import pytest

from rr_plugins.server.proxy.hosts import is_allowed
from tests.server.proxy.serving import Http
from tests.support.relay import Response

JSON = {"content_type": "application/json"}


def test_a_request_and_its_reply_are_unchanged(proxy, relay):
    answer = Response(
        418, gzip.compress(b"tea" * 100_000), {"content-encoding": "gzip", "warning": "299 hot"}
    )
    relay.intercept = lambda *_: answer
    target = "/a%2Fb/_doc/%C3%A9+1?routing=a%20b&pretty"
    reply = proxy("PUT", target, b"\x00\xff" * 100_000, x_opaque_id="7", accept_encoding="gzip")
    assert (reply.status, reply.body) == (418, answer.body)
    assert reply.headers.items() >= answer.headers.items()
    [sent] = relay.requests
    assert (sent.method, sent.target, sent.body) == ("PUT", target, b"\x00\xff" * 100_000)
    assert sent.headers.keys() == {"host", "x-opaque-id", "accept-encoding", "content-length"}


def test_redirects_and_cookies_are_the_callers_business(proxy, relay):
    relay.intercept = lambda *_: Response(302, b"", {"location": "/elsewhere", "set-cookie": "session=1"})
    assert [proxy("GET", "/").headers["set-cookie"] for _ in range(2)] == ["session=1"] * 2
    assert [(sent.target, sent.headers.get("cookie")) for sent in relay.requests] == [("/", None)] * 2


def test_a_chunked_bulk_request_larger_than_any_search(proxy, filled):
    name = f"bulk-{secrets.token_hex(4)}"
    lines = (b'{"index":{}}\n{"text":"' + b"word " * 2000 + b'"}\n' for _ in range(30))
    try:
        reply = proxy("POST", f"/{name}/_bulk?refresh=true", lines, content_type="application/x-ndjson")
        assert (reply.status, reply.json()["errors"]) == (200, False)
        assert proxy("GET", f"/{name}/_count").json()["count"] == 30
        assert (proxy("HEAD", f"/{name}").status, proxy("HEAD", "/absent").status) == (200, 404)
    finally:
        Http(filled.store)("DELETE", f"/{name}")


@pytest.mark.parametrize(
    "body", [b'{ "query": {"term": {"id": "imf"}}, "min_score": 0.10 }', b'{/* a comment */ "size": 1}']
)
def test_a_search_with_nothing_to_add_is_sent_byte_for_byte(proxy, relay, index, body):
    reply = proxy("POST", f"/{index}/_search", body, **JSON)
    assert (reply.status, reply.headers["x-rr-expansion"], relay.requests[-1].body) == (
        200,
        "unchanged",
        body,
    )


def test_a_large_search_is_refused_before_it_is_read(proxy, relay, index):
    connection = proxy.connect()
    connection.request("POST", f"/{index}/_search", headers={"content-length": "100001"})
    reply = connection.getresponse()
    assert (reply.status, "100,000 bytes" in json.load(reply)["error"]["reason"]) == (413, True)
    connection.close()
    packed = gzip.compress(b" " * 10_000_000)
    assert proxy("POST", f"/{index}/_search", packed, content_encoding="gzip", **JSON).status == 413
    assert not relay.requests


@pytest.mark.parametrize(("depth", "refused"), [(100, False), (101, True), (40_000, True)])
def test_a_deep_search_is_refused(proxy, index, depth, refused):
    reply = proxy("POST", f"/{index}/_search", '{"a":' + "[" * (depth - 1) + "]" * (depth - 1) + "}", **JSON)
    assert (reply.json()["error"]["type"] == "rr_index_body_too_deep") == refused


def test_an_engine_that_does_not_answer(proxy, relay):
    relay.intercept = lambda *_: None
    before = proxy.metric("rr_engine_errors_total")
    reply = proxy("GET", "/_cluster/health")
    assert (reply.status, reply.json()["error"]["type"]) == (502, "rr_index_engine_unreachable")
    assert proxy.metric("rr_engine_errors_total") == before + 1


@pytest.mark.parametrize("path", ["/", "/_rr/", "/_rr/health"])
def test_an_unknown_host_is_refused(proxy, relay, path):
    assert proxy("GET", path, host="elsewhere.example").status == 421
    assert not relay.requests
    assert proxy("GET", path, host="search.example:9201").status == 200


def test_which_hosts_are_allowed():
    assert all(
        is_allowed(host, ("*.example",)) for host in ("LOCALHOST:1", "[::1]:9", "192.0.2.7", "a.example")
    )
    assert not any(
        is_allowed(host, ()) for host in ("", "localhost.example", "127.0.0.1.example", "localhost@a")
    )


def test_a_path_cannot_leave_the_engines_prefix(proxy, relay):
    assert [proxy("GET", path).status for path in ("/../other", "/%2e%2e/other", "/a/..")] == [400] * 3
    assert not relay.requests
