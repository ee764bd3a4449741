"""Trains the clause, subject and prepositional-phrase finder: `python -m training.clauses DATA_FOLDER`."""

import argparse
import gzip
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rr_indexer.lexicon.arrays import Flags, Ints
from rr_indexer.lexicon.clauses import CONTINUES, DILATIONS, OPENS, RESUMES, WEIGHTS
from rr_indexer.lexicon.units import TAG_CODES, TAGS
from training.treebank import training_treebanks, word_rows

WIDTH = 48
KNOWN_WORDS = 600
EPOCHS = 24
PIECE, BATCH = 128, 16
_CLAUSAL = {"conj", "advcl", "ccomp", "acl", "parataxis", "csubj"}


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    lemma: str
    """As the tagger gives it for the words that the network knows: in lower case, and no more."""
    tag: str
    finite: bool
    head: int
    """The head's index in the sentence; -1 for the root."""
    relation: str


@dataclass(frozen=True, slots=True)
class Treebank:
    """Sentences as running text, with the parse that their dependencies imply."""

    words: list[Word]
    opens_sentence: Flags
    moves: Ints
    clauses: Ints
    subject: Flags
    prepositional: Flags


def read_dependencies(paths: Iterable[Path]) -> Treebank:
    words: list[Word] = []
    rows: list[tuple[int, int, int, bool, bool]] = []
    for sentence in (sentence for path in paths for sentence in _sentences(path)):
        heads, seen, current = _clause_heads(sentence), set(), None
        for index, word in enumerate(sentence):
            clause, subject, prepositional = _place(sentence, heads, index)
            if word.relation == "punct" and current is not None:
                clause = current
            move = CONTINUES if clause == current else RESUMES if clause in seen else OPENS
            seen.add(current := clause)
            rows.append((index == 0, move, len(words) + clause, subject, prepositional))
        words += sentence
    first, moves, clauses, subjects, prepositionals = np.array(rows).T
    return Treebank(words, first > 0, moves, clauses, subjects > 0, prepositionals > 0)


def _sentences(path: Path) -> Iterator[list[Word]]:
    for block in gzip.decompress(path.read_bytes()).decode().split("\n\n"):
        if sentence := [
            Word(
                row[1],
                row[1].lower(),
                row[4],
                "VerbForm=Fin" in row[5],
                int(row[6]) - 1,
                row[7].split(":")[0],
            )
            for row in word_rows(block)
        ]:
            yield sentence


def _clause_heads(sentence: list[Word]) -> set[int]:
    """The root, and each predicate that has a subject or is finite. "To leave" is no clause of its own."""
    finite = {
        word.head if word.relation in ("aux", "cop") else index
        for index, word in enumerate(sentence)
        if word.finite
    }
    return {word.head for word in sentence if word.relation in ("nsubj", "expl")} | {
        index
        for index, word in enumerate(sentence)
        if word.head < 0 or (index in finite and word.relation in _CLAUSAL)
    }


def _place(sentence: list[Word], heads: set[int], index: int) -> tuple[int, bool, bool]:
    """A word's clause, and whether a subject or a prepositional phrase lies on the way up to it."""
    objects = {word.head for word in sentence if word.relation == "case" and word.tag != "POS"}
    subject = prepositional = False
    below = None
    while index not in heads:
        subject |= sentence[index].relation == "nsubj"
        prepositional |= index in objects
        below, index = sentence[index].relation, sentence[index].head
    # In "the key is in the car door", the predicate itself is the preposition's object.
    in_predicate = below in (None, "case", "det", "amod", "compound", "nummod", "nmod", "flat")
    return index, subject, prepositional or (index in objects and in_predicate)


def train(treebank: Treebank) -> None:
    import torch
    from torch.nn import functional

    torch.manual_seed(0)
    common = Counter(word.lemma for word in treebank.words if not word.tag.startswith(("NN", "JJ", "CD")))
    vocabulary = [lemma for lemma, _ in common.most_common(KNOWN_WORDS)]
    rows = {lemma: row for row, lemma in enumerate(vocabulary, 1)}
    columns = (
        [rows.get(word.lemma, 0) for word in treebank.words],
        [TAG_CODES.get(word.tag, 0) for word in treebank.words],
        *(treebank.opens_sentence, treebank.moves, treebank.subject, treebank.prepositional),
    )
    data = torch.tensor(np.array(columns))
    words, tags = torch.nn.Embedding(KNOWN_WORDS + 1, WIDTH), torch.nn.Embedding(2 * len(TAGS), WIDTH)
    words.weight.data *= 0.1
    tags.weight.data *= 0.5
    layers = [torch.nn.Conv1d(WIDTH, WIDTH, 3, padding=step, dilation=step) for step in DILATIONS]
    output = torch.nn.Linear(WIDTH, 5)
    optimiser = torch.optim.AdamW(
        torch.nn.ModuleList([words, tags, *layers, output]).parameters(), weight_decay=0.1
    )
    steps = EPOCHS * data.shape[1] // (PIECE * BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        starts = torch.randint(data.shape[1] - PIECE, (BATCH, 1))
        word, tag, first, move, subject, prepositional = data[:, starts + torch.arange(PIECE)]
        # Some words are hidden and some tags wrong, as they will be after a real tagger.
        word = word * (torch.rand(word.shape) > 0.05)
        tag = torch.where(torch.rand(tag.shape) < 0.02, torch.randint(1, TAG_CODES["MD"], tag.shape), tag)
        state = (words(word) + tags(2 * tag + first)).transpose(1, 2)
        for layer in layers:
            state = state + layer(state).relu()
        scores = output(state.transpose(1, 2))
        phrases = torch.stack([subject, prepositional], dim=2).float()
        loss = 2 * functional.cross_entropy(scores[..., :3].transpose(1, 2), move)
        loss += 2 * functional.binary_cross_entropy_with_logits(scores[..., 3:], phrases)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    learned = {
        "words": words.weight,
        "tags": tags.weight,
        "layers": torch.stack([layer.weight.permute(2, 1, 0) for layer in layers]),
        "biases": torch.stack([layer.bias for layer in layers]),
        "output": output.weight.T,
        "output_bias": output.bias,
    }
    arrays = {name: tensor.detach().half().contiguous().numpy() for name, tensor in learned.items()}
    np.savez_compressed(WEIGHTS, vocabulary=np.array(vocabulary), **arrays)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    train(read_dependencies(training_treebanks(parser.parse_args().data)))
