"""How names are found."""

from typing import Literal

from pydantic import Field, FilePath, field_validator

from rr_mappings.settings.section import Section

_MEANINGS = ("PERSON", "ORGANIZATION", "LOCATION", "MISC", "NONE")


class NameSettings(Section):
    files: tuple[FilePath, ...] = ()
    """YAML files of your own names, stop-names, lists and rules."""
    use: Literal["both", "rules", "tagger"] = "both"
    """What finds people, organisations and places. Your own files count whichever it is."""
    model: str | None = None
    """A tagger in place of ours: the name or folder of a Hugging Face model or a spaCy pipeline."""
    labels: dict[str, str] = Field(default_factory=dict)
    """What that model's labels mean, where they are not the usual ones, as in `{HUMAN: PERSON}`."""
    max_characters: int = Field(default=10_000_000, gt=0)
    """A document whose title and text together are longer is refused."""

    @field_validator("labels")
    @classmethod
    def _are_our_types(cls, labels: dict[str, str]) -> dict[str, str]:
        for meaning in labels.values():
            if meaning.removeprefix("B-").removeprefix("I-") not in _MEANINGS:
                raise ValueError(f"{meaning} is not one of {', '.join(_MEANINGS)}")
        return labels
