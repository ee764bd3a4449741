"""People's names: their parts, their typical changes, and how unusual they are."""

import re

from rr_indexer.identity.parsing import word_lists
from rr_indexer.identity.parsing.name import (
    Change,
    Difference,
    Name,
    Relation,
    change_of,
    fold,
    is_slip,
    is_within,
    skeleton,
    sounds_alike,
)
from rr_indexer.names.affixes import RANKS

ATTRIBUTES = ("title", "first", "middle", "last", "suffix", "gender")

_INITIAL = 2.5
"""The surprisal of an initial, and of a middle name: about one in twelve people have each."""

_CHRISTENED = 4.5
"""The surprisal below which a given name is too common to be taken for a nickname."""

_JOINED_INITIALS = re.compile(r"\b([A-Z])\.(?=[A-Z])")
_NICKNAME_INSIDE = re.compile(r"""\s["“(][^"”)]+["”)](?=\s)""")
RUN_ON = re.compile(r"( [A-Z][a-z]{3,})(?<!Fitz)[A-Z].*")
_SUFFIXES = word_lists.GENERATIONS | word_lists.DEGREES
_SHORT_GENERATIONS = {"junior": "jr", "senior": "sr"}


def _in_spoken_order(text: str) -> list[str]:
    """ "Beethoven, Ludwig van" becomes "Ludwig van Beethoven"; a comma before "Jr." changes nothing."""
    text = RUN_ON.sub(r"\1", text)
    text = _JOINED_INITIALS.sub(r"\1. ", _NICKNAME_INSIDE.sub("", text))
    parts = [list(fold(part)) for part in text.split(",") if part.strip()] or [list(fold(text))]
    suffixes = parts.pop() if len(parts) > 1 and parts[-1][0] in _SUFFIXES else []
    return [word for part in parts[1:] + parts[:1] for word in part] + suffixes


def _is_title(words: list[str]) -> bool:
    """A title that is also a given name (Duke, Major) is one only before two more words."""
    if len(words) < 2 or words[0] not in word_lists.TITLES or words[1] in word_lists.GENERATIONS:
        return False
    return len(words) > 2 or words[0] not in {"duke", "major", "prince", "king", "queen", "lady", "sultan"}


def _starts_name(words: list[str], n: int) -> bool:
    """Whether this is a title, as in "Texas Sen. Cruz", and not a middle name, as in "Sacha Baron Cohen"."""
    listed, word = word_lists.frequencies(), words[n]
    is_middle = n == 1 and len(words) == 3 and word in RANKS and words[0] not in listed.ordinary
    return word in word_lists.TITLES and word not in listed.surnames and not is_middle


def _without_overrun(words: list[str]) -> list[str]:
    """Drop what a span took in by mistake: "Why Obama", "Texas Sen. Cruz", "Bob Corker Robert"."""
    listed = word_lists.frequencies()
    while len(words) > 1 and words[0] in listed.ordinary and words[0] not in word_lists.TITLES:
        is_name = (
            words[0] in listed.given_names or words[0] in listed.surnames or words[0] in word_lists.PARTICLES
        )
        if is_name or (len(words) > 2 and words[0] not in word_lists.OPENERS):
            break
        words = words[1:]
    titles = [n for n in range(len(words) - 1) if _starts_name(words, n)]
    start = titles[-1] if titles else 0
    for n in range(start + 2, len(words)):
        word, earlier = words[n], words[start:n]
        if len(word) > 2 and word in earlier[1:-1]:
            return words[start : start + earlier.index(word, 1) + 1]
        if n - start > 2 and word == earlier[0] and len(word) > 2:
            return words[start : start + 1] if n == len(words) - 1 else words[start:n]
        restarts = word == earlier[0] or word in word_lists.nicknames().get(earlier[0], ())
        if restarts and len(word) > 2 and len(earlier[-1]) > 1 and earlier[-1] not in listed.given_names:
            return words[start:n]
    return words[start:]


