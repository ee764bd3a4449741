"""`rr-index evaluate lexicon`."""

from pathlib import Path
from typing import Annotated

import typer

from rr_mappings.settings import Settings
from rr_plugins.cli.options import AsJson, with_settings
from rr_plugins.cli.output import out, plain_table, warn, write_json
from rr_plugins.views.scores import lexicon_scores_json


@with_settings
def evaluate_lexicon(
    settings: Settings,
    gold: Annotated[Path, typer.Argument(help='JSON Lines of {"term": "wheat", "associates": ["grain"]}.')],
    as_json: AsJson = False,
) -> None:
    """Score the store's lists of nouns against your own, with 95% bootstrap intervals."""
    from rr_indexer.evaluation.lexicon import judge, noun_lists, read_gold
    from rr_indexer.ingestion.related_terms.generations import freshness
    from rr_mappings.associations import look_up
    from rr_mappings.opening import open_store

    right = read_gold(gold)
    with open_store(settings) as store:
        judged = judge(right, noun_lists(look_up(store, right), right))
        if not (state := freshness(store)).terms:
            warn(f"The lexicon is {state.summary}.")
    counts = {"terms": len(right), "covered": judged.covered, "pairs": int(judged.returned.sum())}
    scores = {"p@5": judged.p_at_5, "p@10": judged.p_at_10, "precision": judged.precision}
    if as_json:
        write_json(lexicon_scores_json(counts, scores))
        return
    table = plain_table("", "")
    for name, figure in (counts | scores).items():
        table.add_row(name.capitalize(), str(figure))
    out.print(table)
