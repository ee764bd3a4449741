"""How names are resolved to entities."""

from pydantic import Field

from rr_mappings.settings.section import Section


class IdentitySettings(Section):
    caution: float = Field(default=0, ge=-10, le=10)
    """The log odds that a name needs to join a known entity. Raise it if namesakes are being merged."""
    rounds: int = Field(default=3, ge=0, le=50)
    """The most rounds of EM over a batch, or over the store in a refit."""
    candidates: int = Field(default=40, ge=1)
    """How many of the most prominent entities under one blocking key a name is sure to be compared with."""