def parse(text: str) -> Name:
    words = _without_overrun(_in_spoken_order(text))
    title = suffix = ""
    while _is_title(words):
        title = words.pop(0)
    while len(words) > 1 and words[-1] in _SUFFIXES:
        last = words.pop()
        suffix = _SHORT_GENERATIONS.get(last, last) if last in word_lists.GENERATIONS else suffix
    standard = " ".join([*words, suffix]).strip()
    # A first word such as "Van" or "Ben" stays a given name here; `_readings` also tries it as a particle.
    given = int(words[0] in {"van", "ben", "al", "del", "di", "bin"} and len(words) == 2)
    particles = [word for word in words[given:-1] if word in word_lists.PARTICLES]
    if words[0] in {"ben", "al"} and len(words) > 2 and words[1] not in word_lists.PARTICLES:
        particles.pop(0)
    key = "".join(words) + suffix
    for particle in reversed(particles):
        del words[len(words) - 2 - words[-2::-1].index(particle)]
    gender = word_lists.TITLE_GENDERS.get(title, "")
    if not gender and len(words) > 1 and words[0] not in word_lists.PARTICLES:
        gender = word_lists.frequencies().genders.get(words[0], "")
    return Name("PERSON", standard, tuple(words), key, title, " ".join(particles), suffix, gender)


def _readings(name: Name, other: Name) -> tuple[str, ...]:
    """The words of a name, with "Van" of "Van Gogh" read as a particle if the other name has it so."""
    return name.words[1:] if name.words[0] in other.particle.split() and name.words[1:] else name.words


def _both_listed(one: str, other: str, listed: dict[str, float]) -> bool:
    return one in listed and other in listed


def _same_surname(one: str, other: str) -> bool:
    """Brown and Braun are two names, as the census has both; Gaddafi and Qadhafi are one."""
    if one == other:
        return True
    if not sounds_alike(one, other):
        return False
    umlaut = one.replace("ue", "u").replace("oe", "o") == other.replace("ue", "u").replace("oe", "o")
    return umlaut or not _both_listed(one, other, word_lists.frequencies().surnames)


def _given_change(one: str, other: str) -> Change:
    if one == other:
        return Change.COPY
    short, long = sorted((one, other), key=len)
    if len(short) == 1:
        return Change.TYPICAL if long.startswith(short) else Change.NON_TYPICAL
    listed = word_lists.frequencies()
    if {listed.genders.get(one), listed.genders.get(other)} == {"m", "f"} and len(long) - len(short) < 3:
        return Change.NON_TYPICAL
    if len(short) > 2 and long.startswith(short):
        return Change.TYPICAL
    if other in word_lists.nicknames().get(one, ()):
        # A John is seldom a Jonathan: most were christened John.
        is_formal = listed.given_names.get(short, word_lists.RARE_GIVEN_NAME) < _CHRISTENED
        return Change.NON_TYPICAL if is_formal and len(long) > len(short) else Change.TYPICAL
    is_near = sounds_alike(one, other) or (
        len(short) > 2 and short[-1] == long[-1] and is_within(tuple(short), tuple(long))
    )
    if one[0] == other[0] and skeleton(one) == skeleton(other) and is_near:
        return Change.TYPICAL
    typical = sounds_alike(one, other) and not _both_listed(one, other, listed.given_names)
    return Change.TYPICAL if typical else Change.NON_TYPICAL


def _optional_change(value: tuple[str, ...], source: tuple[str, ...]) -> Change:
    if value and source:
        return max(map(_given_change, value, source))
    return change_of("".join(value), "".join(source))


def _aligned(name: Name, source: Name) -> tuple[tuple[str, ...], tuple[str, ...], bool]:
    """Both names with the surname last, and whether that took a reordering or a shortening."""
    words, others = _readings(name, source), _readings(source, name)
    if _same_surname(words[-1], others[-1]):
        short, long = sorted((words, others), key=len)
        if 1 < len(short) < len(long) and long[-len(short) :] == short and len(short[0]) > 1:
            return short, short, True
        return words, others, False
    short, long = sorted((words, others), key=len)
    if short == long[: len(short)] and len(short[-1]) > 1:
        return short, short, True
    if len(short) > 1 and (short == long[1:] + long[:1] or long == short[1:] + short[:1]):
        return short, short, True
    return words, others, False


def changes(name: Name, source: Name) -> tuple[Change, ...]:
    """How each of `ATTRIBUTES` changed."""
    words, others, moved = _aligned(name, source)
    last = change_of(words[-1], others[-1], _same_surname(words[-1], others[-1]))
    titles_agree = name.title[:3] == source.title[:3] or name.title in {"mr", "mrs", "ms"}
    return (
        change_of(name.title, source.title, titles_agree),
        _optional_change(words[:-1][:1], others[:-1][:1]),
        _optional_change(words[1:-1], others[1:-1]),
        Change.TYPICAL if moved else last,
        change_of(name.suffix, source.suffix),
        Change.NON_TYPICAL if {name.gender, source.gender} == {"m", "f"} else Change.COPY,
    )


