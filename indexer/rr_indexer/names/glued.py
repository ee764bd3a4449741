"""Parts the words that a scraper ran together when it dropped the markup between them: "MerkelThe"."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from rr_indexer.names.lists import Listed, listed_words
from rr_indexer.text.shapes import fold

_HUMP = re.compile(r"(?<=[^\W\d_A-Z]{2})(?=[A-Z](?:[a-z]|$))|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_OPENERS = frozenset({
    "a", "an", "the", "this", "that", "these", "he", "she", "it", "they", "we", "his", "her", "but", "and",
    "in", "on", "at", "by", "as", "if", "when", "while", "after", "there", "here", "what", "why", "how",
    "read", "share", "photo", "photograph", "image", "getty", "advertisement", "published", "updated",
    "follow", "related", "source", "credit", "copyright", "subscribe", "watch", "click",
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
    "november", "december", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
})  # fmt: skip
_NAMED = (Listed.SURNAME | Listed.PLACE | Listed.GIVEN_NAME).value
_COMMON = Listed.COMMON_WORD.value
_LONGEST = 40


def has_hump(word: str) -> bool:
    return not (word.islower() or word.istitle()) and len(word) < _LONGEST and bool(_HUMP.search(word))


def _is_seam(left: str, right: str, before: str, alone: set[str]) -> bool:
    listed = listed_words()
    on_left, on_right = listed.get(fold(left), 0), listed.get(fold(right), 0)
    if left.islower():
        if len(left) > 3 and not on_right & _COMMON:
            return bool(on_left & _COMMON)
        return bool(on_left & _COMMON) and (
            right in alone or bool(on_right & _NAMED) or right.lower() in _OPENERS
        )
    is_surname = before.istitle() and bool(listed.get(fold(before), 0) & Listed.GIVEN_NAME.value)
    is_name = is_surname or (not on_left & _COMMON and (left in alone or bool(on_left & _NAMED)))
    if right.lower() in _OPENERS:
        return is_name or not on_left & _COMMON or before.istitle()
    return is_name and len(left) > 3 and (is_surname or right in alone or bool(on_right & _COMMON))


def seams(words: list[str], humped: list[int], knows: Callable[[str], bool]) -> Iterator[tuple[int, int]]:
    """Each glued token, and where in it the second word starts.

    A word that the tagger knows, as "LinkedIn", or that the page uses again, is meant as it is written.
    """
    counts = Counter(words[token] for token in humped)
    doubtful = [token for token in humped if not knows(fold(words[token]))]
    alone = set(words) if doubtful else set()
    for token in doubtful:
        word, before = words[token], words[token - 1] if token else ""
        for hump in reversed(list(_HUMP.finditer(word))):
            left, right = word[: hump.start()], word[hump.start() :]
            if (counts[word] == 1 or right.lower() in _OPENERS) and _is_seam(left, right, before, alone):
                yield token, hump.start()
                break
