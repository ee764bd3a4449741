"""Organisations' names: legal forms, acronyms and short forms."""

import re
from functools import lru_cache

from rr_indexer.identity.parsing import word_lists
from rr_indexer.identity.parsing.name import (
    CACHED,
    Change,
    Difference,
    Name,
    Relation,
    change_of,
    fold,
    is_slip,
    is_within,
    without_umlauts,
)

ATTRIBUTES = ("name", "legal form")

_LONGEST_ACRONYM = 8
_MEMBERS = re.compile(r"(?<=\w{4}[^s])s$|(?<=crat)ic$")
_IN_ACRONYMS = frozenset({"us", "uk"})
_OF_THE_STATE = word_lists.INSTITUTIONS | word_lists.STATE_BODIES

Words = tuple[str, ...]


def _without_legal_forms(written: list[str], text: str) -> tuple[list[str], str]:
    words, suffix = list(written), ""
    while len(words) > 1 and (words[-1] in word_lists.LEGAL_FORMS or (suffix and words[-1] in {"and", "&"})):
        suffix = suffix or words[-1]
        words.pop()
    if len(words) > 1 and words[0] in word_lists.LEADING_FORMS and words[1] not in word_lists.JOINING_WORDS:
        first = text.split()[0]
        if (first.isupper() or first == "Oy") and fold(first) == (words[0],):
            return words[1:], suffix or words[0]
    return words, suffix


def _initials(core: list[str], words: list[str], written: list[str], suffix: str) -> frozenset[str]:
    forms = [core, words, [word for word in written if word not in word_lists.JOINING_WORDS]]
    forms += [[*core, suffix]] if suffix else []
    initials = {"".join(word[0] for word in form) for form in forms if len(form) > 1}
    if len(core) > 1 and core[0] in _IN_ACRONYMS:
        initials.add(core[0] + "".join(word[0] for word in core[1:]))
    if dropped := len(core) - len(split_country(tuple(core))[1]):
        initials |= {letters[dropped:] for letters in initials if len(letters) - dropped > 2}
    return frozenset(initials)


def parse(text: str) -> Name:
    written = [word_lists.SPELLINGS.get(word, word) if len(word) > 1 else word for word in fold(text)]
    if written[0] in word_lists.UNIONS and text[:2].isupper():
        written[:1] = word_lists.UNIONS[written[0]].split()
    words, suffix = _without_legal_forms(written, text)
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
    initials = _initials(core, words, written, suffix)
    turn = next((n for n, word in enumerate(words[:-1]) if word in word_lists.REVERSIBLE), None)
    if turn is not None and words[turn + 1] in word_lists.JOINING_WORDS and turn + 2 < len(words):
        core.remove(words[turn])
        country, body = split_last_country(tuple(core))
        core.insert(len(body) if country else len(core), words[turn])
    if core[:2] == ["european", "union"] and core[-1] in word_lists.STATE_BODIES:
        del core[1]
    if core[-2:] == ["affairs", "ministry"] and len(core) > 2:
        del core[-2]
    capitals = sum(map(str.isupper, text.split()[written[0] != words[0]] if suffix else text))
    is_acronym = len(core) == 1 and 1 < len(core[0]) <= _LONGEST_ACRONYM and 2 * capitals > len(core[0])
    return Name(
        "ORGANIZATION",
        standard.upper() if is_acronym else standard,
        tuple(core),
        "".join(core),
        suffix=suffix,
        initials=initials,
        is_acronym=is_acronym,
    )


@lru_cache(maxsize=CACHED)
def split_country(words: Words) -> tuple[str, Words]:
    """The country of "U.S. Treasury" or "British Labour Party", and the rest of the name."""
    for length in (2, 1):
        places = word_lists.known_places().get("".join(words[:length]))
        if places and places[0].kind == "country" and len(words) > length:
            return places[0].name, words[length:]
    return "", words


def split_last_country(words: Words) -> tuple[str, Words]:
    """As `split_country`, for "Supreme Court of Pakistan"."""
    for length in (2, 1):
        places = word_lists.known_places().get("".join(words[-length:]))
        if places and places[0].kind == "country" and len(words) > length:
            return places[0].name, words[:-length]
    return "", words


@lru_cache(maxsize=CACHED)
def split_place(words: Words) -> tuple[str, Words]:
    """As `split_country`, for any place that is well known: "Seattle Times", "Texas Republican Party"."""
    for length in (3, 2, 1):
        key = "".join(words[:length])
        places = word_lists.known_places().get(key)
        if len(words) > length and (places or key in word_lists.FAMOUS_CITIES):
            return places[0].name if places else key, words[length:]
    return "", words


@lru_cache(maxsize=CACHED)
def state_body(words: Words) -> tuple[str, Words]:
    """The country that a name states and the rest of it, if any country could have such a body."""
    for country, rest in (split_country(words), split_last_country(words)):
        if country and is_state_body(rest):
            return country, rest
    return "", words


