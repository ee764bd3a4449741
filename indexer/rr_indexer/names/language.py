"""Notices documents that are not in English, in which the names that are found would be junk."""

import logging
import re

from rr_indexer.names.lists import common_words
from rr_mappings.documents import Document

_SAMPLE = 500
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-zà-ɏḀ-ỿ]{3,}(?=[,.;:?!]?(?!\S))")
_OTHER_SCRIPT = re.compile(r"[^\W\d_A-Za-zÀ-ɏḀ-ỿ]")
_FEWEST_WORDS = 6
_DIGITS = re.compile(r"\d+")


def is_foreign(text: str) -> bool:
    """It asks for signs of another language, since a table of results has few signs of English."""
    sample = text[:_SAMPLE]
    if not sample.isascii() and 5 * len(_OTHER_SCRIPT.findall(sample)) > 2 * len(sample):
        return True
    words = set(_LOWER_CASE_WORD.findall(sample))
    unknown = len(words - common_words())
    is_mostly_unknown = unknown >= _FEWEST_WORDS and 5 * unknown > 3 * len(words)
    return is_mostly_unknown and unknown > len(_DIGITS.findall(sample))


class LanguageWatch:
    """One run's count."""

    def __init__(self) -> None:
        self._count, self._first = 0, ""

    def see(self, document: Document) -> None:
        if is_foreign(document.text or document.title):
            self._count, self._first = self._count + 1, self._first or document.id

    def warn(self) -> None:
        if self._count:
            which = f"{self._count:,} documents, such as {self._first!r}, do"
            logging.getLogger(__name__).warning(
                "%s not seem to be in English. rr-index knows only English, so expect wrong names there.",
                which if self._count > 1 else f"The document {self._first!r} does",
            )
