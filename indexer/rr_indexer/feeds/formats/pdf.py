"""The text of a PDF file is one article."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator

import pypdf
from pypdf.errors import DependencyError, FileNotDecryptedError, PyPdfError

from rr_indexer.feeds.limits import MAX_PDF_PAGES, BadInputError
from rr_indexer.feeds.paragraphs import one_line, split_paragraphs, split_title
from rr_indexer.feeds.source import Found, Source
from rr_indexer.feeds.stories import Story, filled

logging.getLogger("pypdf").addHandler(logging.NullHandler())

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_BROKEN_WORD = re.compile(r"(?<=[a-z])[-\xad] ?\n(?=[a-z])")
_PAGE_NUMBER = re.compile(r"\W*(page )?#( (of|/) #)?\W*", re.IGNORECASE)
_DAY = re.compile(r"(?:D:)?(\d{8})")
_NOT_A_TITLE = re.compile(r"untitled|Microsoft Word - |.*\.\w{3,4}$", re.IGNORECASE)


def read_pdf(source: Source) -> Iterator[Found]:
    try:
        reader = pypdf.PdfReader(io.BytesIO(source.read_bytes()))
        pages = list(_pages(reader, source))
        info = reader.metadata or pypdf.DocumentInformation()
        stated, author, created = (
            one_line(str(value or "")) for value in (info.title, info.author, info.creation_date_raw)
        )
    except (FileNotDecryptedError, DependencyError):
        raise BadInputError("the PDF is encrypted; save a copy with no password") from None
    except PyPdfError as error:
        raise BadInputError(f"the PDF is cut short or damaged ({error})") from None
    lines = "\n".join(_without_running_heads(pages))
    paragraphs = split_paragraphs(_BROKEN_WORD.sub("", lines.translate(_LIGATURES)))
    if not paragraphs:
        raise BadInputError("the PDF has no text; if it is a scan, run OCR on it first")
    title, text = split_title(paragraphs)
    day = _DAY.match(created)
    title = title or ("" if _NOT_A_TITLE.match(stated) else stated)
    yield Story(source.name, title, text, day and day[1], extra=filled(author=author))


def _pages(reader: pypdf.PdfReader, source: Source) -> Iterator[list[str]]:
    if len(reader.pages) > MAX_PDF_PAGES:
        raise BadInputError(f"the PDF has more than {MAX_PDF_PAGES:,} pages, which is the limit")
    for page in reader.pages:
        contents = page.get_contents()
        size = 0 if contents is None else len(contents.get_data())
        if size > source.record_limit:
            raise source.record_too_large("page")
        source.meter.count_unpacked(size)
        yield page.extract_text().strip().splitlines()


def _without_running_heads(pages: list[list[str]]) -> Iterator[str]:
    """Leave out page numbers, and lines that stand at the top or the foot of most pages."""
    edges = Counter(shape for lines in pages for shape in set(map(_shape, lines[:1] + lines[-1:])))
    for lines in pages:
        for index, line in enumerate(lines):
            if index in (0, len(lines) - 1):
                shape = _shape(line)
                if _PAGE_NUMBER.fullmatch(shape[:40]) or (
                    len(lines) > 2 and edges[shape] > max(2, len(pages) // 2)
                ):
                    continue
            yield line


def _shape(line: str) -> str:
    return re.sub(r"\d+", "#", line.strip())