def surprisal(words: tuple[str, ...]) -> float:
    """Minus the logarithm of the share of people who have this name."""
    listed = word_lists.frequencies()
    surname = listed.surnames.get(words[-1], word_lists.RARE_SURNAME)
    if len(words) == 1:
        return min(surname, listed.given_names.get(words[0], word_lists.RARE_SURNAME))
    given = _INITIAL if len(words[0]) == 1 else listed.given_names.get(words[0], word_lists.RARE_GIVEN_NAME)
    return surname + given + _INITIAL * (len(words) > 2)


def relation(name: Name, other: Name) -> Relation | None:
    """None if the two cannot name one person."""
    if name.key == other.key:
        return ()
    words, others, moved = _aligned(name, other)
    _, first, middle, last, suffix, _ = changes(name, other)
    if Change.NON_TYPICAL in (first, middle, suffix):
        return None
    if last == Change.NON_TYPICAL:
        alike = words[:-1] == others[:-1] and len(words) > 1 and _near(words[-1], others[-1])
        return (Difference.MISTYPED,) if alike else None
    given = min(len(words[0]), len(others[0])) if first == Change.TYPICAL else 0
    both_full = len(words) > 1 and len(others) > 1
    found = {
        Difference.SURNAME: len(words) != len(others) and not both_full,
        Difference.REORDERED: moved and len(name.words) == len(other.words),
        Difference.FURTHER_NAME: moved and len(name.words) != len(other.words),
        Difference.RESPELLED: not moved and words[-1] != others[-1],
        Difference.NICKNAME: both_full and given > 1,
        Difference.INITIAL: both_full and given == 1,
        Difference.MIDDLE: both_full and words[1:-1] != others[1:-1],
        Difference.GENERATION: name.suffix != other.suffix,
    }
    return tuple(difference for difference, holds in found.items() if holds) or (Difference.RESPELLED,)


def shortens(short: Name, long: Name) -> bool:
    """Whether, inside one document, the first is a way of writing the second."""
    if short.suffix and short.suffix != long.suffix:
        return False
    words = _readings(short, long)
    if len(words) == 1:
        if words[0] in long.words or _near(words[0], long.words[-1]):
            return True
        return len(long.words) > 1 and long.words[0] in word_lists.nicknames().get(words[0], ())
    if relation(short, long) is not None:
        return True
    if len(words) == 2 and len(words[1]) == 1 and len(words[0]) > 1:
        return words[0] == long.words[0] and long.words[-1].startswith(words[1])
    return is_within(words, long.words) and all(len(word) > 1 for word in words)


def _near(one: str, other: str) -> bool:
    if one[0] != other[0] and one[1:3] != other[1:3]:
        return False
    if _both_listed(one, other, word_lists.frequencies().surnames) or one == other + "s":
        return False
    return is_slip(one, other) or sounds_alike(one, other)


def blocks(name: Name) -> list[str]:
    """A full name is filed under its surname's sound and its initial, as are its shorter forms."""
    words = name.words
    if len(words) == 1:
        return []
    pairs = [(words[0], words[-1])]
    if len(words) > 2 and len(words[1]) > 1:
        pairs += [(words[0], words[1]), (words[-2], words[-1])]
    return [f"{_block_of(last)} {_initial(first)}" for first, last in pairs]


def _initial(given: str) -> str:
    """Osama is also Usama."""
    return "a" if given[0] in "aeiou" else given[0]


def _block_of(surname: str) -> str:
    return skeleton(surname) if len(surname) > 4 else surname


def searches(name: Name) -> list[str]:
    """The blocks that can hold the same person, or the surname alone."""
    words = name.words
    if len(words) == 1:
        return [f"{words[0]} *"]
    initials = sorted({_initial(nickname) for nickname in word_lists.nicknames().get(words[0], ())})
    turned = f"{_block_of(words[0])} {_initial(words[-1])}"
    other_forms = [f"{_block_of(words[-1])} {initial}" for initial in initials]
    particle = [f"{words[-1]} *"] if words[0] in word_lists.PARTICLES else []
    return [*blocks(name), *other_forms, *particle, turned]
