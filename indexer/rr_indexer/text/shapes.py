"""What a word looks like, apart from what it says."""

import re
import string
import unicodedata

_ASCII_SHAPES = str.maketrans(string.ascii_letters + string.digits, "x" * 26 + "X" * 26 + "d" * 10)
_LONG_RUNS = re.compile(r"(.)\1{4,}")
_PLAIN = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "--", "‐": "-", "‑": "-", "\u00ad": ""}
    | {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "ß": "ss", "æ": "ae"}
)
_SAME_MARK = {"``": '"', "''": '"', "`": "'", "_": "--"}


def fold(word: str) -> str:
    """Without case, accents or typographic variants: the spelling under which a word is looked up."""
    key = word.lower()
    if key.isascii():
        return _SAME_MARK.get(key, key)
    letters = unicodedata.normalize("NFKD", key[:100].translate(_PLAIN))
    return "".join(letter for letter in letters if not unicodedata.combining(letter)) + key[100:] or key


def shape(word: str) -> str:
    """Such as "XxXxxxx" for "McKinley" and "d.dd" for "3.25". A run counts up to four."""
    word = word[:24]
    if word.isascii():
        return _LONG_RUNS.sub(r"\1\1\1\1", word.translate(_ASCII_SHAPES))
    kinds = ("X" if c.isupper() else "x" if c.islower() else "o" if c.isalpha() else c for c in word)
    return _LONG_RUNS.sub(r"\1\1\1\1", "".join(c for c in kinds if not unicodedata.combining(c)))
