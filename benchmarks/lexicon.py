"""Schiffman and McKeown's tables, redone for each unit and measure on a store that holds news/allsides.

python -m benchmarks.lexicon DATA_FOLDER STORE
"""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import numpy as np
from threadpoolctl import threadpool_limits

from rr_indexer.evaluation.lexicon import Gold, Judged, judge, noun_lists, read_gold, resampled
from rr_indexer.ingestion.related_terms.recount import stored_articles
from rr_indexer.lexicon.build import rank
from rr_indexer.lexicon.corpus import Corpus, open_corpus
from rr_indexer.lexicon.counting import count_pairs
from rr_indexer.lexicon.lists import Lists
from rr_indexer.lexicon.terms import Terms, choose_terms
from rr_indexer.lexicon.usage import read_usage
from rr_mappings.associations import look_up
from rr_mappings.opening import open_store
from rr_mappings.settings import Settings
from rr_mappings.settings.lexicon import CountBy, LexiconSettings, Measure, Unit
from rr_mappings.store import Store, Table

UNITS: tuple[Unit, ...] = get_args(Unit)
MEASURES: tuple[Measure, ...] = get_args(Measure)
COMBINED: tuple[tuple[Unit, Unit], ...] = (
    ("subjects-5", "paragraph"),
    ("subjects-5", "sentence"),
    ("clause", "paragraph"),
)
CROSS_REFERENCED = "dice, cross-referenced"
NOUNS_ONLY = LexiconSettings(max_nouns=5000, max_compounds=0, max_entities=0)
COLUMNS = ("Pairs kept", "Words covered", "Gold words covered", "P@10", "Precision")


@dataclass(frozen=True, slots=True)
class Result:
    lists: Lists
    judged: Judged

    @classmethod
    def of(cls, lists: Lists, terms: Terms, gold: Gold) -> "Result":
        nouns: dict[str, list[str]] = {}
        for term, associate in zip(lists.term.tolist(), lists.associate.tolist(), strict=True):
            nouns.setdefault(terms.nouns[term], []).append(terms.nouns[associate])
        return cls(lists, judge(gold, nouns))

    @property
    def cells(self) -> list[Any]:
        sizes = [f"{len(self.lists.term):,}", f"{len(np.unique(self.lists.term)):,}"]
        return [*sizes, self.judged.covered, self.judged.p_at_10, self.judged.precision]


def table(title: str, headers: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    names = list(headers)
    print(f"\n### {title}\n\n| {' | '.join(names)} |\n{'|---' * len(names)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def gain(before: Judged, after: Judged) -> str:
    """In points of precision, with a paired bootstrap interval."""
    changes = resampled(after.right, after.returned) - resampled(before.right, before.returned)
    low, high = np.percentile(changes, [2.5, 97.5])
    return f"{after.precision.value - before.precision.value:+.1f} ({low:+.1f} to {high:+.1f})"


def halves(store: Store, gold: Gold) -> None:
    lists, terms = noun_lists(look_up(store, gold), gold), list(gold)
    parts = {"odd lines (settings were chosen on these)": terms[::2], "even lines": terms[1::2], "all": terms}
    judged = {name: judge({term: gold[term] for term in part}, lists) for name, part in parts.items()}
    rows = ([name, len(each.right), each.covered, each.p_at_5, each.p_at_10] for name, each in judged.items())
    table("The store's lexicon", ["Gold words", "Words", "Covered", "P@5", "P@10"], rows)


def experiments(corpus: Corpus, gold: Gold) -> None:
    terms = choose_terms(corpus, NOUNS_ONLY)
    usage = read_usage(corpus, terms)

    def run(unit: Unit, count_by: CountBy, measures: Iterable[Measure]) -> dict[str, Result]:
        pairs = count_pairs(corpus, terms, unit, count_by, NOUNS_ONLY.min_count)
        each = {measure: NOUNS_ONLY.model_copy(update={"measure": measure}) for measure in measures}
        lists: dict[str, Lists] = {
            name: rank(pairs, terms, usage, settings) for name, settings in each.items()
        }
        lists[CROSS_REFERENCED] = lists["dice"].cross_referenced()
        return {name: Result.of(found, terms, gold) for name, found in lists.items()}

    results = {unit: run(unit, "unit", MEASURES) for unit in UNITS}
    for name in ("dice", CROSS_REFERENCED, *(measure for measure in MEASURES if measure != "dice")):
        table(name, ["Unit", *COLUMNS], ([unit, *results[unit][name].cells] for unit in UNITS))
    dice = {unit: results[unit]["dice"] for unit in UNITS}
    agreed = {units: dice[units[0]].lists.agreeing_with(dice[units[1]].lists) for units in COMBINED}
    rows = ([" and ".join(units), *Result.of(lists, terms, gold).cells] for units, lists in agreed.items())
    table("dice, combined evidence", ["Units", *COLUMNS], rows)
    table(
        "Gains in precision",
        [
            "Unit",
            "Cross-referencing, over Dice",
            "Dice, over paragraphs",
            "Cross-referenced, over paragraphs",
        ],
        (
            [
                unit,
                gain(dice[unit].judged, results[unit][CROSS_REFERENCED].judged),
                *(
                    gain(results["paragraph"][name].judged, results[unit][name].judged)
                    for name in ("dice", CROSS_REFERENCED)
                ),
            ]
            for unit in UNITS
        ),
    )
    spread = {by: run("paragraph", by, MEASURES) for by in get_args(CountBy) if by != "unit"}
    rows = (
        [by, *(found[measure].judged.p_at_10 for measure in MEASURES)]
        for by, found in {"unit": results["paragraph"], **spread}.items()
    )
    table("Dispersion: P@10 over paragraphs", ["Counted by", *MEASURES], rows)


def main(data: Path, location: str) -> None:
    gold = read_gold(data / "associations" / "usf.jsonl")
    with open_store(Settings(store=location)) as store, threadpool_limits(1):
        halves(store, gold)
        with open_corpus(stored_articles(store), store.count(Table.DOCUMENTS), parsed=True) as corpus:
            print(
                f"\n{corpus.articles:,} articles, {corpus.copies:,} copies, {corpus.tokens:,} tokens counted"
            )
            experiments(corpus, gold)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
