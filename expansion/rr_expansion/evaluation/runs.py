"""Files of queries, and the rankings that they give."""

import csv
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import quote

from rr_expansion.records import Steering
from rr_expansion.rewriter import MAX_QUERY_LENGTH, Rewriter, check_query, unexpanded
from rr_mappings.errors import UsageError
from rr_mappings.query import Bool, Query
from rr_mappings.store import Hit, SearchRequest, Store

RUN_DEPTH = 1000

_SPACE_OR_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def trec_id(id: str) -> str:
    """Spaces separate a run's columns, and a terminal obeys controls, so both are written as in a URL."""
    return _SPACE_OR_CONTROL.sub(lambda found: quote(found[0]), id)


def numbered_lines(file: Path) -> Iterator[tuple[int, str]]:
    """Those that are not blank."""
    try:
        lines = file.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeError:
        raise UsageError(f"{file} is not in UTF-8: save it in that encoding.") from None
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def read_queries(file: Path) -> dict[str, str]:
    """Lines of `id<TAB>query`."""
    queries: dict[str, str] = {}
    for number, line in numbered_lines(file):
        try:
            id, text = _id_and_query(line)
            if id in queries:
                raise UsageError(f"The id {id} was used before.")
            check_query(text)
        except UsageError as error:
            raise UsageError(f"{file}, line {number}: {error}") from None
        queries[id] = text
    if not queries:
        raise UsageError(f"{file} has no queries.")
    return queries


def _id_and_query(line: str) -> tuple[str, str]:
    # Only a spreadsheet, which quotes the id too, means quotes as the edges of a cell.
    quote_mark = '"' if line.lstrip(" ").startswith('"') else None
    try:
        id, *cells = next(csv.reader([line], delimiter="\t", quotechar=quote_mark, skipinitialspace=True))
    except csv.Error:
        raise UsageError(f"The query is longer than {MAX_QUERY_LENGTH:,} characters.") from None
    if not cells or len(id.split()) != 1:
        raise UsageError("Write an id without spaces, a tab, and the query.")
    text, *surplus = [cell.strip() for cell in cells if cell.strip()] or [""]
    if surplus:
        raise UsageError("There is a column too many: write only an id, a tab, and the query.")
    return id.strip(), text


def run_queries(
    store: Store,
    queries: Mapping[str, str],
    rewriter: Rewriter | None,
    depth: int = RUN_DEPTH,
    steering: Steering = Steering(),  # noqa: B008
    filters: tuple[Query, ...] = (),
) -> Iterator[tuple[str, tuple[Hit, ...]]]:
    """Each query is read as plain words. Without a rewriter it is not expanded."""
    for id, text in queries.items():
        if rewriter:
            query = rewriter.expand(text, steering, operators=False, named=False).query
        else:
            query = unexpanded(text, operators=False).query
        query = Bool(must=(query,), filter=filters) if filters else query
        yield id, store.search(SearchRequest(query, depth, fields=())).hits
