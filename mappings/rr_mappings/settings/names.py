"""How names are found."""

from typing import Literal

from pydantic import Field, FilePath

from rr_mappings.settings.section import Section


class NameSettings(Section):
    files: tuple[FilePath, ...] = ()
    """YAML files of your own names, stop-names, lists and rules."""
    use: Literal["both", "rules", "tagger"] = "both"
    """What finds people, organisations and places. Your own files count whichever it is."""
    max_characters: int = Field(default=10_000_000, gt=0)
    """A document whose title and text together are longer is refused."""
