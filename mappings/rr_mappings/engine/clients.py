"""The two official clients behind one call, with their own retries off."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from pydantic_core import from_json

from rr_mappings.settings import Settings

# Failures are reported once, in our own words.
for _library in ("opensearch", "elastic_transport", "elasticsearch"):
    logging.getLogger(_library).addHandler(logging.NullHandler())

_POOL_SIZE = 32


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    body: Any


class NoReplyError(Exception):
    """The connection failed or timed out, so the request may or may not have been carried out."""


class Client(Protocol):
    def send(self, method: str, target: str, headers: Mapping[str, str], body: bytes | None) -> Reply: ...

    def close(self) -> None: ...


class OpenSearchClient:
    def __init__(self, url: str, settings: Settings) -> None:
        from opensearchpy import JSONSerializer, OpenSearch

        class Serializer(JSONSerializer):
            def loads(self, s: str) -> Any:
                return from_json(s)

        self._client = OpenSearch(
            url,
            ca_certs=str(settings.ca_file) if settings.ca_file else None,
            timeout=settings.timeout,
            max_retries=0,
            pool_maxsize=_POOL_SIZE,
            serializer=Serializer(),
        )

    def send(self, method: str, target: str, headers: Mapping[str, str], body: bytes | None) -> Reply:
        from opensearchpy import exceptions

        try:
            return Reply(
                200, self._client.transport.perform_request(method, target, body=body, headers=headers)
            )
        except exceptions.ConnectionError as error:
            raise NoReplyError(str(error.info)) from None
        except exceptions.TransportError as error:
            return Reply(int(error.status_code), error.info)
        except (exceptions.SerializationError, ValueError):
            return Reply(200, None)

    def close(self) -> None:
        self._client.close()


class ElasticsearchClient:
    def __init__(self, url: str, settings: Settings) -> None:
        from elasticsearch8 import Elasticsearch

        tls: dict[str, Any] = {}
        if settings.ca_file and url.startswith("https"):
            tls["ca_certs"] = str(settings.ca_file)
        self._client = Elasticsearch(
            url, request_timeout=settings.timeout, max_retries=0, connections_per_node=_POOL_SIZE, **tls
        )

    def send(self, method: str, target: str, headers: Mapping[str, str], body: bytes | None) -> Reply:
        from elasticsearch8 import ApiError, TransportError

        try:
            return Reply(200, self._client.perform_request(method, target, headers=headers, body=body).body)
        except ApiError as error:
            return Reply(error.meta.status, error.body)
        except TransportError as error:
            raise NoReplyError(f"{error}: {error.errors[0] if error.errors else error.message}") from None

    def close(self) -> None:
        self._client.close()
