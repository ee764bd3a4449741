"""`rr-index evaluate search`: plain against expanded search, on the user's own judgements."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rr_mappings.errors import UsageError
from rr_mappings.settings import Settings
from rr_mappings.store import MAX_HITS
from rr_plugins.cli.options import AsJson, with_settings
from rr_plugins.cli.output import out, plain_table, printable, warn, write_json
from rr_plugins.cli.steering import Wide
from rr_plugins.views.scores import search_scores_json

if TYPE_CHECKING:
    from rr_expansion.evaluation.scoring import Comparison

_SHOWN = 5


@with_settings
def evaluate_search(
    settings: Settings,
    queries: Annotated[Path, typer.Option(metavar="TSV", help="Lines of id<TAB>query.")],
    qrels: Annotated[
        Path, typer.Option(metavar="FILE", help="TREC judgements: query-id 0 document-id grade.")
    ],
    size: Annotated[int, typer.Option(min=1, max=MAX_HITS, help="Hits to score for each query.")] = 1000,
    wide: Wide = False,
    as_json: AsJson = False,
) -> None:
    """Compare plain and expanded search on your own queries and judgements."""
    from rr_expansion import Rewriter, Steering, open_store
    from rr_expansion.evaluation.runs import read_queries, run_queries
    from rr_expansion.evaluation.scoring import compare, read_judgements, scores_of

    asked, judgements = read_queries(queries), read_judgements(qrels)
    judged = {id: text for id, text in asked.items() if any(g > 0 for g in judgements.get(id, {}).values())}
    if not judged:
        raise UsageError(
            f"No query in {queries} has a relevant document in {qrels}: check that their ids agree."
        )
    if len(judged) < len(asked):
        warn(
            f"{len(asked) - len(judged)} of {len(asked)} queries have no relevant document, and are left out."
        )
    with open_store(settings) as store:
        plain, expanded = (
            scores_of(run_queries(store, judged, rewriter, size, Steering(wide=wide)), judgements)
            for rewriter in (None, Rewriter.of(store, settings.expansion))
        )
    comparisons = {measure: compare(plain[measure], expanded[measure]) for measure in plain}
    changes = {id: (plain["MAP"][id], expanded["MAP"][id]) for id in judged}
    if not any(map(any, changes.values())):
        warn(f"No search found a relevant document: check that {qrels} uses the store's document ids.")
    if as_json:
        write_json(search_scores_json(comparisons, changes))
    else:
        _show_measures(comparisons, len(judged))
        _show_extremes(changes, judged)


def _show_measures(comparisons: dict[str, "Comparison"], queries: int) -> None:
    table = plain_table(f"{queries} queries", ">Plain", ">Expanded", ">Change", ">Helped", ">Hurt", ">p")
    for measure, each in comparisons.items():
        change = f"{each.expanded / each.plain - 1:+.1%}" if each.plain else ""
        p_value = "" if each.p_value is None else f"{each.p_value:.3f}"
        table.add_row(
            measure,
            f"{each.plain:.3f}",
            f"{each.expanded:.3f}",
            change,
            str(each.helped),
            str(each.hurt),
            p_value,
        )
    out.print(table)
    out.print("p is from a two-sided paired t-test over the queries.", style="dim")


def _show_extremes(changes: dict[str, tuple[float, float]], texts: dict[str, str]) -> None:
    for heading, sign in (("Helped most", 1), ("Hurt most", -1)):
        gains = {id: sign * (after - before) for id, (before, after) in changes.items()}
        table = plain_table(heading, ">Plain AP", ">Expanded", "Query")
        for id in sorted((id for id in gains if gains[id] > 0), key=lambda id: -gains[id])[:_SHOWN]:
            table.add_row(printable(id), *(f"{score:.3f}" for score in changes[id]), printable(texts[id]))
        if table.rows:
            out.print()
            out.print(table)
