"""The clause, subject and prepositional-phrase finder, against the treebanks' dependencies.

python -m benchmarks.lexicon_clauses DATA_FOLDER
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rr_indexer.lexicon.arrays import Flags, Ints, tally
from rr_indexer.lexicon.clauses import PREPOSITIONAL, SUBJECT, number_clauses, parse, word_features
from rr_indexer.lexicon.units import TAG_CODES
from rr_indexer.names.finder import NameFinder
from rr_mappings.documents import Document
from rr_mappings.settings.names import NameSettings
from training.clauses import Treebank, read_dependencies
from training.treebank import read_treebank

SETS = ("pud-test", "ewt-test", "gum-test")
_FINITE = ("VBD", "VBZ", "VBP", "MD")
_IN_NOUN_PHRASE = ("DT", "JJ", "NN", "CD", "PRP$", "POS", "HYPH")


@dataclass(frozen=True, slots=True)
class Marks:
    """For each of the treebank's words."""

    clauses: Ints
    subject: Flags
    prepositional: Flags


def by_network(lemmas: Sequence[str], tags: Sequence[str], opens: Flags) -> Marks:
    syntax = parse(word_features(lemmas), np.array([TAG_CODES.get(tag, 0) for tag in tags]), opens)
    return Marks(number_clauses(syntax, opens), (syntax & SUBJECT) > 0, (syntax & PREPOSITIONAL) > 0)


def by_rules(gold: Treebank) -> Marks:
    """A sentence is a clause, its subject precedes its first finite verb; a preposition takes one phrase."""
    rows, before_verb, after_preposition = [], True, False
    for word, opens in zip(gold.words, gold.opens_sentence, strict=True):
        before_verb = (before_verb or opens) and word.tag not in _FINITE
        after_preposition = word.tag == "IN" or (after_preposition and word.tag.startswith(_IN_NOUN_PHRASE))
        rows.append((before_verb, after_preposition))
    subject, prepositional = np.array(rows).T
    return Marks(np.cumsum(gold.opens_sentence), subject, prepositional)


def from_raw_text(gold: Treebank, path: Path) -> Marks:
    """With the product's own tokens, sentences and tags. A word takes the answer for its first character."""
    documents = [Document(str(number), example.text) for number, example in enumerate(read_treebank(path))]
    lemmas: list[str] = []
    tags: list[str] = []
    starts: list[int] = []
    sentences: list[int] = []
    text = ""
    for analysis in NameFinder(NameSettings()).analyse(documents):
        sentences += [len(tags) + first for first in analysis.text.sentences]
        starts += [len(text) + start for start in analysis.text.starts]
        lemmas += analysis.text.lemmas
        tags += analysis.text.tags
        text += analysis.document.text
    places, place = [], 0
    for word in gold.words:
        start = text.find(word.text, place, place + len(word.text) + 20)
        places.append(max(start, place))
        place = start + len(word.text) if start >= 0 else place
    token = np.searchsorted(starts, places, "right") - 1
    found = by_network(lemmas, tags, np.isin(np.arange(len(tags)), sentences))
    return Marks(found.clauses[token], found.subject[token], found.prepositional[token])


def scores(gold: Treebank, found: Marks) -> list[float]:
    """F1 over the pairs of nouns in one clause, over subject nouns, and over prepositional ones."""
    nouns = np.array([word.tag.startswith("NN") for word in gold.words])

    def pairs(clauses: Ints) -> int:
        sizes = tally(clauses[nouns])[1]
        return int((sizes * (sizes - 1)).sum())

    def f1(right: Flags, given: Flags) -> float:
        return float(200 * (right & given)[nouns].sum() / (right[nouns].sum() + given[nouns].sum()))

    shared = 200 * pairs(gold.clauses << 32 | found.clauses) / (pairs(gold.clauses) + pairs(found.clauses))
    return [shared, f1(gold.subject, found.subject), f1(gold.prepositional, found.prepositional)]


def main(data: Path) -> None:
    print("| Set | Finder | Same clause | Subject | Prepositional phrase |\n|---|---|---|---|---|")
    for name in SETS:
        path = data / "training" / "treebank" / f"{name}.conllu.gz"
        gold = read_dependencies([path])
        lemmas, tags = [word.lemma for word in gold.words], [word.tag for word in gold.words]
        finders = {
            "rr-index, from raw text": from_raw_text(gold, path),
            "rr-index, gold tags": by_network(lemmas, tags, gold.opens_sentence),
            "three rules, gold tags": by_rules(gold),
        }
        for finder, found in finders.items():
            print(f"| {name} | {finder} |", " | ".join(f"{score:.1f}" for score in scores(gold, found)), "|")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
