"""From a search as the caller sent it to the one that the engine gets."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import unquote, unquote_plus

from pydantic_core import from_json, to_json

from rr_expansion import Rewritten, Steering
from rr_expansion.archive.knowledge import Knowledge
from rr_expansion.dsl.requests import rewrite_request
from rr_expansion.dsl.scope import scope_of
from rr_mappings.settings import Settings
from rr_plugins.server.proxy.bodies import decompressed, parse_object
from rr_plugins.server.proxy.refusal import RefusedError
from rr_plugins.server.proxy.upstream import Outgoing, without

SEARCH_PATH = re.compile(r"/(?:(?P<indices>(?:_all|[^_/][^/]*))/)?(?P<endpoint>_search|_msearch|_count)/?")
OUR_HEADERS = ("x-rr-expand", "x-rr-pin", "x-rr-without")
RETRIED = (400, 500)
"""The statuses with which an engine refuses a query, such as for too many clauses."""

_Q_OPTIONS = {"q": "query", "df": "default_field"} | {
    name: name for name in ("default_operator", "analyzer", "analyze_wildcard", "lenient")
}
_MOST_SEARCHES = 200


def steering_of(request: Outgoing) -> Steering | None:
    """None if the caller has switched expansion off."""
    mode, pins, off = (request.header(name).strip() for name in OUR_HEADERS)
    if mode.lower() not in ("", "on", "wide", "off"):
        raise RefusedError(400, "bad_header", "X-RR-Expand must be on, off or wide.")
    return None if mode.lower() == "off" else Steering(_listed(off), _listed(pins), mode.lower() == "wide")


def _listed(header: str) -> frozenset[str]:
    return frozenset(unquote(each.strip()) for each in header.split(",") if each)


@dataclass(frozen=True, slots=True)
class Rewrite:
    request: Outgoing
    dropped: Mapping[int, int]
    """For each search that was changed, by number, its additions over the clause budget."""
    items: Mapping[int, bytes] = field(default_factory=dict)
    """The searches of an `_msearch` that were changed, by number, as they came."""

    def restoring(self, items: Sequence[int]) -> Outgoing:
        """The `_msearch` with only these of its searches as they came."""
        if not items:
            return self.request
        assert isinstance(self.request.body, bytes)
        lines = self.request.body.split(b"\n", 2 * _MOST_SEARCHES)
        for item in items:
            lines[2 * item + 1] = self.items[item]
        return replace(self.request, body=b"\n".join(lines))


def refused_items(reply: bytes, items: Sequence[int]) -> list[int]:
    """Those for which the reply to an `_msearch`, which is 200 whatever happens, has an error."""
    if b'"error"' not in reply:
        return []
    try:
        responses = from_json(reply)["responses"]
        return [n for n in items if "error" in responses[n] and responses[n].get("status", 400) in RETRIED]
    except (ValueError, LookupError):  # `filter_path` or `format` has changed the reply's shape
        return list(items)


@dataclass(frozen=True, slots=True)
class SearchRewriter:
    settings: Settings
    knowledge: Knowledge
    steering: Steering

    def rewrite(self, request: Outgoing, body: bytes, path: re.Match[str]) -> Rewrite | None:
        """None if there is nothing to add. Raises RefusedError for a body past a limit."""
        plain = decompressed(body, request.header("content-encoding"), self.settings.serve.max_body_bytes)
        if plain is None or (plain and "json" not in request.header("content-type")):
            return None
        indices = unquote(path["indices"] or "")
        return (self._several if path["endpoint"] == "_msearch" else self._single)(request, plain, indices)

    def _single(self, request: Outgoing, plain: bytes, indices: str) -> Rewrite | None:
        body = parse_object(plain, self.settings.serve.max_body_depth)
        target, from_url = _without_q(request.target)
        if body is None or (from_url and ("query" in body or "source=" in target.replace("_source=", ""))):
            return None
        rewritten = self._body({**body, "query": {"query_string": from_url}} if from_url else body, indices)
        if not rewritten.expansions:
            return None
        if not plain:
            request = request.with_header("content-type", _content_type(request.header("accept")))
        return Rewrite(_changed(request, target, to_json(rewritten.body)), {0: _dropped(rewritten)})

    def _several(self, request: Outgoing, plain: bytes, indices: str) -> Rewrite | None:
        *lines, rest = plain.split(b"\n", 2 * _MOST_SEARCHES)
        items, dropped = {}, {}
        for item in range(len(lines) // 2):
            header, body = (
                parse_object(lines[2 * item + n], self.settings.serve.max_body_depth) for n in (0, 1)
            )
            if header is None or body is None:
                return None
            named = header.get("index") or header.get("indices") or indices
            rewritten = self._body(body, ",".join(map(str, named)) if isinstance(named, list) else str(named))
            if rewritten.expansions:
                items[item], lines[2 * item + 1] = lines[2 * item + 1], to_json(rewritten.body)
                dropped[item] = _dropped(rewritten)
        if not items:
            return None
        # We must be able to read the reply.
        encoding = "gzip" if "gzip" in request.header("accept-encoding") else "identity"
        request = _changed(
            request.with_header("accept-encoding", encoding), request.target, b"\n".join([*lines, rest])
        )
        return Rewrite(request, dropped, items)

    def _body(self, body: Mapping[str, Any], indices: str) -> Rewritten:
        expansion = self.settings.expansion
        scope = scope_of(indices, self.settings.name, expansion.indices)
        return (
            rewrite_request(body, scope, self.knowledge, expansion, self.steering)
            if scope
            else Rewritten(body, ())
        )


def _dropped(rewritten: Rewritten) -> int:
    return sum(each.state == "dropped" for one in rewritten.expansions for each in one.additions())


def _without_q(target: str) -> tuple[str, dict[str, str]]:
    """The target without `q` and its options, and those as a `query_string` clause."""
    path, _, query = target.partition("?")
    kept, options = [], {}
    for pair in query.split("&"):
        name, _, value = pair.partition("=")
        if name in _Q_OPTIONS:
            is_flag = name in ("lenient", "analyze_wildcard")
            options[_Q_OPTIONS[name]] = unquote_plus(value) or ("true" if is_flag else "")
        else:
            kept.append(pair)
    return (f"{path}?{'&'.join(kept)}".removesuffix("?"), options) if "query" in options else (target, {})


def _content_type(accept: str) -> str:
    """Elasticsearch refuses a request in which only one of the two headers names a compatible version."""
    version = re.search(r"compatible-with=\d+", accept)
    return f"application/vnd.elasticsearch+json; {version[0]}" if version else "application/json"


def _changed(request: Outgoing, target: str, body: bytes) -> Outgoing:
    return Outgoing("POST", target, without(request.headers, ("content-length", "content-encoding")), body)
