"""Runs the grammars of values over a page, normalises what they match, and links the ends of ranges."""

from datetime import date
from functools import lru_cache

from rr_indexer.names.affixes import TITLES_NEVER_NAMES
from rr_indexer.names.grammar import MISC, VALUES
from rr_indexer.names.markup import Claim, Markup
from rr_indexer.names.page import SENTENCE
from rr_indexer.names.rulebook import Rulebook
from rr_indexer.names.transducer import Match, Symbols
from rr_indexer.names.values.amounts import SCALES, Value, money, number, percentage
from rr_indexer.names.values.dates import FUTURE, LAST, NEAREST, NEXT, PAST, calendar_date, time_of_day

_RANGE_WORDS = frozenset(["to", "-", "--", "through", "until"])
_POINTERS = {"last": LAST, "next": NEXT, "since": LAST, "this": NEAREST, "until": FUTURE, "coming": NEXT}
_FUTURE_WORDS = frozenset({
    "will", "'ll", "scheduled", "due", "payable", "expected", "plans", "begins", "opens", "expires",
})  # fmt: skip
_TENSE_REACH = 12
_SURE_OF_NAME = 0.6

Words = tuple[str, ...]


def mark_values(markup: Markup, symbols: Symbols, rulebook: Rulebook, today: date | None) -> None:
    keys = markup.keys
    for transducer in rulebook.transducers[VALUES]:
        waiting = []
        for match in transducer.matches(symbols, markup, 0, len(keys)):
            if match.spans and match.spans[0][0]:
                waiting.append(match)  # "in April" must not keep "April 1994" from matching
            else:
                _claim(markup, match)
        for match in waiting:
            _claim(markup, match)
    markup.found.sort()
    written = [tuple(keys[found.first : found.end]) for found in markup.found]
    for index in range(1, len(written)):
        low, high = markup.found[index - 1 : index + 1]
        if high.first == low.end + 1 and _is_range(markup, low, high):
            written[index - 1 : index + 1] = _completed(low.kind, written[index - 1], written[index])
            low.value["range"], high.value["range"] = "start", "end"
    for found, words in zip(markup.found, written, strict=True):
        if found.kind == "DATE":
            found.value.update(_date(words, today, _direction(markup, found.first) if today else NEAREST))
        elif found.kind != MISC:
            found.value.update(_timeless(found.kind, words))


def _claim(markup: Markup, match: Match) -> None:
    for first, end in match.spans:
        first, end = match.start + first, match.start + end
        doubtful = (
            _is_in_name(markup, first, end) or _is_count(markup, first, end) if match.rule.defers else False
        )
        if markup.is_free(first, end) and not doubtful:
            markup.claim(first, end, match.rule.type, VALUES, match.rule.name)


def _is_in_name(markup: Markup, first: int, end: int) -> bool:
    """As in "Theresa May" and "USA Today". The date in "the 2012 Olympics" is still a date."""
    if markup.name_like[first] and first and markup.keys[first - 1].rstrip(".") in TITLES_NEVER_NAMES:
        return markup.page.words[first - 1].istitle()  # "Mr. Sunday"
    return any(g.sureness > _SURE_OF_NAME and g.kind != MISC for g in markup.guesses_over(first, end))


def _is_count(markup: Markup, first: int, end: int) -> bool:
    """As in "2000 people": a round number before a plural noun."""
    return markup.keys[first].endswith("00") and end == first + 1 and markup.is_plural(end)


def _is_range(markup: Markup, low: Claim, high: Claim) -> bool:
    joint = markup.keys[low.end]
    between = joint == "and" and markup.keys[low.first - 1] == "between"
    return (
        low.kind == high.kind != MISC
        and (between or joint in _RANGE_WORDS)
        and markup.gaps[high.first] < SENTENCE
    )


def _completed(kind: str, low: Words, high: Words) -> tuple[Words, Words]:
    """Each end of a range with what only the other says: "$5" and "10 million" are both millions."""
    if kind == "DATE":
        if len(high) == 1 and len(high[0]) == 2 and len(low) == 1 and len(low[0]) == 4:
            return low, (str(int(low[0][:2]) + (high[0] < low[0][2:])) + high[0],) if low[
                0
            ].isdecimal() else high
        if high[0][0].isdecimal() and len(high[0]) != 4 and not any(word.isalpha() for word in high):
            high = (low[0], *high)
        return ((*low, *high[1:]) if low[-1][0].isdecimal() and len(low[-1]) < 3 else low), high
    if kind == "TIME":
        return ((*low, *high[1:]) if len(low) == 1 else low), high
    scales = [word for word in high if word in SCALES]
    bare_low, bare_high = number(low), number([word for word in high if word not in SCALES])
    if SCALES.keys().isdisjoint(low) and bare_low and bare_high and bare_low < bare_high:
        low = (*low, *scales)
    if kind == "MONEY" and money(low)["currency"] is None:
        return (*low, *(word for word in high if number([word]) is None and word not in SCALES)), high
    return low, (*high, low[0]) if kind == "MONEY" and number(low[:1]) is None else high


def _direction(markup: Markup, first: int) -> str:
    """News is about the past, unless the words before the date say otherwise."""
    keys = markup.keys
    if first and keys[first - 1] in _POINTERS:
        return _POINTERS[keys[first - 1]]
    for token in range(first - 1, max(first - _TENSE_REACH, 0) - 1, -1):
        if markup.gaps[token + 1] >= SENTENCE or keys[token] == "said":
            break
        if keys[token] in _FUTURE_WORDS:
            return FUTURE
    return PAST


_date = lru_cache(5000)(calendar_date)


@lru_cache(5000)
def _timeless(kind: str, words: Words) -> Value:
    return {"TIME": time_of_day, "MONEY": money, "PERCENT": percentage}[kind](words)
