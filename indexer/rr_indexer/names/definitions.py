"""Names whose edges an acronym settles, as in "General Agreement on Tariffs and Trade (GATT)"."""

from collections.abc import Iterator, Sequence

_SMALL_WORDS = frozenset(["of", "on", "and", "for", "the", "in", "to", "against", "&", ",", "-", "'s"])
_LETTERS = range(3, 9)
_MOST_TOKENS = 16


def definitions(words: Sequence[str], brackets: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The first token and the opening bracket of each name whose capitals spell the word in brackets."""
    for bracket in brackets:
        acronym, *closing = words[bracket + 1 : bracket + 3] or [""]
        if closing == [")"] and len(acronym) in _LETTERS and acronym.isalpha() and acronym.isupper():
            first = _start_of(acronym, words, bracket)
            if first is not None:
                yield first, bracket


def _start_of(acronym: str, words: Sequence[str], end: int) -> int | None:
    for token in range(end - 1, max(end - _MOST_TOKENS, -1), -1):
        word = words[token]
        if word[0] == acronym[-1] and not word.isupper():
            acronym = acronym[:-1]
            if not acronym:
                return token
        elif word not in _SMALL_WORDS or token == end - 1:
            break
    return None
