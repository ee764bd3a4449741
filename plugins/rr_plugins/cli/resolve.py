"""`rr-index resolve` and `rr-index evaluate identity`: identity over a file's own mentions, with no store."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from rr_mappings.errors import UsageError
from rr_mappings.settings import Settings
from rr_plugins.cli.options import AsJson, with_settings
from rr_plugins.cli.output import out, plain_table, write_json, write_json_lines
from rr_plugins.views.scores import identity_scores_json

if TYPE_CHECKING:
    from rr_indexer.identity.models import Method

File = Annotated[
    Path, typer.Argument(help='JSON Lines of {"id", "text", "mentions": [{"start", "end", "type"}]}, or -.')
]


class Model(StrEnum):
    SAME_STRING = "same-string"
    SOFT_TFIDF = "soft-tfidf"
    ONE = "1"
    TWO = "2"
    THREE = "3"
    CONTEXT = "context"


@with_settings
def resolve(
    settings: Settings,
    file: File,
    model: Annotated[Model, typer.Option(help="A model, or one of the two baselines.")] = Model.CONTEXT,
) -> None:
    """Work out which of a file's mentions mean the same entity, and write its lines with "entity" set."""
    from rr_indexer.evaluation.marked import read_marked
    from rr_indexer.identity import models

    lines = read_marked(file)
    resolved = models.resolve([line.annotated for line in lines], cast("Method", model), settings.identity)
    write_json_lines(line.with_entities_of(one) for line, one in zip(lines, resolved, strict=True))


@with_settings
def evaluate_identity(
    settings: Settings,
    file: File,
    chosen: Annotated[
        list[Model] | None,
        typer.Option("--model", help="Score only this; may be repeated.", show_default="all"),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score the models and baselines against the "entity" labels on a file's mentions."""
    from rr_indexer.evaluation.identity import judge, scores
    from rr_indexer.evaluation.marked import read_marked
    from rr_indexer.identity import models

    gold = [line.annotated for line in read_marked(file)]
    if not judge(gold, gold):
        raise UsageError(f'No name in {file} has an "entity", so there is nothing to score against.')
    results = {
        model.value: scores(judge(gold, models.resolve(gold, cast("Method", model), settings.identity)))
        for model in chosen or Model
    }
    if as_json:
        write_json(identity_scores_json(results))
        return
    kinds = list(next(iter(results.values())))[3:]
    table = plain_table("F1", ">B-cubed", ">Pairs", ">Unlike pairs", *(f">{kind.title()}" for kind in kinds))
    for model, own in results.items():
        table.add_row(f"Model {model}" if model.isdigit() else model, *(f"{s.f1:.1f}" for s in own.values()))
    out.print(table)
