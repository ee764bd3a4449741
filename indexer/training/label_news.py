"""Has a large model label the queued sentences. It can be stopped at any time, and goes on where it was.

The second teacher reads only the sentences on which the first disagrees with the draft, since
elsewhere it could not change the vote.
"""

import argparse
import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import torch

from rr_indexer.names.guesses import KINDS
from rr_indexer.names.outside.hugging_face import HuggingFaceTagger
from rr_indexer.names.outside.joining import joined
from rr_indexer.names.outside.marks import OutsideTagger
from rr_indexer.names.outside.spacy_pipeline import SpacyTagger
from rr_indexer.names.page import lay_out
from rr_indexer.names.vocabulary import Vocabulary
from rr_indexer.text.stops import StopModel
from rr_indexer.text.tokens import Tokeniser
from training.examples import read_lines

TEACHERS = {"first": "dslim/bert-base-NER", "second": "en_core_web_trf"}
_SENTENCES_AT_ONCE = 512


def answers(work: Path, teacher: str) -> dict[int, list[Any]]:
    """By place in the queue: each name's offsets, and its probability of each of KINDS."""
    path = work / f"{teacher}.jsonl"
    return dict(map(json.loads, path.read_text().split("\n")[:-1])) if path.exists() else {}


def _first_teacher(name: str) -> OutsideTagger:
    """In whole numbers a processor runs it three times as fast, and 98 in 100 of its labels are the same."""
    tagger = HuggingFaceTagger(name, {})
    if not torch.cuda.is_available():
        quantisation = torch.ao.quantization
        layers = {torch.nn.Linear: quantisation.per_channel_dynamic_qconfig}
        quantisation.quantize_dynamic(tagger.model, layers, inplace=True)
    return tagger


def _second_teacher(name: str) -> OutsideTagger:
    """RoBERTa loses too much in whole numbers, but not in 16 bits."""
    tagger = SpacyTagger(name, {})
    for node in tagger.nlp.get_pipe("transformer").model.walk():
        for layer in (layer for shim in node.shims for layer in shim._model.modules()):
            if isinstance(layer, torch.nn.Linear):
                layer.bfloat16().register_forward_pre_hook(lambda _, inputs: inputs[0].bfloat16())
                layer.register_forward_hook(lambda _, __, output: output.float())
    return tagger


def is_disputed(sentence: dict[str, Any], answer: list[Any]) -> bool:
    said = {(start, end, KINDS[odds.index(max(odds))]) for start, end, odds in answer}
    differences = said ^ set(map(tuple, sentence["names"]))
    return any(kind != "MISC" or " " in sentence["text"][start:end] for start, end, kind in differences)


def _labelled(tagger: OutsideTagger, texts: Iterable[tuple[int, str]]) -> Iterator[str]:
    tokeniser, stops, waiting = Tokeniser(), StopModel(), iter(texts)
    while batch := sorted(islice(waiting, _SENTENCES_AT_ONCE), key=lambda each: len(each[1])):
        vocabulary, lines = Vocabulary(), []
        for (place, text), marks in zip(batch, tagger.read([text for _, text in batch]), strict=True):
            page = lay_out(text, tokeniser, vocabulary, stops)
            names = [
                (int(page.starts[first]), int(page.ends[end - 1]), [round(share, 2) for share in odds])
                for first, end, odds in joined(page, marks)
            ]
            lines.append(json.dumps([place, names]) + "\n")
        yield "".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("teacher", choices=TEACHERS)
    parser.add_argument("--model", help="a name or folder, if not the usual one")
    parser.add_argument("--sentences", type=int, help="how far into the queue to go; by default, to its end")
    arguments = parser.parse_args()
    work, teacher = arguments.work, arguments.teacher
    load = _first_teacher if teacher == "first" else _second_teacher
    tagger = load(arguments.model or TEACHERS[teacher])
    queue = list(islice(read_lines(work / "queue.jsonl.gz"), arguments.sentences))
    while True:
        first, done = answers(work, "first"), answers(work, teacher)
        wanted = range(len(queue)) if teacher == "first" else sorted(first.keys() & range(len(queue)))
        texts = [
            (place, queue[place]["text"])
            for place in wanted
            if place not in done and (teacher == "first" or is_disputed(queue[place], first[place]))
        ]
        if not texts:
            return
        with (work / f"{teacher}.jsonl").open("a") as file:
            for lines in _labelled(tagger, texts):
                print(lines, end="", file=file, flush=True)


if __name__ == "__main__":
    main()
