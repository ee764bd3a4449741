"""What stands around a name, in terms that tell a person from a firm, a place or a mere word."""

import re
from collections.abc import Iterable, Iterator

from rr_indexer.identity.document.occurrences import Occurrence
from rr_indexer.identity.parsing import word_lists

DEFINED = "<defined"
"""The cue of initials that stand for words in lower case, as in "gross national product (GNP)"."""

_NEXT_WORDS = re.compile(r",?\s([A-Za-z]+)(?:\s(?:that\s)?([a-z]+)\b)?")
_EMPLOYER = re.compile(r"(\w+),?\s(at|with|of|for)\s$")
_SPELT_OUT = re.compile(r"((?:\b[a-z]+[\s-]){1,6}[a-z]+)(?:\s\(|,\s(?:or\s)?)$")
_PRONOUNS = {"it": "it", "its": "it", "he": "he", "she": "he", "his": "he", "her": "he"}
_RELATIVES = frozenset({"who", "whose", "which", "where"})


def _is_defined(one: Occurrence) -> bool:
    start, letters = one.spot.start, one.writing.removesuffix("s").lower()
    spelt = _SPELT_OUT.search(one.text, max(0, start - 80), start)
    if not spelt:
        return False
    words = spelt[1].replace("-", " ").split()
    initials = "".join(word[0] for word in words), "".join(w[0] for w in words if len(w) > 3)
    return any(each.endswith(letters) for each in initials)


def _before(one: Occurrence) -> Iterator[str]:
    spot = one.spot
    yield "<role" if spot.before[:2] == "NN" and one.before in word_lists.ROLES else f"<{spot.before}"
    if spot.before in ("at", "with", "of", "for"):
        found = _EMPLOYER.search(one.text, max(0, spot.start - 30), spot.start)
        if found and found[1].lower().removesuffix("s") in word_lists.ROLES:
            yield f"<role-{found[2]}"
        elif found and found[1].istitle():
            yield f"<name-{found[2]}"
    elif spot.before in ("(", ",", "or") and one.name.is_acronym and _is_defined(one):
        yield DEFINED


def _after(one: Occurrence) -> Iterator[str]:
    spot = one.spot
    following = _NEXT_WORDS.match(one.text, spot.end) if spot.after[:2] in ("NN", "VB", ",") else None
    word = following[1].lower() if following else ""
    if spot.after == ",":
        yield f">{word}" if word in _RELATIVES else ">,"
    elif following and word in word_lists.SPEECH:
        yield ">said"
        if following[2] in _PRONOUNS:
            yield f">said-{_PRONOUNS[following[2]]}"
    else:
        yield ">role" if word.removesuffix("s") in word_lists.ROLES else f">{spot.after}"


def cues_of(members: Iterable[Occurrence]) -> str:
    return " ".join(dict.fromkeys([cue for one in members for cue in (*_before(one), *_after(one))]))
