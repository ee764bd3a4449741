"""`rr-index evaluate names`."""

from pathlib import Path
from typing import Annotated

import typer

from rr_mappings.documents import NAME_TYPES
from rr_mappings.settings import Settings
from rr_plugins.cli.annotate import OwnFiles, UseOption, with_name_flags
from rr_plugins.cli.options import AsJson, Tagger, with_settings
from rr_plugins.cli.output import out, plain_table, write_json

_MEASURES = ("precision", "recall", "f1")


@with_settings
def evaluate_names(
    settings: Settings,
    gold: Annotated[
        Path, typer.Argument(help='JSON Lines of {"text", "mentions": [{"start", "end", "type"}]}.')
    ],
    use: UseOption = None,
    own: OwnFiles = None,
    as_json: AsJson = False,
    model: Tagger = None,
) -> None:
    """Score the name finder against labelled text, by type and after each phase."""
    from threadpoolctl import threadpool_limits

    from rr_indexer.evaluation.names import evaluate, read_labelled
    from rr_indexer.names.finder import NameFinder

    labelled = read_labelled(gold)
    finder = NameFinder(with_name_flags(settings, use, own, model).names)
    with threadpool_limits(1, "blas"):
        scores = evaluate(labelled, (finder.analyse([item.document])[0] for item in labelled))
    if as_json:
        write_json(scores)
        return
    types = plain_table("Type", ">Precision", ">Recall", ">F1", ">Labelled")
    for kind, score in {"All names": scores["names"], **scores["types"]}.items():
        types.add_row(kind, *(f"{score[measure]:.1f}" for measure in _MEASURES), f"{score['labelled']:,}")
    phases = plain_table("P, R, F1 after", *(f">{kind}" for kind in NAME_TYPES), ">All names")
    for phase, by_type in scores["phases"].items():
        cells = (" ".join(f"{by_type[kind][m]:3.0f}" for m in _MEASURES) for kind in (*NAME_TYPES, "names"))
        phases.add_row(phase, *cells)
    out.print(types, "", phases)
