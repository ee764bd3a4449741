"""Where the engine is and who we are to it, with the secrets kept apart from what may be printed."""

from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from rr_mappings.errors import UsageError
from rr_mappings.locations import is_url
from rr_mappings.settings import Settings


@dataclass(frozen=True, slots=True)
class Address:
    url: str
    """With its port, and without credentials."""
    authorization: str | None = field(repr=False)


def address_of(settings: Settings) -> Address:
    try:
        parts = urlsplit(settings.store)
        port = parts.port or {"http": 80, "https": 443}[parts.scheme]
        # An unescaped "/", "?" or "#" in a password moves the rest of it out of the host part.
        sound = parts.scheme in ("http", "https") and "@" not in parts.path + parts.query + parts.fragment
    except (ValueError, KeyError):
        sound = False
    if not sound or not parts.hostname:
        raise UsageError(
            "The store's URL must look like http://host:9200 or https://host:9200; "
            "give a password with special characters in RR_PASSWORD."
        )
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    url = f"{parts.scheme}://{host}:{port}{parts.path.rstrip('/')}"
    if settings.api_key:
        key = settings.api_key.get_secret_value().strip()
        if not (key.isascii() and key.isprintable()):
            raise UsageError("The API key must be in its encoded form: one line of Base64.")
        return Address(url, f"ApiKey {key}")
    username = unquote(parts.username) if parts.username else settings.username
    password = unquote(parts.password or "") or (settings.password and settings.password.get_secret_value())
    if password and not username:
        raise UsageError("A password was given without a user: set RR_USERNAME too.")
    if username:
        return Address(url, "Basic " + b64encode(f"{username}:{password or ''}".encode()).decode())
    return Address(url, None)


def settings_for(location: str, settings: Settings) -> Settings:
    """Settings for a second place. The store's credentials are not sent to any other cluster."""
    other = settings.model_copy(update={"store": location})
    if is_url(location) and is_url(settings.store):
        if address_of(other).url != address_of(settings).url:
            return other.model_copy(update={"api_key": None, "username": None, "password": None})
        if not urlsplit(location).username:
            return settings
    return other
