"""Drafts labels for the news with the shipped tagger, and queues first the sentences that teach most."""

import argparse
import heapq
import re
from collections import Counter
from collections.abc import Iterator
from multiprocessing import Pool
from pathlib import Path
from typing import Any

from rr_indexer.names.finder import NameFinder
from rr_indexer.names.guesses import KINDS
from rr_indexer.names.markup import Markup
from rr_mappings.settings.names import NameSettings
from training.examples import write_lines
from training.news import POLITICS, SOURCES, Passage, articles

_INNER_CAPITAL = re.compile(r"[a-z,] ([A-Z]\w+)")
_PASSAGE_CHARACTERS = 2500
_PASSAGES_A_JOB = 1500
_WORTH_OF_A_NEW_NAME = 0.12
"""Beside the doubt in a name: the tagger can be sure, and wrong."""
_COST_OF_A_SENTENCE = 8
_LONGEST_SENTENCE = 120


def _cuts(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    while (end := text.find("\n\n", start + _PASSAGE_CHARACTERS, len(text) - _PASSAGE_CHARACTERS // 3)) > 0:
        yield start, end
        start = end + 2
    yield start, len(text)


def most_novel(texts: dict[str, Passage], words: int) -> Iterator[str]:
    """The texts whose names are seldom seen in the others."""
    names = {text: set(_INNER_CAPITAL.findall(text)) for text in texts}
    counts = Counter(name for found in names.values() for name in found)
    for text in sorted(
        texts, key=lambda t: -sum(counts[n] ** -0.4 for n in sorted(names[t])) / (len(t) + 500)
    ):
        if words <= 0:
            return
        words -= text.count(" ")
        yield text


def chosen_passages(data: Path, political_words: int) -> Iterator[tuple[Passage, str]]:
    for source in SOURCES:
        texts = {
            text[start:end]: Passage(source, name, start, end)
            for name, text in articles(data, source)
            for start, end in _cuts(text)
            if text[start:end].strip()
        }
        for text in most_novel(texts, political_words) if source == POLITICS else texts:
            yield texts[text], text


def _drafted(passages: list[tuple[Passage, str]]) -> list[dict[str, Any]]:
    finder = NameFinder(NameSettings())
    return [
        {"passage": passage, "text": text, "sentences": list(_sentences(finder.mark_up(text)))}
        for passage, text in passages
    ]


def _sentences(markup: Markup) -> Iterator[dict[str, Any]]:
    page, scores = markup.page, markup.scores
    starts, ends = page.starts.tolist(), page.ends.tolist()
    doubts = dict(zip(scores.candidates.tolist(), (1 - scores.labels.max(1)).tolist(), strict=True))
    claims = sorted(claim[:3] for claim in markup.found if claim.kind in KINDS)
    edges = [*page.sentences.tolist(), len(starts)]
    first = 0
    for end in edges[1:]:
        if any(start < end < stop for start, stop, _ in claims):
            continue
        names = [claim for claim in claims if first <= claim[0] < end]
        worth = {
            markup.keys[token]: doubts[token]
            for token in range(first, end)
            if doubts.get(token, 0) > 0.03 and not markup.claims[token]
        }
        for start, stop, kind in names:
            guess = markup.guess_at.get(start)
            doubt = 1 - guess.sureness if guess and guess[1:3] == (stop, kind) else 0.5
            worth[markup.key(start, stop)] = doubt + _WORTH_OF_A_NEW_NAME
        yield {
            "span": (starts[first], ends[end - 1]),
            "names": [(starts[start], ends[stop - 1], kind) for start, stop, kind in names],
            "worth": worth,
            "tokens": end - first,
        }
        first = end


def in_order_of_worth(drafts: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """A writing is worth less each time that it is queued, so the queue does not fill with one hard name."""
    queued: Counter[str] = Counter()

    def cost(passage: int, number: int) -> tuple[float, int, int]:
        sentence = drafts[passage]["sentences"][number]
        worth = sum(
            (doubt - _WORTH_OF_A_NEW_NAME * queued[key] / (1 + queued[key])) / (1 + queued[key]) ** 0.4
            for key, doubt in sentence["worth"].items()
        )
        return -worth / (sentence["tokens"] + _COST_OF_A_SENTENCE), passage, number

    waiting = sorted(
        cost(passage, number)
        for passage, draft in enumerate(drafts)
        for number, sentence in enumerate(draft["sentences"])
        if sentence["worth"] and sentence["tokens"] <= _LONGEST_SENTENCE
    )
    while waiting:
        _, passage, number = heapq.heappop(waiting)
        if waiting and (now := cost(passage, number)) > waiting[0]:
            heapq.heappush(waiting, now)
            continue
        sentence = drafts[passage]["sentences"][number]
        queued.update(list(sentence["worth"]))
        start, end = sentence["span"]
        yield {
            "at": (passage, number),
            "text": drafts[passage]["text"][start:end],
            "names": [(first - start, last - start, kind) for first, last, kind in sentence["names"]],
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--political-words", type=int, default=1_800_000)
    arguments = parser.parse_args()
    passages = list(chosen_passages(arguments.data, arguments.political_words))
    jobs = (passages[first : first + _PASSAGES_A_JOB] for first in range(0, len(passages), _PASSAGES_A_JOB))
    with Pool() as pool:
        drafts = [draft for done in pool.imap(_drafted, jobs) for draft in done]
    write_lines(arguments.work / "drafts.jsonl.gz", drafts)
    write_lines(arguments.work / "queue.jsonl.gz", in_order_of_worth(drafts))


if __name__ == "__main__":
    main()
