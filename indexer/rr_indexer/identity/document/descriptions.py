"""How a document describes a name, as by "Treasury Secretary" or "the largest dairy in Kenya".

A description is built round a noun that is listed for the name's type, since none is better than a wrong one.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from importlib.resources import files
from operator import attrgetter

import yaml

from rr_indexer.identity.parsing import word_lists
from rr_mappings.documents import ENTITY_TYPES, Mention, NameType

_LISTS = yaml.safe_load((files("rr_indexer.identity") / "data" / "descriptions.yaml").read_bytes())
_MODIFIERS, _DOUBTFUL, _NO_ROLES, _UNREAL, _CLAUSE_WORDS = (
    frozenset(_LISTS[name].split())
    for name in ("modifiers", "doubtful", "no roles", "unreal", "clause words")
)
_SPELLED_OUT: dict[str, str] = _LISTS["abbreviations"]
_HEADS = {kind: frozenset(_LISTS[kind].split()) for kind in ENTITY_TYPES}
_HEADS["PERSON"] = (_HEADS["PERSON"] | word_lists.ROLES) - _NO_ROLES
_ARTICLES = frozenset({"a", "an", "the"})
_OWNERS = frozenset({"his", "her", "their", "its"})
_PREPOSITIONS = frozenset({"of", "at", "for", "in", "with", "on", "to", "from"})
_RELATIVES = frozenset({"who", "which", "that", "whose", "where", "based", "known"})
_BEFORE_CAPITALS = frozenset({"former", "acting", "retired", "deputy", "state"})
"""The only words in lower case that go with a capital title: "former President", not "give President"."""
_RELATIVE_TO_STORY = frozenset({"Fellow", "fellow", "current", "new", "incumbent", "late", "longtime"})
_PARTS_IN_A_DEAL = frozenset({"lead", "parent", "wholly", "wholly-owned", "new", "affiliated"})
_ENDS = frozenset(",.;—–") | {"--"}

_ABBREVIATION = rf"(?:[A-Z]\.){{2,}}|[A-Z]\.(?= [A-Z])|(?:{'|'.join(_SPELLED_OUT)}|St|Dr|Mr|Ms|Mrs|No)\."
_TOKEN = re.compile(
    rf"(?:(?=[A-Z]\w{{0,3}}\.)(?:{_ABBREVIATION})|\w)(?:[\w&-]+|['’]\w|(?<=s)['’]|(?<=\d)[.,]\d)*|\n\s*\n|--|\S"
)
_COMMA_AFTER = re.compile(r"(?:\s?<[^<>]{1,20}>|\s\([A-Z.]{2,10}\))?,\s(?:\d\d,\s)?")
_CLOSED = re.compile(r"\.(?:\s|$)|,\s(?!(?:and|or|an?|the)\b)[a-z]")
_OFFICE_OF = re.compile(r"(\w+)\sof\s(?:the\s)?(?:[A-Z]\w+\s){1,2}$")
_YEAR = re.compile(r"(?:19|20)\d\d")
_OF_A_YEAR = ("nominee", "candidate", "champion", "contender", "hopeful")
_WINDOW = 90
_LONGEST = 10
_MENTIONS_READ = 2
_START = attrgetter("start")


def head_of(description: str) -> str:
    """The noun that it is built round: "professor" of "law professor at Yale"."""
    words = description.lower().split()
    return words[next((n - 1 for n, word in enumerate(words) if n and word in _PREPOSITIONS), -1)]


def description_of(text: str, mentions: Sequence[Mention], own: Sequence[Mention], kind: NameType) -> str:
    """From the first full mentions among `own`. `mentions` has all those of the text, in order."""
    full = own if len(own) == 1 else [m for m in own if " " in text[m.start : m.end]] or own
    for mention in full[:_MENTIONS_READ]:
        words = (
            _title(text, mentions, mention, kind)
            or _apposition_after(text, mention, kind)
            or _apposition_before(text, mention, kind)
        )
        if words and (phrase := _as_shown(words, kind)) and text[mention.start : mention.end] not in phrase:
            return phrase
    return ""


def _as_shown(words: Sequence[str], kind: NameType) -> str:
    """Without a first word that means something only in its story: "company's", "fellow", "current"."""
    first = words[0]
    if kind != "PERSON" and first in _PARTS_IN_A_DEAL and "of" not in words:
        return ""
    if words[1:] and words[1] not in _PREPOSITIONS:
        is_owner = kind == "PERSON" and first.islower() and _is_owner(first)
        words = words[1:] if is_owner or first in _RELATIVE_TO_STORY else words
    if words[0].lower() in _BEFORE_CAPITALS and words[0] not in ("State", "Deputy"):
        words = [words[0].lower(), *words[1:]]
    return " ".join([_SPELLED_OUT.get(word.rstrip("."), word) for word in words]).replace(" .", ".")


def _folded(word: str) -> str:
    return word.lower().rstrip(".").removeprefix("ex-")


def _is_owner(word: str) -> bool:
    return word.endswith(("'s", "’s", "s'", "s’"))


def _tokens_before(text: str, end: int) -> list[re.Match[str]]:
    """Without one that the window may have cut."""
    return list(_TOKEN.finditer(text, max(0, end - _WINDOW), end))[end > _WINDOW :]


def _name_over(mentions: Sequence[Mention], offset: int) -> Mention | None:
    n = bisect_right(mentions, offset, key=_START)
    return mentions[n - 1] if n and offset < mentions[n - 1].end else None


def _head_before(text: str, start: int, kind: NameType) -> int | None:
    """Where the noun ends that stands before a name, as in "President X" or "Secretary of State X"."""
    before = text[max(0, start - 50) : start]
    if not before[-1:].isspace() or before.endswith("\n\n") or not (words := before.rsplit(None, 1)):
        return None
    word = words[-1].lstrip('"“(')
    if word[-1:] == "." and word[:-1] not in _SPELLED_OUT:
        return None
    if kind != "PERSON":
        return start if word in _HEADS[kind] else None
    if _folded(word) in _HEADS[kind]:
        return start
    office = _OFFICE_OF.search(before) if "of" in before and word[:1].isupper() else None
    return start - len(before) + office.end(1) if office and office[1].lower() in _HEADS[kind] else None


def _title(text: str, mentions: Sequence[Mention], mention: Mention, kind: NameType) -> list[str]:
    """ "Treasury Secretary X", or "Dutch brewer X"."""
    if (end := _head_before(text, mention.start, kind)) is None or not (tokens := _tokens_before(text, end)):
        return []
    first = _start_of_title(tokens, mentions)
    words, previous = [token[0] for token in tokens[first:]], tokens[first - 1][0].lower() if first else ""
    if len(words) == 1 and (kind != "PERSON" or words[0] in _DOUBTFUL or previous in ("a", "an")):
        return []
    words += text[end : mention.start].split()
    is_unreal = previous in _UNREAL or any(word.lower().partition("-")[0] in _UNREAL for word in words)
    return [] if is_unreal or len(words) > _LONGEST else words


def _start_of_title(tokens: Sequence[re.Match[str]], mentions: Sequence[Mention]) -> int:
    """Leftwards from the noun, over names, words with a capital, and the listed modifiers."""
    first = len(tokens) - 1
    while first:
        token = tokens[first - 1]
        word, name = token[0], _name_over(mentions, token.start())
        if _YEAR.fullmatch(word):  # "2012 Republican nominee"
            return first - (tokens[-1][0] in _OF_A_YEAR)
        if name and name.type in ENTITY_TYPES:
            if name.type == "PERSON" and (_is_owner(word) or tokens[first][0][0].isupper()):
                break
            first = next(n for n, each in enumerate(tokens) if each.end() > name.start)
            if _is_owner(word):
                break
        elif not name and _is_modifier(word, tokens[first - 2][0] if first > 1 else ".", tokens[first][0]):
            first -= 1
        else:
            break
    return first


def _is_modifier(word: str, previous: str, following: str) -> bool:
    lower = word.lower()
    if lower in _MODIFIERS:
        return word[0].isupper() or following[0].islower() or lower in _BEFORE_CAPITALS
    if not word[0].isupper() or _is_owner(word) or lower in word_lists.OPENERS or _folded(word) in _NO_ROLES:
        return lower in ("vice", "prime")
    opens_sentence = not (previous[-1].isalnum() or previous == ",")
    is_listed = lower in word_lists.INSTITUTIONS or _folded(word) in _HEADS["PERSON"]
    return (
        not opens_sentence
        or is_listed
        or lower in word_lists.nationalities()
        or not word_lists.is_word(lower)
    )


def _noun_phrase(words: Sequence[str], kind: NameType) -> list[str]:
    """The words, if they are modifiers, a listed noun, and perhaps a tail such as "of the Acme union"."""
    lower = [word.lower() for word in words]
    tail = next((n for n, word in enumerate(lower) if word in _PREPOSITIONS), len(words))
    if not tail or _folded(words[tail - 1]) not in _HEADS[kind] or not _ARTICLES.isdisjoint(lower[:tail]):
        return []
    if any(word in _CLAUSE_WORDS or word in _UNREAL or not word[0].isalnum() for word in words[:tail]):
        return []
    if kind != "PERSON" and not (words[tail - 1].islower() or words[tail - 1].isupper()):
        return []  # "the Ford Foundation" is the next name in a list
    is_plain = all(
        word[0].isalnum()
        and word not in _CLAUSE_WORDS
        and (word not in _ARTICLES or lower[n - 1] in _PREPOSITIONS)
        for n, word in enumerate(words[tail:], tail)
    )
    if not is_plain or lower[-1] in _PREPOSITIONS or lower[-1] in _ARTICLES or "and" in (lower[0], lower[-1]):
        return []
    if len(words) <= _LONGEST:
        return list(words)
    return list(words[:tail]) if 1 < tail <= _LONGEST else []


def _apposition_after(text: str, mention: Mention, kind: NameType) -> list[str]:
    """ "X, the Dutch brewer," or "X, chief economist at Acme,"."""
    if not (comma := _COMMA_AFTER.match(text, mention.end)):
        return []
    if kind != "PERSON" and not text.startswith(("a ", "an ", "the ", "a\n", "an\n", "the\n"), comma.end()):
        return []
    words: list[str] = []
    for token in _TOKEN.finditer(text, comma.end(), comma.end() + 2 * _WINDOW):
        if token[0] in _ENDS or token[0] in _RELATIVES:
            break
        if token[0] in _CLAUSE_WORDS:
            return []
        words.append(token[0])
    else:
        return []
    article = words.pop(0) if words and words[0] in _ARTICLES else ""
    if len(words) == 1 and (kind != "PERSON" or article == "the" or (not article and words[0] in _DOUBTFUL)):
        return []
    if words and not article and words[0][0].isupper() and not any(word.islower() for word in words):
        return []  # "Smith, House Speaker, ..." cannot be told from a list
    return _noun_phrase(words, kind)


def _apposition_before(text: str, mention: Mention, kind: NameType) -> list[str]:
    """ "the Senate majority leader, X,"."""
    start = mention.start
    if kind == "LOCATION" or text[start - 2 : start - 1] != "," or not _CLOSED.match(text, mention.end):
        return []
    words = [token[0] for token in _tokens_before(text, start - 2)]
    opening = (
        n for n in reversed(range(len(words))) if words[n].lower() in _ARTICLES or words[n].lower() in _OWNERS
    )
    if (first := next(opening, None)) is None:
        return []
    phrase = _noun_phrase(words[first + 1 :], kind)
    is_whole = len(phrase) == len(words) - first - 1 and not (
        first and words[first - 1] in ("of", "for", "to")
    )
    return phrase if is_whole and len(phrase) > 1 else []
