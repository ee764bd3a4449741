"""The one spelling under which a name is stored and looked up."""

import re
from functools import lru_cache

from anyascii import anyascii

_DROPPED = re.compile(r"'s\b|[.']")
_WORD = re.compile(r"[a-z0-9&]+")


@lru_cache(maxsize=100_000)
def name_key(name: str) -> str:
    """Fold case, accents and punctuation: "The I.M.F.'s" and "imf" both give "imf"."""
    words = _WORD.findall(_DROPPED.sub("", anyascii(name).lower()))
    return " ".join(words[1:] if len(words) > 1 and words[0] == "the" else words)
