"""How the proxy and the explorer are served."""

from pydantic import Field

from rr_mappings.settings.section import Section


class ServeSettings(Section):
    host: str = "127.0.0.1"
    """The address to listen on."""
    port: int = Field(default=9201, ge=0, le=65535)
    """The port to listen on. With 0, a free one is chosen."""
    allowed_hosts: tuple[str, ...] = ()
    """Names by which callers may reach the server, beside localhost and IP addresses. "*" allows any."""
    max_body_bytes: int = Field(default=10_000_000, ge=1)
    """A search whose body is larger, once decompressed, is refused. Other requests have no limit."""
    max_body_depth: int = Field(default=100, ge=1, le=150)
    """A search whose JSON is nested more deeply is refused."""
    refresh_seconds: float = Field(default=5, gt=0)
    """How often the proxy asks whether the store has changed."""
    access_seconds: float = Field(default=30, ge=0)
    """How long the engine's word on whether a caller may read the store is remembered."""
