"""Joins guesses that are one name, and parts those that are two, where a mark or a word shows it."""

from collections.abc import Container, Iterator

from rr_indexer.names.guesses import LONGEST_NAME, Guess
from rr_indexer.names.lists import Listed, listed_words
from rr_indexer.names.markup import Markup
from rr_indexer.names.page import SENTENCE
from rr_indexer.names.vocabulary import CAPITALISED

_CHILD_OF = frozenset({"bin", "binti", "binte", "bte", "bint", "ibn", "s/o", "d/o", "a/l", "a/p"})
_DASHES = frozenset({"-", "--", "/"})
_ENCOUNTERS = frozenset({"summit", "meeting", "debate", "call", "ticket", "fight"})
_NOT_PEOPLE = (Listed.COUNTRY | Listed.PLACE | Listed.PLACE_ADJECTIVE).value
_SAYING = frozenset({"said", "says"})
_VERBS = frozenset({"VBD", "VBN", "VBZ", "MD"})
_OBJECT_OPENERS = frozenset({"DT", "PRP", "PRP$", "VB", "RB", "VBN"})
_LIKE_THEIR_PAST = frozenset({"cut", "put", "set", "hit", "shut", "is", "was", "has", "will"})


def _is_child_of(markup: Markup, child: Guess, parent: Guess) -> bool:
    """As in "Aina binti Ismail", where the word between may have gone to either guess."""
    between = parent.first - child.end
    joint = markup.keys[child.end - (between == 0) : parent.first + (between == 0)]
    is_close = between <= 1 and max(markup.gaps[child.end : parent.first + 1]) < SENTENCE
    return is_close and child.kind == "PERSON" and not _CHILD_OF.isdisjoint(joint)


def _has_a_nickname(markup: Markup, one: Guess, other: Guess) -> bool:
    """As in 'Jeremy "Spike" Cohen', which the tagger cuts at either mark."""
    marks = [token for token in range(one.first, other.end) if markup.keys[token] == '"']
    is_closed = len(marks) == 2 and marks[1] == one.end == other.first - 1
    return is_closed and one.kind == other.kind == "PERSON" and markup.gaps[other.first] < SENTENCE


def _joined(markup: Markup, guesses: list[Guess], organisations: Container[str]) -> list[Guess]:
    kept: list[Guess] = []
    for guess in guesses:
        if not kept or guess.first - kept[-1].end > 1 or guess.end - kept[-1].first > LONGEST_NAME:
            kept.append(guess)
        elif _is_child_of(markup, kept[-1], guess) or _has_a_nickname(markup, kept[-1], guess):
            kept[-1] = kept[-1]._replace(end=guess.end)
        elif (
            markup.keys[kept[-1].end] in ("and", "&")
            and markup.key(kept[-1].first, guess.end) in organisations
        ):
            kept[-1] = kept[-1]._replace(end=guess.end, kind="ORGANIZATION")
        else:
            kept.append(guess)
    return kept


def _is_an_encounter(markup: Markup, first: int) -> bool:
    """As "the Biden-Putin summit", which the tagger takes for one event. Countries and bodies meet too."""
    keys = markup.keys[first : first + 4]
    if len(keys) < 4 or keys[1] not in _DASHES or keys[3] not in _ENCOUNTERS:
        return False
    return all(
        markup.page.cases[token] == CAPITALISED
        and markup.page.words[token].isalpha()
        and not listed_words().get(markup.keys[token], 0) & _NOT_PEOPLE
        for token in (first, first + 2)
    )


def _parted(markup: Markup, guess: Guess, surnames: set[str]) -> Iterator[Guess]:
    """A hyphen parts two people whom the page names elsewhere. A longer dash parts any two."""
    first, end = guess[:2]
    if end - first <= 4 and _is_an_encounter(markup, first):
        yield from (guess._replace(first=token, end=token + 1, kind="PERSON") for token in (first, first + 2))
        return
    for dash in range(first + 1, end - 1):
        if markup.keys[dash] in _DASHES and markup.page.cases[dash + 1] >= CAPITALISED:
            are_known = markup.keys[dash - 1] in surnames and markup.keys[end - 1] in surnames
            is_long = markup.page.words[dash] != "-" and guess.kind == "PERSON"
            if are_known or is_long:
                yield guess._replace(end=dash, kind="PERSON")
                yield guess._replace(first=dash + 1, kind="PERSON")
                return
    yield guess


def _acts(markup: Markup, verb: int, is_firm: bool) -> bool:
    """Whether a verb follows that leaves "'s" no noun to own, as in "Macy's said" and "Moody's cut its"."""
    key = "".join(markup.keys[verb : verb + 1])
    if key in _SAYING:
        return markup.keys[verb + 1 : verb + 2] != ["to"]
    is_verb = markup.tag(verb) in _VERBS or key in _LIKE_THEIR_PAST
    return is_firm and is_verb and key not in ("got", "been") and markup.tag(verb + 1) in _OBJECT_OPENERS


def _with_possessives(markup: Markup, guesses: list[Guess], organisations: Container[str]) -> list[Guess]:
    owners = [g for g in guesses if markup.keys[g.end : g.end + 1] == ["'s"] and g.kind != "LOCATION"]
    firms = {
        markup.key(*g[:2])
        for g in owners
        if _acts(
            markup, g.end + 1, g.kind == "ORGANIZATION" or markup.key(g.first, g.end + 1) in organisations
        )
    }
    taken = {guess.first for guess in guesses} if firms else set()
    whole = {g for g in owners if markup.key(*g[:2]) in firms and g.end not in taken} if firms else ()
    return [g._replace(end=g.end + 1, kind="ORGANIZATION") if g in whole else g for g in guesses]


def _surnames(markup: Markup, guesses: list[Guess]) -> set[str]:
    """The first word too, since "Xi" and "Kim" come first."""
    keys = markup.keys
    people = (guess for guess in guesses if guess.kind == "PERSON" and guess.end - guess.first > 1)
    return {
        keys[token]
        for first, end, *_ in people
        if keys[first + 1] not in _DASHES
        for token in (first, end - 1)
        if keys[token - 1] not in _DASHES
    }


def with_true_extents(markup: Markup, guesses: list[Guess], organisations: Container[str]) -> list[Guess]:
    keys = markup.keys
    dashed = {g for g in guesses if g.end - g.first > 2 and not _DASHES.isdisjoint(keys[g.first : g.end])}
    if dashed:
        surnames = _surnames(markup, guesses)
        guesses = [part for g in guesses for part in (_parted(markup, g, surnames) if g in dashed else [g])]
    return _with_possessives(markup, _joined(markup, guesses, organisations), organisations)
