"""The text of a PDF file is one article."""

import io
import logging
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import pypdf
from pypdf.errors import DependencyError, FileNotDecryptedError, PyPdfError

from rr_indexer.feeds.feed_input import FeedInput, ReaderOutput
from rr_indexer.feeds.limits import MAX_PDF_PAGES, BadInputError, check_count
from rr_indexer.feeds.paragraphs import one_line, split_paragraphs, split_title
from rr_indexer.feeds.stories import Story, filled

logging.getLogger("pypdf").addHandler(logging.NullHandler())

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_BROKEN_WORD = re.compile(r"(?<=[a-z])[-\xad] ?\n(?=[a-z])")
_PAGE_NUMBER = re.compile(r"\W*(page )?#( (of|/) #)?\W*", re.IGNORECASE)
_DAY = re.compile(r"(?:D:)?(\d{8})")
_NOT_A_TITLE = re.compile(r"untitled|Microsoft Word - |.*\.\w{3,4}$", re.IGNORECASE)


@dataclass(slots=True)
class _Line:
    text: str = ""
    y: float = 0
    size: float = 0
    """Of its type; 0 if its place is not known."""


def read_pdf(feed_input: FeedInput) -> Iterator[ReaderOutput]:
    try:
        reader = pypdf.PdfReader(io.BytesIO(feed_input.read_bytes()))
        pages = list(_pages(reader, feed_input))
        info = reader.metadata or pypdf.DocumentInformation()
        stated, author, created = (
            one_line(str(value or "")) for value in (info.title, info.author, info.creation_date_raw)
        )
    except (FileNotDecryptedError, DependencyError):
        raise BadInputError("the PDF is encrypted; save a copy with no password") from None
    except PyPdfError as error:
        raise BadInputError(f"the PDF is cut short or damaged ({error})") from None
    lines = "\n".join(line.strip() for page in _without_running_heads(pages) for line in _spaced(page))
    paragraphs = split_paragraphs(_BROKEN_WORD.sub("", lines.translate(_LIGATURES)))
    if not paragraphs:
        raise BadInputError("the PDF has no text; if it is a scan, run OCR on it first")
    title, text = split_title(paragraphs)
    day = _DAY.match(created)
    title = title or ("" if _NOT_A_TITLE.match(stated) else stated)
    yield Story(feed_input.name, title, text, day and day[1], extra=filled(author=author))


def _pages(reader: pypdf.PdfReader, feed_input: FeedInput) -> Iterator[list[_Line]]:
    check_count(len(reader.pages), MAX_PDF_PAGES, "pages")
    for page in reader.pages:
        contents = page.get_contents()
        size = 0 if contents is None else len(contents.get_data())
        if size > feed_input.record_limit:
            raise feed_input.record_too_large("page")
        feed_input.meter.count_unpacked(size)
        yield _lines(page)


def _lines(page: pypdf.PageObject) -> list[_Line]:
    lines = [_Line()]

    def visit(text: str, outer: Any, inner: Any, _font: Any, size: float) -> None:
        matrix = pypdf.mult(inner, outer)
        first, *others = text.split("\n")
        if first.strip() and not lines[-1].size:
            lines[-1].y, lines[-1].size = matrix[5], size * math.hypot(matrix[2], matrix[3])
        lines[-1].text += first
        lines.extend(map(_Line, others))

    page.extract_text(visitor_text=visit)
    return [line for line in lines if line.text.strip()]


def _without_running_heads(pages: list[list[_Line]]) -> Iterator[list[_Line]]:
    """Leave out page numbers, and lines that stand at the top or the foot of most pages."""
    edges = Counter(shape for lines in pages for shape in set(map(_shape, lines[:1] + lines[-1:])))

    def is_furniture(line: _Line) -> bool:
        return edges[_shape(line)] > max(2, len(pages) // 2) or bool(
            _PAGE_NUMBER.fullmatch(_shape(line)[0][:40])
        )

    for lines in pages:
        if len(lines) > 1:
            lines = lines[is_furniture(lines[0]) : len(lines) - is_furniture(lines[-1])]
        yield lines


def _shape(line: _Line) -> tuple[str, str]:
    return re.sub(r"\d+", "#", line.text.strip()), f"{line.size:.0f}"


def _spaced(lines: list[_Line]) -> Iterator[str]:
    """A page's lines, with an empty one wherever the type changes size or the gap widens."""
    gaps = sorted(gap for above, below in pairwise(lines) if (gap := above.y - below.y) >= below.size > 0)
    usual_gap = gaps[len(gaps) // 5] if gaps else math.inf
    yield from (line.text for line in lines[:1])
    for above, below in pairwise(lines):
        resized = not math.isclose(above.size, below.size, rel_tol=0.12)
        if above.size and below.size and (resized or above.y - below.y > 1.3 * usual_gap):
            yield ""
        yield below.text
