"""Organisations' names: legal forms, acronyms and short forms."""

import re

from rr_indexer.identity.parsing import word_lists
from rr_indexer.identity.parsing.name import (
    Change,
    Name,
    change_of,
    fold,
    is_slip,
    is_within,
    without_umlauts,
)

ATTRIBUTES = ("name", "legal form")

_SAME_WORDS = 8.0
_SAME_WORD = 6.0
_SAME_ACRONYM = 4.0
_ACRONYM_BY_LETTERS = {2: -3.0, 3: 0.5}
_LONG_ACRONYM = 3.0
_WITHOUT_COUNTRY = 1.0
_WITHOUT_TRADE = 1.0
_SHORTENED = -2.0
_RESPELLED = 3.0
_LONGEST_ACRONYM = 8
_MEMBERS = re.compile(r"(?<=\w{4}[^s])s$|(?<=crat)ic$")


def parse(text: str) -> Name:
    written = [word_lists.SPELLINGS.get(word, word) if len(word) > 1 else word for word in fold(text)]
    words, suffix = list(written), ""
    while len(words) > 1 and (words[-1] in word_lists.LEGAL_FORMS or (suffix and words[-1] in {"and", "&"})):
        suffix = suffix or words[-1]
        words.pop()
    standard = " ".join(words)
    if standard in word_lists.NICKNAMES_OF_BODIES:
        return parse(word_lists.NICKNAMES_OF_BODIES[standard])
    core = [
        word
        for n, word in enumerate(words)
        if word not in word_lists.JOINING_WORDS or n in (0, len(words) - 1)
    ]
    if all(len(word) == 1 for word in core) and len(core) > 1:
        core = ["".join(core)]
    forms = [core, words, [word for word in written if word not in word_lists.JOINING_WORDS]]
    forms += [[*core, suffix]] if suffix else []
    initials = {"".join(word[0] for word in form) for form in forms if len(form) > 1}
    if len(core) > 1 and core[0] in {"us", "un", "uk", "eu"}:
        initials.add(core[0] + "".join(word[0] for word in core[1:]))
    if dropped := len(core) - len(_split_country(tuple(core))[1]):
        initials |= {letters[dropped:] for letters in initials if len(letters) - dropped > 2}
    turn = next((n for n, word in enumerate(words[:-1]) if word in word_lists.REVERSIBLE), None)
    if turn is not None and words[turn + 1] in word_lists.JOINING_WORDS and turn + 2 < len(words):
        core.remove(words[turn])
        core.append(words[turn])
    capitals = sum(map(str.isupper, text.split()[0] if suffix else text))
    is_acronym = len(core) == 1 and 1 < len(core[0]) <= _LONGEST_ACRONYM and 2 * capitals > len(core[0])
    return Name(
        "ORGANIZATION",
        standard.upper() if is_acronym else standard,
        tuple(core),
        "".join(core),
        suffix=suffix,
        initials=frozenset(initials),
        is_acronym=is_acronym,
    )


def _abbreviates(short: Name, long: Name) -> bool:
    """Papers write "Nato" as well as "NATO", so four letters need no capitals."""
    letters = short.key.replace("&", "")
    return len(short.words) == 1 and (short.is_acronym or len(letters) > 3) and letters in long.initials


