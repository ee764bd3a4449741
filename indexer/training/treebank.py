"""Reads CoNLL-U files."""

import gzip
import re
from collections.abc import Iterator
from pathlib import Path

from rr_indexer.text.tagset import TAGS
from training.examples import UNTAGGED, Example

CODES = {tag: chr(ord("0") + number) for number, tag in enumerate(TAGS)}


def word_rows(sentence: str) -> list[list[str]]:
    rows = (line.split("\t") for line in sentence.splitlines())
    return [row for row in rows if row[0].isdigit()]


def read_treebank(path: Path) -> Iterator[Example]:
    """Each document, with its tags and the offsets of its sentences."""
    for document in gzip.decompress(path.read_bytes()).decode().split("# newdoc")[1:]:
        text = tags = ""
        starts = []
        for sentence in document.strip().split("\n\n"):
            line = re.findall(r"^# text = (.*)$", sentence, re.MULTILINE)[0]
            gap = "" if not text else "\n\n" if "# newpar" in sentence else " "
            starts.append(len(text + gap))
            text += gap + line
            tags += UNTAGGED * len(gap) + _tags(line, word_rows(sentence))
        yield Example(text, tags=tags, sentences=starts)


def _tags(line: str, rows: list[list[str]]) -> str:
    codes = [UNTAGGED] * len(line)
    place = 0
    for row in rows:
        start = line.find(row[1], place, place + len(row[1]) + 2)
        if start >= 0:
            codes[start] = CODES.get(row[4], UNTAGGED)
            place = start + len(row[1])
    return "".join(codes)


def training_treebanks(data: Path) -> list[Path]:
    return [data / "training" / "treebank" / f"{name}-train.conllu.gz" for name in ("ewt", "gum")]
