"""Settles the drafts and the teachers' answers into the labels that are kept in the repository."""

import argparse
import json
from itertools import chain
from pathlib import Path
from typing import Any

from training.consistency import Archive, Sentence
from training.examples import Name, certain, read_lines
from training.label_news import TEACHERS, answers, is_disputed
from training.news import Passage
from training.news_labels import RECORD, write_labels
from training.sources import labelled_by_people
from training.voting import Opinion, voted


def _opinion(answer: list[Any]) -> Opinion:
    return {(start, end): (1 - sum(odds), *odds) for start, end, odds in answer}


def _taught(work: Path) -> dict[tuple[int, int], list[Name]]:
    """By passage and sentence. A dispute that the second teacher never reached counts as not taught."""
    first, second = (answers(work, teacher) for teacher in TEACHERS)
    taught = {}
    for place, sentence in enumerate(read_lines(work / "queue.jsonl.gz")):
        if place in second or (place in first and not is_disputed(sentence, first[place])):
            draft: Opinion = {(start, end): certain(kind) for start, end, kind in sentence["names"]}
            opinions = [draft, *(_opinion(said[place]) for said in (first, second) if place in said)]
            taught[tuple(sentence["at"])] = voted(sentence["text"], opinions)
    return taught


def settled(data: Path, work: Path) -> tuple[list[tuple[Passage, str, list[Name]]], dict[str, int]]:
    """Each passage with its text and names, and how much the teachers read."""
    taught, drafts = _taught(work), list(read_lines(work / "drafts.jsonl.gz"))
    passages = []
    for passage, draft in enumerate(drafts):
        sentences = []
        for number, sentence in enumerate(draft["sentences"]):
            offset = sentence["span"][0]
            names = [(start, end, certain(kind)) for start, end, kind in sentence["names"]]
            if (passage, number) in taught:
                names = [(offset + start, offset + end, odds) for start, end, odds in taught[passage, number]]
            sentences.append(Sentence(sentence["span"], names, (passage, number) in taught))
        passages.append((draft["text"], sentences))
    archive = Archive(passages, chain.from_iterable(labelled_by_people(data).values()))
    counts = {
        "words": sum(len(text.split()) for text, _ in passages),
        "words that teachers read": sum(
            len(text[slice(*each.span)].split()) for text, found in passages for each in found if each.taught
        ),
        "sentences that teachers read": len(taught),
    }
    labelled = [
        (Passage(*draft["passage"]), text, list(archive.mended(text, sentences)))
        for draft, (text, sentences) in zip(drafts, passages, strict=True)
    ]
    return labelled, counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    labelled, counts = settled(arguments.data, arguments.work)
    write_labels(labelled)
    RECORD.write_text(json.dumps(json.loads(RECORD.read_bytes()) | counts, indent=2) + "\n")


if __name__ == "__main__":
    main()
