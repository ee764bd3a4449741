"""How files are read."""

import io
from pathlib import Path
from typing import Literal

from pydantic import Field, field_validator

from rr_mappings.settings.section import Section

DateOrder = Literal["dmy", "mdy", "ymd"]


class FeedSettings(Section):
    format: str | None = None
    """Read every text file in this format, by the name that `--format` takes."""
    encoding: str | None = None
    """The encoding of text files, such as cp1251. It overrides what a file declares."""
    date_order: DateOrder | None = None
    """How to read a date such as 01/02/2024."""

    id_field: str | None = None
    """The field or column that holds the id. A dot goes into an object: `meta.id`."""
    title_field: str | None = None
    """The field or column that holds the title."""
    text_field: str | None = None
    """The field or column that holds the text. Several, with commas between, become its paragraphs."""
    date_field: str | None = None
    """The field or column that holds the date of publication."""
    url_field: str | None = None
    """The field or column that holds the address."""
    source_field: str | None = None
    """The field or column that holds the publisher's name."""
    revision_field: str | None = None
    """The field or column that holds a version number or a time of update."""
    columns: str | None = None
    """The names of the columns, with commas between, for a table that has no header."""
    delimiter: str | None = Field(default=None, pattern=r'^[^"\r\n]$')
    """The character between the cells of a table, or `tab`."""
    given_mentions: bool = False
    """Take each record's names from its `mentions` and `title_mentions`, and look for no others."""

    id_prefix: str = Field(default="", max_length=64)
    """Put before every id, to keep apart collections that number their articles alike."""
    id_root: Path | None = None
    """Make the ids of files from their paths below this folder, so that the folder can be moved."""

    max_record_mb: int = Field(default=10, ge=1)
    """The most megabytes in one line, row or story."""
    max_file_mb: int = Field(default=64, ge=1)
    """The most megabytes in a file that is read whole: a page, feed, message, PDF or DOCX file."""
    max_unpack_ratio: int = Field(default=500, ge=1)
    """How many times its own size a compressed file may unpack to, once past `max_record_mb`."""

    @field_validator("delimiter", mode="before")
    @classmethod
    def _tab_by_name(cls, delimiter: object) -> object:
        return "\t" if delimiter in ("tab", "\\t") else delimiter

    @field_validator("encoding")
    @classmethod
    def _is_an_encoding(cls, name: str | None) -> str | None:
        try:
            io.TextIOWrapper(io.BytesIO(), name or "utf-8")
        except LookupError:
            raise ValueError(f"there is no text encoding called {name}") from None
        return name
