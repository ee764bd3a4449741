"""Rewrites a text as other publishers would set it: headlines, datelines, capitals, line breaks, quotes."""

import re
from collections.abc import Callable
from random import Random

from training.pieces import Piece, piece

_LEFT_OUT_OF_HEADLINES = re.compile(r"\b(?:[Tt]he|[Aa]n?|has|have|had|is|are|was|been|that|its) ")
_END_OF_CLAUSE = re.compile(r"[.?!;\n]|, (?=[a-z])")
_MINOR_WORDS = frozenset({
    "a", "an", "and", "as", "at", "but", "by", "for", "in", "of", "on", "or", "the", "to",
})  # fmt: skip
_WORD = re.compile(r"(?<![\w'’])[a-z]+")
_STRAIGHT_QUOTES = str.maketrans("“”‘’—", "\"\"''-")


def _without(part: Piece, pattern: re.Pattern[str]) -> Piece:
    if part.odds:
        return part
    text, tags = part.text, part.tags
    for found in reversed(list(pattern.finditer(text))):
        text, tags = text[: found.start()] + text[found.end() :], tags[: found.start()] + tags[found.end() :]
    return Piece(text, tags)


def _title_case(text: str) -> str:
    return _WORD.sub(lambda word: word[0] if word[0] in _MINOR_WORDS else word[0].capitalize(), text)


def _start_case(text: str) -> str:
    return _WORD.sub(lambda word: word[0].capitalize(), text)


def rewritten(pieces: list[Piece], write: Callable[[str], str]) -> list[Piece]:
    return [part.written(write(part.text)) for part in pieces]


def headline(pieces: list[Piece], random: Random) -> list[Piece]:
    """The first clause of one of the text's sentences, without its small words and with surnames alone."""
    starts = [
        (n, gap.end())
        for n, p in enumerate(pieces[:40])
        if not p.odds
        for gap in re.finditer(r"\n\n|\. (?=[A-Z]|$)", p.text)
    ]
    number, offset = random.choice([(0, 0), *starts])
    line: list[Piece] = []
    room = random.randint(45, 90)
    for part in [
        Piece(pieces[number].text[offset:], pieces[number].tags[offset:], pieces[number].odds),
        *pieces[number + 1 : number + 12],
    ]:
        if part.odds:
            start = part.text.rfind(" ") + 1 if part.kind == "PERSON" and random.random() < 0.7 else 0
            line.append(Piece(part.text[start:], part.tags[start:], part.odds))
        else:
            stop = _END_OF_CLAUSE.search(part.text)
            full = part.text.find(" ", max(room, 0))
            end = min(stop.start() if stop else len(part.text), full if full >= 0 else len(part.text))
            line.append(_without(Piece(part.text[:end], part.tags[:end]), _LEFT_OUT_OF_HEADLINES))
            if end < len(part.text):
                break
        room -= len(line[-1].text)
    line[0] = line[0].written(line[0].text[:1].upper() + line[0].text[1:])
    line = rewritten(line, random.choice((str.upper, str.upper, _title_case, _title_case, _start_case, str)))
    return [*line, piece(random.choice(("\n\n", "\n\n", ".\n\n")))]


def relaid(pieces: list[Piece], random: Random) -> list[Piece]:
    """With other quotation marks, and with paragraphs run together or each sentence on a line."""
    if random.random() < 0.5:
        pieces = rewritten(pieces, lambda text: text.translate(_STRAIGHT_QUOTES))
    draw = random.random()
    if draw < 0.15:
        return rewritten(pieces, lambda text: text.replace("\n\n", " \n").replace(". ", ".\n"))
    if draw < 0.25:
        return rewritten(pieces, lambda text: text.replace("\n\n", "  "))
    return pieces


def recased(pieces: list[Piece], random: Random) -> list[Piece]:
    draw = random.random()
    if draw < 0.07:
        return rewritten(pieces, str.upper)
    if draw < 0.11:
        return rewritten(pieces, str.lower)
    if draw < 0.12:
        return rewritten(pieces, _title_case)
    return pieces
