"""`rr-index evaluate entities`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rr_mappings.errors import UsageError
from rr_mappings.settings import Settings
from rr_plugins.cli.options import AsJson, with_settings
from rr_plugins.cli.output import out, plain_table, printable, warn, write_json
from rr_plugins.views.scores import entity_scores_json

if TYPE_CHECKING:
    from rr_indexer.evaluation.entities import EntityScore, Verdict

_HOLDERS_SHOWN = 3


@with_settings
def evaluate_entities(
    settings: Settings,
    gold: Annotated[
        Path,
        typer.Argument(
            help='JSON Lines of {"type": "LOCATION", "writings": ["UK", "Britain"]}, '
            'or of stored documents whose "mentions" have an "entity".'
        ),
    ],
    as_json: AsJson = False,
) -> None:
    """Score the store's entities against your own, and name those that are wrong."""
    from rr_indexer.evaluation.entities import Fault, score_store
    from rr_indexer.evaluation.entity_labels import read_entity_labels
    from rr_mappings.lookup import entities_by_id
    from rr_mappings.opening import open_store

    labels = read_entity_labels(gold)
    with open_store(settings) as store:
        score = score_store(store, labels)
        faulty = {fault.value: score.having(fault) for fault in Fault}
        ids = {holder.id for verdicts in faulty.values() for one in verdicts for holder in one.holders}
        names = {id: entity.name for id, entity in entities_by_id(store, ids, profiles=False).items()}
    if not score.entities:
        raise UsageError(f"No person, organisation or place of {gold} is in the text of a stored document.")
    if score.absent:
        warn(f"In no document, and so left out: {', '.join(label.name for label in score.absent)}.")
    if as_json:
        write_json(entity_scores_json(score, faulty, names))
    else:
        _show(score, faulty, names)


def _in_store(verdict: "Verdict", names: Mapping[str, str]) -> str:
    holders = [
        f"{holder.documents:,} as {names.get(holder.id, '')} ({holder.type.lower()}, {holder.id})"
        for holder in verdict.holders[:_HOLDERS_SHOWN]
    ]
    if more := len(verdict.holders[_HOLDERS_SHOWN:]):
        holders.append(f"and {more:,} more")
    if verdict.mixed_with:
        holders.append(f"with {', '.join(label.name for label in verdict.mixed_with)}")
    return printable("; ".join(holders))


def _show(score: "EntityScore", faulty: "Mapping[str, list[Verdict]]", names: Mapping[str, str]) -> None:
    out.print(f"{score.right:.1f}% of {len(score.entities):,} entities are right.")
    if score.non_names:
        taken = sum(bool(one.fault) for one in score.non_names)
        out.print(f"{taken:,} of {len(score.non_names):,} non-names are taken for names.")
    for fault, verdicts in faulty.items():
        if verdicts:
            heading = f"{fault.replace('_', ' ').capitalize()} ({len(verdicts):,})"
            table = plain_table(heading, "Type", ">Documents", "In the store")
            for one in verdicts:
                kind = (one.label.type or "").lower()
                table.add_row(printable(one.label.name), kind, f"{one.documents:,}", _in_store(one, names))
            out.print("", table, sep="\n")
