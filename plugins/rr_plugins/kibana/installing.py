"""Imports the dashboards through the saved objects API."""

import re
import ssl
from dataclasses import dataclass
from typing import Any

import httpx

from rr_mappings.engine.address import Address, address_of
from rr_mappings.errors import RrError, UsageError
from rr_mappings.settings import Settings
from rr_plugins.kibana.records import Product
from rr_plugins.kibana.saved_objects import saved_objects, to_ndjson
from rr_plugins.kibana.visualizations import Json

_SPACE = re.compile(r"[a-z0-9_-]+")
_PASTED_PAGE = re.compile(r"/app/.*")


@dataclass(frozen=True, slots=True)
class Failure:
    type: str
    id: str
    title: str
    cause: str


@dataclass(frozen=True, slots=True)
class Installation:
    product: Product
    imported: int
    failed: list[Failure]
    dashboards: dict[str, str]
    """The URL of each, by title. Empty if anything failed."""


def install(
    url: str,
    settings: Settings,
    product: Product | None = None,
    space: str | None = None,
    tenant: str | None = None,
) -> Installation:
    """Replaces what an earlier install left under the same name. Without `product`, the server is asked."""
    if space is not None and not _SPACE.fullmatch(space):
        raise UsageError("--space takes a space's id, of small letters, digits, - and _, not its name.")
    if tenant is not None and not (
        tenant.isascii() and tenant.isprintable() and tenant == tenant.strip() != ""
    ):
        raise UsageError("--tenant takes a tenant's name, in plain ASCII.")
    address = _address(url, settings)
    root = _PASTED_PAGE.sub("", address.url)
    with _client(address, settings, tenant) as client:
        product = product or _product(_send(client, "GET", root, "/api/status"))
        if space if product is Product.OPENSEARCH_DASHBOARDS else tenant:
            raise UsageError("--space is for Kibana, and --tenant for OpenSearch Dashboards.")
        root += f"/s/{space}" if space else ""
        objects = saved_objects(settings.name, product)
        reply = _send(
            client,
            "POST",
            root,
            "/api/saved_objects/_import?overwrite=true",
            headers={"kbn-xsrf" if product is Product.KIBANA else "osd-xsrf": "true"},
            files={"file": (f"{settings.name}.ndjson", to_ndjson(objects).encode(), "application/ndjson")},
        )
    return _outcome(_json(reply), objects, product, root)


def _address(url: str, settings: Settings) -> Address:
    credentials = {"api_key": None} if "@" in url else {}  # those in the URL come first
    try:
        return address_of(settings.model_copy(update={"store": url, **credentials}))
    except UsageError as error:
        raise UsageError(str(error).replace("The store's", "Kibana's").replace("9200", "5601")) from None


def _client(address: Address, settings: Settings, tenant: str | None) -> httpx.Client:
    headers = {"authorization": address.authorization, "securitytenant": tenant}
    try:
        authorities = ssl.create_default_context(cafile=settings.ca_file)
    except ssl.SSLError:
        raise UsageError(f"{settings.ca_file} is not a certificate in PEM form.") from None
    return httpx.Client(
        headers={name: value for name, value in headers.items() if value},
        verify=authorities,
        timeout=settings.timeout,
        trust_env=False,
    )


def _send(client: httpx.Client, method: str, root: str, path: str, **content: Any) -> httpx.Response:
    try:
        reply = client.request(method, root + path, **content)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        hint = "; name the authority's certificate in RR_CA_FILE" if "CERTIFICATE" in str(error) else ""
        raise RrError(f"Cannot reach {root}: {error}{hint}.") from None
    if reply.is_success:
        return reply
    said = str(_json(reply).get("message") or f"status {reply.status_code}")[:400]
    wanted = "wants credentials: set RR_API_KEY, or RR_USERNAME and RR_PASSWORD"
    causes = {
        401: "did not accept the credentials" if "authorization" in client.headers else wanted,
        403: f"does not let this user import saved objects ({said})",
        404: "has no saved objects API there: check the URL, its base path and the space",
        503: "is not ready yet: run the command again when it has started",
    }
    if reply.is_redirect:  # never followed: the credentials were given for this address
        raise RrError(
            f"{root} redirects to {reply.headers.get('location')}: give the address that it serves."
        )
    raise RrError(f"{root} {causes.get(reply.status_code, f'refused the request ({said})')}.")


def _json(reply: httpx.Response) -> Json:
    try:
        body = reply.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _product(status: httpx.Response) -> Product:
    if "osd-name" in status.headers:
        return Product.OPENSEARCH_DASHBOARDS
    if "kbn-name" in status.headers:
        return Product.KIBANA
    raise RrError(
        "That server does not call itself Kibana or OpenSearch Dashboards: "
        "check the URL, or say which it is with --for."
    )


def _outcome(answer: Json, objects: list[Json], product: Product, root: str) -> Installation:
    """The status is 200 even if every object failed."""
    titles = {(each["type"], each["id"]): each["attributes"]["title"] for each in objects}
    failed = [
        Failure(each["type"], each["id"], titles.get((each["type"], each["id"]), ""), _cause(each["error"]))
        for each in answer.get("errors", ())
    ]
    if not failed and answer.get("success") is not True:
        raise RrError(f"{root} did not confirm the import: check that it is Kibana or OpenSearch Dashboards.")
    # Kibana gives an object a new id where another space has its own.
    moved = {
        (each["type"], each["id"]): each.get("destinationId") for each in answer.get("successResults", ())
    }
    links = {
        title: f"{root}/app/dashboards#/view/{moved.get((kind, id)) or id}"
        for (kind, id), title in titles.items()
        if kind == "dashboard" and not failed
    }
    return Installation(product, answer.get("successCount", 0), failed, links)


def _cause(error: Json) -> str:
    missing = ", ".join(each["id"] for each in error.get("references", ()))
    detail = error.get("message") or missing
    return str(error.get("type", "unknown")).replace("_", " ") + (f": {detail}" if detail else "")
