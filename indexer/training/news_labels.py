"""The model-labelled names of the news, kept as ids and offsets so that no text is in the repository.

A line is a passage: its source, id, start and end, the CRC-32 of its text, and its names. A name is the
characters since the last name, its length, and a letter for each kind's probability in twentieths.
"""

import json
import lzma
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from zlib import crc32

from training.examples import UNSETTLED, Example, Name
from training.news import Passage, articles

LABELS = Path(__file__).with_name("labels") / "news.jsonl.xz"
RECORD = LABELS.with_name("news.json")
_STEPS = 20


def _fingerprint(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


def write_labels(labelled: Iterable[tuple[Passage, str, list[Name]]], path: Path = LABELS) -> None:
    with lzma.open(path, "wt", encoding="utf-8") as lines:
        for passage, text, names in labelled:
            ends = [0, *(end for _, end, _ in names)]
            coded = [
                (start - last, end - start, "".join(chr(ord("a") + round(_STEPS * share)) for share in odds))
                for last, (start, end, odds) in zip(ends, names, strict=False)
            ]
            print(json.dumps([*passage, _fingerprint(text), coded], separators=(",", ":")), file=lines)


def _odds(letters: str) -> tuple[float, ...]:
    steps = [ord(letter) - ord("a") for letter in letters]
    return tuple(step / sum(steps) for step in steps) if any(steps) else UNSETTLED


def read_labels(data: Path, path: Path = LABELS) -> dict[str, list[Example]]:
    """By source."""
    texts: dict[str, dict[str, str]] = {}
    odds: dict[str, tuple[float, ...]] = {}
    examples = defaultdict(list)
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for source, name, start, end, fingerprint, coded in map(json.loads, lines):
            if source not in texts:
                texts[source] = dict(articles(data, source))
            text = texts[source].get(name, "")[start:end]
            if _fingerprint(text) != fingerprint:
                raise ValueError(f"The text of {name} in {source} is not the text that was labelled.")
            names, place = [], 0
            for gap, length, letters in coded:
                place += gap + length
                names.append(
                    (place - length, place, odds.get(letters) or odds.setdefault(letters, _odds(letters)))
                )
            examples[source].append(Example(text, names))
    return dict(examples)
