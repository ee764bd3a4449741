"""The rows of the tagger's table that describe a word, whatever its context."""

from collections.abc import Mapping
from zlib import crc32

from rr_indexer.text.shapes import shape

FEATURES = ("word", "lists", "shape", "prefix 3", "prefix 5", "suffix 2", "suffix 3", "suffix 5")
UNKNOWN_WORD = 0
FIRST_LIST_ROW = 1
_FIRST_SHAPE_ROW = FIRST_LIST_ROW + 256
_SHAPE_ROWS = 1021
_FIRST_AFFIX_ROW = _FIRST_SHAPE_ROW + _SHAPE_ROWS
_AFFIX_ROWS = 12_281
FIRST_WORD_ROW = _FIRST_AFFIX_ROW + _AFFIX_ROWS


def word_rows(words: list[str]) -> dict[str, int]:
    return dict(zip(words, range(FIRST_WORD_ROW, FIRST_WORD_ROW + len(words)), strict=True))


def feature_rows(word: str, key: str, listed: int, known: Mapping[str, int]) -> tuple[int, ...]:
    """One row for each of FEATURES. Only the shape knows about case."""
    letters = key.encode("utf-8", "replace")
    return (
        known.get(key, UNKNOWN_WORD),
        FIRST_LIST_ROW + listed,
        _FIRST_SHAPE_ROW + crc32(shape(word).encode("utf-8", "replace")) % _SHAPE_ROWS,
        _FIRST_AFFIX_ROW + crc32(letters[:3], 1) % _AFFIX_ROWS,
        _FIRST_AFFIX_ROW + crc32(letters[:5], 2) % _AFFIX_ROWS,
        _FIRST_AFFIX_ROW + crc32(letters[-2:], 3) % _AFFIX_ROWS,
        _FIRST_AFFIX_ROW + crc32(letters[-3:], 4) % _AFFIX_ROWS,
        _FIRST_AFFIX_ROW + crc32(letters[-5:], 5) % _AFFIX_ROWS,
    )