def _split_country(words: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    """The country of "U.S. Treasury" or "British Labour Party", and the rest of the name."""
    for length in (2, 1):
        places = word_lists.known_places().get("".join(words[:length]))
        if places and places[0].kind == "country" and len(words) > length:
            return places[0].name, words[length:]
    return "", words


def country_of(name: Name) -> str:
    return _split_country(name.words)[0]


def _without_country(name: Name) -> tuple[str, ...]:
    return _split_country(name.words)[1]


def is_formal_name(long: Name, short: Name) -> bool:
    """As "U.S. Senate" is for the body that its own country's papers call "Senate"."""
    words = _without_country(long)
    return short.words != long.words and short.words in (words, _without_members(words))


def _without_members(words: tuple[str, ...]) -> tuple[str, ...]:
    return words[:1] if words[1:] == ("representatives",) else words


def _without_trade(words: tuple[str, ...]) -> tuple[str, ...]:
    while len(words) > 1 and words[-1] in word_lists.TRADE_WORDS:
        words = words[:-1]
    return words


def _is_distinctive(words: tuple[str, ...]) -> bool:
    """Whether the words could name a body alone, unlike "National", "Texas" or "Energy"."""
    if "".join(words) in word_lists.known_places():
        return False
    return len(words) > 1 or not (
        words[0] in word_lists.frequencies().ordinary or words[0] in word_lists.INSTITUTIONS
    )


def _movement(words: tuple[str, ...]) -> tuple[str, ...]:
    """A party and its members: "Social Democrats" and "Social Democratic Party" give the same."""
    *rest, last = words[:-1] if len(words) > 1 and words[-1] in {"party", "movement"} else words
    return *rest, _MEMBERS.sub("", last)


def _respelled(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    if len(one) != len(other):
        return False
    differing = [pair for pair in zip(one, other, strict=True) if pair[0] != pair[1]]
    if len(differing) != 1:
        return False
    word, second = differing[0]
    if len(one) > 1 and word.removesuffix("s") == second.removesuffix("s"):
        return True
    if len(word) > 4 and without_umlauts(word) == without_umlauts(second):
        return True
    known = word_lists.frequencies().words
    return (
        len(one) > 1 and is_slip(word, second) and (len(one) > 2 or word not in known or second not in known)
    )


def odds(name: Name, source: Name) -> float | None:
    """Log odds that the two name one organisation. None if they cannot."""
    if name.key == source.key:
        if len(name.words) > 1:
            return _SAME_WORDS
        return _SAME_ACRONYM if len(name.key) < 4 else _SAME_WORD
    short, long = sorted((name, source), key=lambda one: len(one.words))
    if _abbreviates(short, long):
        return _ACRONYM_BY_LETTERS.get(len(short.key), _LONG_ACRONYM)
    if _respelled(short.words, long.words):
        return _RESPELLED
    if _movement(short.words) == _movement(long.words) and short.key not in word_lists.known_places():
        return _RESPELLED
    if country_of(short) and _split_country(short.words) == _split_country(long.words):
        return _SAME_WORD
    if is_formal_name(long, short):
        # Many countries have a "Senate" or a "Labour Party": only the context can say whose is meant.
        return _WITHOUT_COUNTRY + _RESPELLED * (len(short.words) > 2) + _SHORTENED * (len(short.words) == 1)
    if short.words == long.words[: len(short.words)] and _is_distinctive(short.words):
        if len(_without_trade(long.words)) <= len(short.words):
            return _WITHOUT_TRADE + _RESPELLED * (len(short.words) > 1)
        return None if word_lists.UNITS.intersection(long.words[len(short.words) :]) else _SHORTENED
    return None


def changes(name: Name, source: Name) -> tuple[Change, ...]:
    """How each of `ATTRIBUTES` changed."""
    typical = odds(name, source) is not None
    if name.key != source.key and not typical and shortens(name, source):
        return Change.MISSING, change_of(name.suffix, source.suffix, True)
    return change_of(name.key, source.key, typical), change_of(name.suffix, source.suffix, True)


def _clips(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    """ "Fed" for "Federal Reserve", or "Pan Am" for "Pan American World Airways"."""
    word, last = short[-1], len(short) - 1
    if (
        not 2 <= len(long) <= 3 + last
        or short[:-1] != long[:last]
        or len(long) <= last
        or len(word) + 2 * last < 3
    ):
        return False
    return long[last].startswith(word) and len(long[last]) - len(word) > 2


def shortens(short: Name, long: Name) -> bool:
    """Whether, inside one document, the first is a way of writing the second."""
    if odds(short, long) is not None:
        return True
    words, others = short.words, long.words
    if words[0][0] not in {word[0] for word in others} or "".join(words) in word_lists.known_places():
        return False
    if words == ("house",) and others[-2:] == ("house", "representatives"):
        return True
    if len(words) == 1 and words[0] in word_lists.INSTITUTIONS:
        return False
    if not is_within(words, others):
        return _clips(words, others) or (len(others) == 1 and is_slip(short.key, long.key))
    return words[-1] == others[-1] or not word_lists.UNITS.intersection(others[others.index(words[-1]) + 1 :])


def spells_out(acronym: Name, long: Name) -> bool:
    """Whether the acronym's letters can be picked from the name, as in "Conagua" or "UNHCR"."""
    return acronym.key[0] == long.key[0] and is_within(tuple(acronym.key), tuple(long.text.lower()))


def blocks(name: Name) -> list[str]:
    """A name is filed under its acronyms, and under its first two words."""
    words = _movement(_without_country(name))
    stem = " ".join(without_umlauts(word).removesuffix("s") for word in words[:2])
    keys = [f"^{letters}" for letters in sorted(name.initials)]
    if len(name.words) > 1 and _is_distinctive(name.words[:1]):
        keys.append(f"{name.words[0]} +")
    return [*keys, f"~{stem}"]


def searches(name: Name) -> list[str]:
    """The blocks that can hold the same organisation."""
    stem = blocks(name)[-1]
    places = word_lists.known_places().get(name.text.lower().replace(" ", ""), ())
    mistyped = [f"={one.name.replace(' ', '')}" for one in places if one.kind != "state" or len(name.key) > 3]
    if len(name.words) == 1:
        return [f"^{name.key}", f"{name.key} +", stem, *mistyped]
    acronyms = sorted(name.initials)
    return [stem, *(f"={letters}" for letters in acronyms), f"={_without_country(name)[0]}", *mistyped]
