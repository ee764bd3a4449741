"""An endless stream of training batches, each freshly varied."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from rr_indexer.names.features import FEATURES, FIRST_LIST_ROW, UNKNOWN_WORD, feature_rows
from rr_indexer.names.guesses import BEGIN, INSIDE, LABELS, LAST, UNIT
from rr_indexer.names.lists import Listed, listed_words
from rr_indexer.names.network import FARTHEST
from rr_indexer.names.page import Page, lay_out
from rr_indexer.names.rare_words import rare_rows
from rr_indexer.names.vocabulary import Vocabulary, grown
from rr_indexer.text.stops import StopModel
from rr_indexer.text.tokens import Indices, Tokeniser
from training.examples import Example
from training.pieces import cut, joined
from training.restyling import headline, recased, relaid
from training.substitution import Pools, Substitution
from training.wire_copy import WireCopy

NO_TAG = -100
UNLABELLED, LABELLED, LABELLED_BUT_FOR_MISC = range(3)
MADE_UP = "wire copy"
_WORDS_KEPT = 500_000
_BLANKS = {"pages": -1, "tags": NO_TAG, "numbers": 0, "contexts": 0, "families": 0, "labelled": UNLABELLED}


@dataclass(frozen=True, slots=True)
class Diet:
    sources: Mapping[str, list[Example]]
    shares: Mapping[str, float]
    """Of the characters, by source."""
    pools: Pools
    known: Mapping[str, int]
    rare_hashes: Any
    substitution: float = 0.45
    word_dropout: float = 0.2


def varied_examples(diet: Diet, random: Random) -> Iterator[Example]:
    wire = WireCopy(diet.pools, random)
    countries = frozenset(diet.pools["country"])
    served = dict.fromkeys(diet.shares, 0.0)
    while True:
        source = min(served, key=served.__getitem__)
        if source == MADE_UP:
            example, pieces = Example("", []), wire.make("story")
        else:
            example = random.choice(diet.sources[source])
            pieces = cut(example)
            if random.random() < diet.substitution:
                pieces = list(map(Substitution(diet.pools, countries, wire.body, random), pieces))
            body = pieces = relaid(pieces, random)
            if len(example.text) > 500 and example.names is not None:
                if random.random() < 0.15:
                    pieces = [*wire.make("dateline"), *pieces]
                for _ in range(random.choice((0, 0, 1, 1))):
                    pieces = [*headline(body, random), *pieces]
        example = joined(recased(pieces, random), example)
        served[source] += len(example.text) / diet.shares[source]
        yield example


def token_labels(example: Example, page: Page) -> Any:
    labels = np.zeros((len(page.words), LABELS), np.float32)
    labels[:, 0] = 1
    if example.names:
        starts, ends, odds = (np.array(column) for column in zip(*example.names, strict=True))
        firsts, lasts = page.ends.searchsorted(starts, "right"), page.starts.searchsorted(ends) - 1
        lengths = (lasts - firsts + 1).clip(0)
        names = np.arange(len(lengths)).repeat(lengths)
        tokens = np.arange(len(names)) - (lengths.cumsum() - lengths)[names] + firsts[names]
        places = np.array([[INSIDE, LAST], [BEGIN, UNIT]])[
            1 * (tokens == firsts[names]), 1 * (tokens == lasts[names])
        ]
        labels[tokens] = 0
        labels[tokens, 0] = odds[names, 0]
        labels[tokens[:, None], 1 + places[:, None] + 4 * np.arange(4)] = odds[names, 1:]
    return labels


def _columns(example: Example, page: Page, number: int, offset: int) -> dict[str, Any]:
    size = len(page.words)
    codes = np.frombuffer(example.tags.encode(), np.uint8)[page.starts].astype(np.intp) - ord("0")
    labelled = (
        UNLABELLED if example.names is None else LABELLED if example.has_misc else LABELLED_BUT_FOR_MISC
    )
    return {
        "numbers": page.numbers,
        "contexts": page.contexts(),
        "families": np.unique(page.families, return_inverse=True)[1] + offset,
        "pages": np.full(size, number),
        "tags": np.where(codes < 0, NO_TAG, codes),
        "labelled": np.full(size, labelled),
        "labels": token_labels(example, page),
    }


def _with_words_hidden(rows: Indices, share: float, generator: np.random.Generator) -> Indices:
    """So that the tagger learns what to do with words that are rare, or unknown, or in no list.

    The last column is the word's row among the rare words.
    """
    common = (rows[:, 1] - FIRST_LIST_ROW) & Listed.COMMON_WORD.value > 0
    chances = generator.random((2, len(rows))) / np.where(common, share / 8, share)
    rows[chances[0] < 1, 0] = UNKNOWN_WORD
    rows[chances[0] < 0.35, -1] = 0
    rows[(chances[1] < 0.7) | (chances[0] < 0.5), 1] = FIRST_LIST_ROW
    return rows


def batches(diet: Diet, tokens: int, seed: int) -> Iterator[dict[str, Any]]:
    examples = varied_examples(diet, Random(seed))
    generator = np.random.default_rng(seed)
    tokeniser, stop_model, listed = Tokeniser(), StopModel(), listed_words()
    blank = {name: np.full(FARTHEST, value) for name, value in _BLANKS.items()}
    blank["labels"] = np.eye(LABELS, dtype=np.float32)[[0] * FARTHEST]
    while True:
        vocabulary, rows, described = Vocabulary(), np.zeros((0, len(FEATURES) + 1), np.intp), 0
        while len(vocabulary) < _WORDS_KEPT:
            parts, size = [blank], FARTHEST
            while size < tokens:
                example = next(examples)
                page = lay_out(example.text, tokeniser, vocabulary, stop_model)
                parts += [_columns(example, page, len(parts) // 2, size), blank]
                size += len(page.words) + FARTHEST
            if new := list(vocabulary.since(described)):
                features = [feature_rows(word, key, listed.get(key, 0), diet.known) for word, key in new]
                rare = rare_rows([key for _, key in new], diet.rare_hashes)
                rows, described = grown(rows, described, np.column_stack([features, rare])), len(vocabulary)
            batch = {name: np.concatenate([part[name] for part in parts]) for name in blank}
            used, batch["numbers"] = np.unique(batch["numbers"], return_inverse=True)
            shown = _with_words_hidden(rows[used], diet.word_dropout, generator)
            batch["used"], places = np.unique(shown[:, :-1], return_inverse=True)
            yield batch | {
                "rows": shown[:, :-1],
                "rare": shown[:, -1],
                "places": places.reshape(len(shown), -1),
            }