def is_state_body(words: Words) -> bool:
    """Whether any country could have a body of this name."""
    if words[-1] == "bank":
        return words[:-1] in (("central",), ("national",), ("reserve",))
    if words[0] == "european" or words[:2] == ("united", "nations"):
        return False
    return words[-1] in word_lists.STATE_BODIES and all(
        word_lists.is_word(word) or word in _OF_THE_STATE for word in words[:-1]
    )


def _without_trade(words: Words) -> Words:
    while len(words) > 1 and words[-1] in word_lists.TRADE_WORDS:
        words = words[:-1]
    return words


def is_distinctive(words: Words) -> bool:
    """Whether the words could name a body alone, unlike "National", "Texas" or "Energy"."""
    if "".join(words) in word_lists.known_places():
        return False
    return len(words) > 1 or not (
        words[0] in word_lists.frequencies().ordinary or words[0] in word_lists.INSTITUTIONS
    )


def _movement(words: Words) -> Words:
    """A party and its members: "Social Democrats" and "Social Democratic Party" give the same."""
    is_named = len(words) > 1 and (
        words[-1] in {"party", "movement"} or words[-2:] == ("democratic", "union")
    )
    *rest, last = words[:-1] if is_named else words
    return *rest, _MEMBERS.sub("", last)


def is_branch(name: Name, whole: Name) -> bool:
    """As the Texas Republican Party is of the national one."""
    place, rest = split_place(name.words)
    is_party = "party" in (name.words[-1], whole.words[-1])
    return (
        bool(place)
        and is_party
        and not split_country(name.words)[0]
        and _movement(rest) == _movement(whole.words)
    )


def _respelling(one: Words, other: Words) -> Difference | None:
    differing = [pair for pair in zip(one, other, strict=True) if pair[0] != pair[1]]
    if len(differing) != 1:
        return None
    word, second = differing[0]
    if len(one) > 1 and word.removesuffix("s") == second.removesuffix("s"):
        return Difference.RESPELLED
    if len(word) > 4 and without_umlauts(word) == without_umlauts(second):
        return Difference.RESPELLED
    known = word_lists.frequencies().words
    is_doubtful = len(one) > 2 or word not in known or second not in known
    return Difference.MISTYPED if is_doubtful and is_slip(word, second) else None


def _cuts(short: str, long: str) -> bool:
    """As "Comm" cuts "Communication", and "Svcs" does "Services"."""
    if short[0] != long[0] or len(short) > len(long) - 2 or short in word_lists.frequencies().ordinary:
        return False
    bare = not set(short[1:]) & set("aeiou") and is_within(tuple(short), tuple(long))
    return len(short) > 1 and (long.startswith(short) or bare)


def _abbreviates(one: Words, other: Words) -> bool:
    pairs = list(zip(one, other, strict=True))
    same = sum(a == b for a, b in pairs)
    if same > 1 and same >= len(pairs) - 2:
        cut = [sorted(pair, key=len) for pair in pairs]
        if all(long.startswith(short) or _cuts(short, long) for short, long in cut):
            return True  # "United Auto Workers", though "auto" is a word
    return same > 0 and all(a == b or _cuts(a, b) or _cuts(b, a) for a, b in pairs)


def _sorted_initials(letters: str) -> str:
    """What "DOJ", "USDOJ" and the initials of "Justice Department" have in common."""
    bare = letters[2:] if letters[:2] == "us" and len(letters) > 3 else letters
    return "".join(sorted(bare[0] + bare[1:-1].replace("o", "") + bare[1:][-1:]))


def _as_acronym(short: Name, long: Name) -> Difference | None:
    """Papers write "Nato" as well as "NATO", so four letters need no capitals."""
    letters = short.key.replace("&", "") or short.key
    if len(long.words) < 2 or not (short.is_acronym or len(letters) > 3) or long.words[0] == letters:
        return None
    if short.suffix and (not long.suffix or len(letters) > len(long.words)):
        return None  # "FMC Corp" is a whole name, and no "Ford Motor Co"
    if letters in long.initials:
        return Difference.ACRONYM
    shuffled = short.is_acronym and len(letters) > 2 and long.words[-1] in word_lists.REVERSIBLE
    if shuffled and _sorted_initials(letters) in map(_sorted_initials, long.initials):
        return Difference.SHUFFLED_ACRONYM
    return None


def _as_part(short: Words, long: Words, is_firm: bool) -> Difference | None:
    if short == split_country(long)[1] or long == ("united", "nations", *short):
        return Difference.COUNTRY
    if not is_within(short, long) or split_country((*short, ""))[1] == ("",):
        return None
    if short == split_country(long)[1][:-1] and long[-1] in ("department", "ministry"):
        return Difference.MINISTRY
    if short == long[: len(short)] and len(_without_trade(long)) <= len(short):
        return Difference.TRADE
    if (
        not is_firm
        and short[-1] != long[-1]
        and word_lists.UNITS.intersection(long[long.index(short[-1]) + 1 :])
    ):
        return Difference.NARROWED
    if short == long[: len(short)]:
        return Difference.START
    if short != long[-len(short) :]:
        return Difference.WITHIN
    added = "".join(long[: -len(short)])
    return Difference.NARROWED if added in word_lists.known_places() else Difference.END


