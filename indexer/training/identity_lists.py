"""Rebuild the identity stage's frequency lists.

    python -m training.identity_lists DATA_FOLDER CENSUS_FOLDER

CENSUS_FOLDER holds dist.all.last, dist.male.first and dist.female.first, the public-domain name
frequencies of the 1990 United States census.
"""

import gzip
import json
import math
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

TARGET = Path(__file__).parents[1] / "rr_indexer" / "identity" / "data"
SURNAMES = 12_000
WORDS = 12_000
EVERY = 6
"""One American political article in this many is enough, and leaves world news some weight."""


def census(path: Path) -> dict[str, float]:
    rows = (line.split() for line in path.read_text().splitlines())
    return {row[0].lower(): float(row[1]) / 100 for row in rows if float(row[1])}


def given_names(folder: Path) -> Iterator[str]:
    men, women = census(folder / "dist.male.first"), census(folder / "dist.female.first")
    for name in sorted(men | women):
        male, female = men.get(name, 0), women.get(name, 0)
        gender = "m" if male > 20 * female else "f" if female > 20 * male else "-"
        yield f"{name}\t{-math.log((male + female) / 2):.1f}\t{gender}"


def surnames(folder: Path) -> Iterator[str]:
    for name, share in sorted(list(census(folder / "dist.all.last").items())[:SURNAMES]):
        yield f"{name}\t{-math.log(share):.1f}"


def articles(data: Path) -> Iterator[str]:
    for path in sorted((data / "news").rglob("*.jsonl.gz")):
        step = EVERY if path.parent.name == "allsides" else 1
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            yield from (json.loads(line)["text"] for n, line in enumerate(lines) if n % step == 0)


def words(texts: Iterable[str]) -> Iterator[str]:
    """Each word's inverse document frequency, and whether it is mostly written in lower case."""
    documents: Counter[str] = Counter()
    lower: Counter[str] = Counter()
    total = 0
    for text in texts:
        found = set(re.findall(r"[^\W\d_]{2,}", text))
        documents.update({word.lower() for word in found})
        lower.update(word for word in found if word.islower())
        total += 1
    for word, count in sorted(sorted(documents.items(), key=lambda item: (-item[1], item[0]))[:WORDS]):
        yield f"{word}\t{math.log(total / count):.1f}\t{'l' if 2 * lower[word] > count else 'C'}"


def main(data: Path, folder: Path) -> None:
    lists = {"given_names": given_names(folder), "surnames": surnames(folder), "words": words(articles(data))}
    for name, lines in lists.items():
        (TARGET / f"{name}.tsv").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
