"""Cuts from a spot what the tagger took in by mistake."""

import re

from rr_indexer.identity.parsing import people, word_lists
from rr_indexer.identity.parsing.appearance import parse
from rr_indexer.identity.parsing.name import fold
from rr_indexer.names.spots import Setting, Spot

_WORD = re.compile(r"\S+")
_LOWER_START = re.compile(
    r"(?:[a-z]+ |[A-C]{1,3}(?:-\w+)? by )+(?=[A-Z])|(?:[Aa]nti|[Pp]ro|non|post|pre|ex|then|mid)-(?=[A-Z]\w+$)"
)
_LOWER_END = re.compile(
    r"(?<=[\w.])-(?:[a-z]+ed|led|born|era|style|made|held|run|built|bound|wide|area|like)(?:$|\s)"
)
_LOWER_WORDS = re.compile(r"(?:\s+[a-z]+)+$")
_TABLE_CELLS = re.compile(r"\s+(?:https?:|[\d,]*\d[.,:/]\d|\d{5}|[-–—]+\s)")
_WHAT_IT_IS = frozenset({"agency", "party", "union", "movement", "alliance", "network", "television"})
_OWNED_INITIALS = re.compile(r"(.+?)(?:['’]s?)?\s+(?=[A-Z]{3,6}$)")
_REST_OF_NAME = re.compile(r"-(?:[A-Z][a-z]+\b(?! [A-Z])|[a-z]{2,5}\b)")
_PROSE = Setting.PROSE.value


def without_roles(spot: Spot, writing: str) -> Spot | None:
    """Of the untagged "Twitter CEO", only "Twitter" can be a name."""
    words = list(_WORD.finditer(writing))
    folded = [word[0].lower().rstrip(".") for word in words]
    is_acronym = spot.setting & _PROSE and writing.isupper()
    first = next((n for n, word in enumerate(folded) if word not in word_lists.OPENERS), len(words))
    first *= not is_acronym
    end = next((n for n in range(first, len(words)) if folded[n] in word_lists.ROLES), len(words))
    if first == end:
        return None
    if end - first == len(words):
        return spot
    after = "role" if end < len(words) else spot.after
    start, stop = spot.start + words[first].start(), spot.start + words[end - 1].end()
    return spot._replace(start=start, end=stop, after=after)


def _own_words(spot: Spot, writing: str) -> Spot:
    """A person's name without what the span took in: "Why Obama", "Nancy PelosiHouse"."""
    if run_on := people.RUN_ON.search(writing):
        writing = writing[: run_on.end(1)]
    name, words = parse(writing, "PERSON"), list(_WORD.finditer(writing))
    kept = name.text.split()
    first = next((n for n, word in enumerate(words) if fold(word[0])[0] == kept[0]), 0)
    last = next((n for n in range(first, len(words)) if fold(words[n][0])[-1] == kept[-1]), len(words) - 1)
    if "," in writing or all(map(word_lists.is_only_a_word, name.words)):
        first, last = 0, len(words) - 1
    return spot._replace(start=spot.start + words[first].start(), end=spot.start + words[last].end())


def _whole(spot: Spot, text: str) -> Spot:
    """A person's name with what the span left out: the end of "Ban Ki-moon"."""
    rest = _REST_OF_NAME.match(text, spot.end)
    if not rest or " " not in text[spot.start : spot.end] or _LOWER_END.match(text, spot.end):
        return spot
    is_syllable = len(text[spot.start : spot.end].split()[-1]) < 6
    return spot._replace(end=rest.end(), after="") if is_syllable or not rest[0].islower() else spot


def _description_at(writing: str) -> int:
    """Where "Xinhua news agency" stops being a name. The "party" of "Labour party" belongs to it."""
    lower = _LOWER_WORDS.search(writing)
    if not lower or "".join(fold(writing)) in word_lists.known_places():
        return len(writing)
    words = lower[0].split()
    name = writing[: lower.start()].split()
    is_whole = words == ["news", "agency"] or (name[-1].isupper() and "." not in name[-1])
    is_whole |= words[-1] in ("party", "union") and (len(name) > 2 or name[-1].endswith("s"))
    is_description = word_lists.is_word(words[-1]) and words[-1] not in word_lists.NAME_ENDINGS
    return lower.start() if is_description or (is_whole and words[-1] in _WHAT_IT_IS) else len(writing)


def _name_within(spot: Spot, writing: str) -> tuple[int, int]:
    start = _LOWER_START.match(writing)
    skipped = start.end() if start and writing.split()[0] not in word_lists.PARTICLES else 0
    owner = _OWNED_INITIALS.match(writing) if spot.setting & _PROSE and not spot.firmness else None
    if owner and (owner[1] in ("U.S.", "US") or "".join(fold(owner[1])) in word_lists.nationalities()):
        skipped = owner.end()  # "U.S. FBI"
    stops = [len(writing)]
    if spot.kind != "PERSON":
        stops += [end.start() for end in [_LOWER_END.search(writing)] if end]
        stops += [_description_at(writing)] * (spot.kind != "MISC")
    if not spot.firmness:
        stops += [cells.start() for cells in [_TABLE_CELLS.search(writing)] if cells]
    if ":" in writing and spot.kind != "MISC":
        stops.append(writing.index(":"))
    if ")" in writing and "(" not in writing:
        stops.append(writing.index(")"))
    return (skipped, min(stops)) if skipped < min(stops) else (0, len(writing))


def trimmed(spot: Spot, text: str) -> Spot:
    """Without the figures, prefixes and descriptions around the name."""
    start, end = _name_within(spot, text[spot.start : spot.end])
    if end - start == spot.end - spot.start:
        return spot
    firmness = spot.firmness * (spot.start + end == spot.end)
    return spot._replace(start=spot.start + start, end=spot.start + end, firmness=firmness)


def as_person(spot: Spot, text: str) -> Spot:
    return _whole(_own_words(spot, text[spot.start : spot.end]), text)
