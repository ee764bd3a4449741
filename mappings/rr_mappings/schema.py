"""The JSON mapping of each table, in today's format."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

from rr_mappings.store import Table


@cache
def index_definition(table: Table) -> dict[str, Any]:
    """The body that creates the table's index."""
    definition: dict[str, Any] = json.loads((files("rr_mappings") / "indices" / f"{table}.json").read_bytes())
    return definition


def fields_of(table: Table) -> frozenset[str]:
    return frozenset(index_definition(table)["mappings"]["properties"])


def keys_of(table: Table) -> list[str]:
    """The fields by which rows can be found."""
    return list(index_definition(table)["mappings"]["_meta"]["keys"])


def alias_of(name: str, table: Table) -> str:
    return f"{name}-{table}"
