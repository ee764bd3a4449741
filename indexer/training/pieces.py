"""An example cut into names and the text between them, so that either can be rewritten."""

from typing import NamedTuple

from training.examples import KINDS, UNTAGGED, Example, certain


class Piece(NamedTuple):
    text: str
    tags: str
    odds: tuple[float, ...] | None = None

    @property
    def kind(self) -> str:
        return KINDS[self.odds.index(max(self.odds))] if self.odds else "NONE"

    def written(self, text: str) -> "Piece":
        """With other text, which keeps the tags only if it is as long."""
        return Piece(text, self.tags if len(text) == len(self.text) else UNTAGGED * len(text), self.odds)


def piece(text: str, kind: str | None = None) -> Piece:
    return Piece(text, UNTAGGED * len(text), certain(kind) if kind else None)


def cut(example: Example) -> list[Piece]:
    text, tags = example.text, example.tags or UNTAGGED * len(example.text)
    pieces = []
    place = 0
    for start, end, odds in example.names or ():
        pieces += [Piece(text[place:start], tags[place:start]), Piece(text[start:end], tags[start:end], odds)]
        place = end
    return [*pieces, Piece(text[place:], tags[place:])]


def joined(pieces: list[Piece], like: Example) -> Example:
    names = []
    place = 0
    for text, _, odds in pieces:
        if odds and text:
            names.append((place, place + len(text), odds))
        place += len(text)
    text, tags = "".join(p.text for p in pieces), "".join(p.tags for p in pieces)
    return Example(text, None if like.names is None else names, tags, like.has_misc)
