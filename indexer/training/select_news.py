"""Chooses the news that is most worth labelling: passages whose names are seldom seen elsewhere."""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from training.examples import read_lines, write_lines

_INNER_CAPITAL = re.compile(r"[a-z,] ([A-Z]\w+)")
_PASSAGE_CHARACTERS = 2500


def passages(text: str) -> Iterator[str]:
    start = 0
    while (end := text.find("\n\n", start + _PASSAGE_CHARACTERS, len(text) - _PASSAGE_CHARACTERS // 3)) > 0:
        yield text[start:end]
        start = end + 2
    yield text[start:]


def most_novel(texts: list[str], words: int) -> Iterator[str]:
    names = [set(_INNER_CAPITAL.findall(text)) for text in texts]
    counts = Counter(name for found in names for name in found)
    novelty = [
        sum(counts[n] ** -0.4 for n in found) / (len(t) + 500) for t, found in zip(texts, names, strict=True)
    ]
    for index in sorted(range(len(texts)), key=novelty.__getitem__, reverse=True):
        if words <= 0:
            return
        words -= texts[index].count(" ")
        yield texts[index]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--words", type=int, default=6_600_000)
    arguments = parser.parse_args()
    news = arguments.data / "news"
    wikinews = read_lines(news / "wikinews.jsonl.gz")
    write_lines(
        arguments.work / "wikinews.jsonl.gz", ({"text": f"{r['title']}\n\n{r['text']}"} for r in wikinews)
    )
    articles = (row["text"] for path in sorted((news / "allsides").iterdir()) for row in read_lines(path))
    texts = list(dict.fromkeys(passage for text in articles for passage in passages(text)))
    write_lines(
        arguments.work / "allsides.jsonl.gz", ({"text": t} for t in most_novel(texts, arguments.words))
    )


if __name__ == "__main__":
    main()