def _difference(short: Name, long: Name) -> Difference | None:
    words, others = short.words, long.words
    if len(words) == 1 and (as_acronym := _as_acronym(short, long)):
        return as_acronym
    if _movement(words) == _movement(others) and short.key not in word_lists.known_places():
        if len(words) == len(others):
            return Difference.PLURAL if words[-1][:4] == others[-1][:4] else None
        if words != others[:-1]:
            return Difference.MEMBERS
    if split_country(words)[0] and split_country(words) == split_country(others):
        return Difference.RESPELLED
    if len(words) < len(others):
        return _as_part(words, others, bool(long.suffix))
    if sorted(words) == sorted(others):
        return Difference.REORDERED
    return _respelling(words, others) or (Difference.ABBREVIATED if _abbreviates(words, others) else None)


def relation(name: Name, other: Name) -> Relation | None:
    """None if nothing in the writings suggests one organisation."""
    if name.key == other.key:
        return ()
    difference = _difference(*sorted((name, other), key=lambda one: len(one.words)))
    return (difference,) if difference else None


def changes(name: Name, source: Name) -> tuple[Change, ...]:
    """How each of `ATTRIBUTES` changed."""
    found = relation(name, source)
    legal_form = change_of(name.suffix, source.suffix, True)
    if found and found[0] in (Difference.END, Difference.WITHIN, Difference.NARROWED):
        is_short = len(name.words) < len(source.words) and shortens(name, source)
        return Change.MISSING if is_short else Change.NON_TYPICAL, legal_form
    if found is None and shortens(name, source):
        return Change.MISSING, legal_form
    return change_of(name.key, source.key, found is not None), legal_form


def _clips(short: Words, long: Words) -> bool:
    """ "Fed" for "Federal Reserve", or "Pan Am" for "Pan American World Airways"."""
    short, long = split_country(short)[1], split_country(long)[1]
    word, last = short[-1], len(short) - 1
    if (
        not 2 <= len(long) <= 3 + last
        or short[:-1] != long[:last]
        or len(long) <= last
        or len(word) + 2 * last < 3
    ):
        return False
    is_whole_word = word in word_lists.INSTITUTIONS  # "Congress" is not "Congressional Budget Office"
    return long[last].startswith(word) and len(long[last]) - len(word) > 2 and not is_whole_word


def shortens(short: Name, long: Name) -> bool:
    """Whether, inside one document, the first may be a way of writing the second."""
    found = relation(short, long)
    if found is None:
        return _clips(short.words, long.words) and short.key not in word_lists.known_places()
    if found == (Difference.NARROWED,):
        return short.words[-1] == long.words[-1]
    if len(short.words) == 1 and short.key in word_lists.INSTITUTIONS and found:
        # "House" is short for "House of Commons", and not for "White House".
        return (
            found[0] in (Difference.COUNTRY, Difference.MEMBERS, Difference.PLURAL)
            or f"{short.key} of " in long.text
        )
    return found != (Difference.REORDERED,)


def spells_out(acronym: Name, long: Name) -> bool:
    """Whether the acronym's letters can be picked from the name, as in "Conagua" or "UNHCR"."""
    return acronym.key[0] == long.key[0] and is_within(tuple(acronym.key), tuple(long.text.lower()))


def _stem(words: Words) -> str:
    return " ".join(without_umlauts(word).removesuffix("s") for word in _movement(words)[:2])


def blocks(name: Name) -> list[str]:
    """A name is filed under its acronyms, its first word, its first two and its last two."""
    words = split_country(name.words)[1]
    keys = [f"^{letters}" for letters in sorted(name.initials)]
    if name.words[-1] in word_lists.REVERSIBLE:
        keys += sorted({f"^^{_sorted_initials(letters)}" for letters in name.initials})
    if len(name.words) > 1:
        keys += [f"{name.words[0]} +", f"{name.words[0]} {''.join(word[0] for word in name.words[1:])}."]
    if words[0] in word_lists.INSTITUTIONS and f"{words[0]} of " in name.text:
        keys.append(f"{words[0]} of")
    if len(words) > 2:
        keys.append(f"+ {words[-2]} {words[-1]}")
    return [*keys, f"~{_stem(words)}"]


def searches(name: Name) -> list[str]:
    """The blocks that can hold the same organisation, written at least as fully."""
    words = name.words
    keys = [f"~{_stem(split_country(words)[1])}"]
    if len(words) > 1:
        keys.append(f"{words[0]} {''.join(word[0] for word in words[1:])}.")
        return [*keys, f"+ {words[0]} {words[1]}"] if len(words) == 2 else keys
    if name.is_acronym and len(name.key) > 2:
        keys.append(f"^^{_sorted_initials(name.key)}")
    if name.key in word_lists.INSTITUTIONS:
        keys.append(f"{name.key} of")
    return [*keys, f"^{name.key.replace('&', '')}", *[f"{name.key} +"] * is_distinctive(words)]
