"""How names are resolved to entities."""

from pydantic import Field

from rr_mappings.settings.section import Section


class IdentitySettings(Section):
    caution: float = Field(default=0, ge=-10, le=10)
    """Added to the log odds that two names need to be one entity. Raise it if namesakes are being merged."""
    rounds: int = Field(default=3, ge=0, le=50)
    """Has no effect. It is accepted so that the settings of earlier releases still load."""
    candidates: int = Field(default=40, ge=1)
    """How many of the commonest names under one blocking key a name is compared with."""
