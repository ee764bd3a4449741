"""Files of queries, and the rankings that they give."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import quote

from rr_expansion.records import Steering
from rr_expansion.rewriter import Rewriter, check_query, unexpanded
from rr_mappings.errors import UsageError
from rr_mappings.query import Bool, Query
from rr_mappings.store import Hit, SearchRequest, Store

RUN_DEPTH = 1000


def trec_id(document: str) -> str:
    """Spaces separate the columns of a run, so those in an id are written as in a URL."""
    return re.sub(r"\s", lambda space: quote(space[0]), document)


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
        id, _, text = (part.strip(" ") for part in line.rstrip().partition("\t"))
        if id.startswith('"'):  # as spreadsheets quote every cell
            id, text = (cell.removeprefix('"').removesuffix('"').replace('""', '"') for cell in (id, text))
        try:
            if "\t" not in line or "\t" in text.strip() or len(id.split()) != 1:
                raise UsageError("Write an id without spaces, a tab, and the query.")
            if id in queries:
                raise UsageError(f"The id {id} was used before.")
            check_query(text)
        except UsageError as error:
            raise UsageError(f"{file}, line {number}: {error}") from None
        queries[id] = text.strip()
    if not queries:
        raise UsageError(f"{file} has no queries.")
    return queries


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
