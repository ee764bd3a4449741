"""The shipped word lists. Each entry is folded, with a space between its tokens."""

import gzip
import json
from enum import IntFlag
from functools import cache
from importlib.resources import files

import yaml

DATA = files(__package__) / "data"
YamlLoader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Listed(IntFlag):
    """The lists that hold a word."""

    GIVEN_NAME = 1
    SURNAME = 2
    PLACE = 4
    PART_OF_PLACE = 8
    COUNTRY = 16
    COMMON_WORD = 32
    PROFESSION = 64
    PLACE_ADJECTIVE = 128


@cache
def shipped_lists() -> dict[str, list[str]]:
    lists: dict[str, list[str]] = json.loads(gzip.decompress((DATA / "lists.json.gz").read_bytes()))
    return lists


@cache
def listed_words() -> dict[str, int]:
    """For each word in any list, the sum of its flags."""
    lists = shipped_lists() | yaml.load((DATA / "grammars" / "words.yaml").read_bytes(), YamlLoader)["lists"]
    lists["part-of-place"] = " ".join(place for place in lists["place"] if " " in place).split()
    flags: dict[str, int] = {}
    for flag in Listed:
        bit = flag.value
        for word in lists[str(flag.name).lower().replace("_", "-")]:
            flags[word] = flags.get(word, 0) | bit
    return flags


@cache
def common_words() -> frozenset[str]:
    return frozenset(shipped_lists()["common-word"])
