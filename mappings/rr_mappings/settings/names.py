"""How names are found."""

from typing import Annotated, Literal

from pydantic import Field, FilePath

from rr_mappings.settings.section import Section

Label = Annotated[str, Field(pattern=r"^([BI]-)?(PERSON|ORGANIZATION|LOCATION|MISC|NONE)$")]


class NameSettings(Section):
    files: tuple[FilePath, ...] = ()
    """YAML files of your own names, stop-names, lists and rules."""
    use: Literal["both", "rules", "tagger"] = "both"
    """What finds people, organisations and places. Your own files count whichever it is."""
    model: str | None = None
    """A tagger in place of ours: the name or folder of a Hugging Face model or a spaCy pipeline."""
    labels: dict[str, Label] = Field(default_factory=dict)
    """What that model's labels mean, where they are not the usual ones, as in `{HUMAN: PERSON}`."""
    max_characters: int = Field(default=10_000_000, gt=0)
    """A document whose title and text together are longer is refused."""
