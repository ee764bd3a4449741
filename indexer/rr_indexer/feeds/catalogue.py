"""Every format that can be read. A new one is a module in `formats/`, and a line in `FORMATS`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import cast

from rr_indexer.feeds.feed_input import FeedInput, ReaderOutput
from rr_mappings.errors import UsageError
from rr_mappings.settings.feeds import FeedSettings

Reader = Callable[[FeedInput], Iterator[ReaderOutput]]


@dataclass(frozen=True, slots=True)
class FeedFormat:
    reader: str
    """A function in `formats/`. Named, not imported, so that its library is loaded only when it is met."""
    suffixes: str = ""
    """With spaces between. Mail attachments are read if they have one."""
    opening: str | None = None
    """A pattern for how a text in this format begins. It outranks the guesses in `detection`."""
    magic: bytes | None = None
    """A pattern for the first bytes of a binary format, which is known by nothing else."""

    def load_reader(self) -> Reader:
        module, _, function = self.reader.partition(".")
        return cast(Reader, getattr(import_module(f"rr_indexer.feeds.formats.{module}"), function))


MUC_HEADING = r"(?m)^ *((?:DEV|TST\d)-MUC\d-\d{4})(?: +\(.*\))?[ \t]*$"

FORMATS = {
    "json": FeedFormat("json_files.read_json", ".json .jsonl .ndjson .ninjs"),
    "csv": FeedFormat("tables.read_csv", ".csv .psv"),
    "tsv": FeedFormat("tables.read_tsv", ".tsv .tab"),
    "text": FeedFormat("plain_text.read_text", ".txt .text"),
    "markdown": FeedFormat("markdown.read_markdown", ".md .markdown"),
    "html": FeedFormat("web_pages.read_html", ".html .htm .xhtml .shtml"),
    "xml": FeedFormat("xml_files.read_xml", ".xml .rss .atom .rdf .nitf .nml .newsml"),
    "sgml": FeedFormat("sgml.read_sgml", ".sgm .sgml .trec"),
    "muc": FeedFormat("muc.read_muc", opening=MUC_HEADING),
    "email": FeedFormat("mail.read_mail", ".eml .mbox .mbx"),
    "gzip": FeedFormat("archives.read_gzip", ".gz", magic=rb"\x1f\x8b"),
    "bzip2": FeedFormat("archives.read_bzip2", magic=rb"BZh[1-9](1AY&SY|\x17rE8P\x90)"),
    "xz": FeedFormat("archives.read_xz", magic=rb"\xfd7zXZ\0"),
    "zip": FeedFormat("archives.read_zip", ".zip .docx", magic=rb"PK(\x03\x04|\x05\x06)"),
    "tar": FeedFormat("archives.read_tar", magic=rb"(?s).{257}ustar(\x0000|  \0)"),
    "pdf": FeedFormat("pdf.read_pdf", ".pdf", magic=rb"\s{0,1024}%PDF-"),
}
TEXT_FORMATS = {name: format for name, format in FORMATS.items() if format.magic is None}


def check_named_format(settings: FeedSettings) -> None:
    if settings.format is not None and settings.format not in TEXT_FORMATS:
        raise UsageError(
            f"There is no format of text called {settings.format!r}: choose from {', '.join(TEXT_FORMATS)}."
        )
