"""Text after tokenising and tagging."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class TaggedText:
    """Tokens as parallel sequences, which cost far less than an object for each."""

    words: Sequence[str]
    starts: Sequence[int]
    ends: Sequence[int]
    tags: Sequence[str]
    """Penn Treebank tags."""
    lemmas: Sequence[str]
    """In lower case, and singular if the word is a noun."""
    sentences: Sequence[int]
    """The index of each sentence's first token."""
    paragraphs: Sequence[int]
    """The index of each paragraph's first token."""
