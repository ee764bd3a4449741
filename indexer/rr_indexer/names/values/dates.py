"""Reads dates and times from their folded tokens. Dates are ISO 8601, only as precise as the text is."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from rr_indexer.names.values.amounts import Value, number

PAST, NEAREST, FUTURE, LAST, NEXT = "past", "nearest", "future", "last", "next"
"""Where to look for a date that is named only in part. LAST and NEXT exclude the document's own."""

_MONTH_NAMES = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
    "november", "december",
)  # fmt: skip
_MONTHS = {word: month for month, name in enumerate(_MONTH_NAMES, 1) for word in (name, name[:3], name[:4])}
_WEEKDAYS = {
    word: day
    for day, name in enumerate(["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"])
    for word in (name, name[:4], name[:5])
}
_SEASONS = {"spring": 21, "summer": 22, "autumn": 23, "fall": 23, "winter": 24}
_QUARTERS = {
    word: n for n, name in enumerate(("first", "second", "third", "fourth"), 1) for word in (name, f"q{n}")
}
_HOLIDAYS = {
    "christmas": (12, 25),
    "christmas day": (12, 25),
    "christmas eve": (12, 24),
    "new year 's day": (1, 1),
    "new year 's eve": (12, 31),
    "halloween": (10, 31),
}
_RELATIVE_DAYS = {"today": 0, "tonight": 0, "yesterday": -1, "tomorrow": 1}
_STEPS = {"last": -1, "this": 0, "next": 1}
_DAY = re.compile(r"(\d\d?)(?:st|nd|rd|th)?")
_YEAR = re.compile(r"(\d{4})(?:/\d\d)?")
_DECADE = re.compile(r"(\d\d|')(\d)0'?s")
_FIGURES = re.compile(r"(\d{1,4})([-/.])(\d\d?)\2(\d{1,4})")
_CLOCK = re.compile(r"(\d\d?)(?:[:.]?(\d\d)(?::(\d\d))?)?")
_ZONE = re.compile(r"gmt|utc|[a-z]{1,3}t")


def calendar_date(words: Sequence[str], today: date | None, towards: str) -> Value:
    """The date is None if the words name none, or need the document's date and it has none."""
    words = [word.rstrip(".") for word in words]
    try:
        return {
            "date": _whole_token(words[0])
            or _from_parts(words, today, towards)
            or _relative(words, today, towards)
        }
    except (ValueError, OverflowError):
        return {"date": None}


def _whole_token(word: str) -> str | None:
    if decade := _DECADE.fullmatch(word):
        century = decade[1] if decade[1] != "'" else "19" if decade[2] > "1" else "20"
        return f"{century}{decade[2]}X"
    if not (figures := _FIGURES.fullmatch(word)):
        return None
    first, second, third = int(figures[1]), int(figures[3]), int(figures[4])
    if len(figures[1]) == 4:
        return date(first, second, third).isoformat()
    if figures[2] != "." and first != second and max(first, second) <= 12:
        return None  # 3/4/2020 is in March or April, by country
    day, month = (second, first) if second > 12 else (first, second)
    return date(third if third > 99 else third + (1900 if third > 49 else 2000), month, day).isoformat()


def _from_parts(words: list[str], today: date | None, towards: str) -> str | None:
    year = next((int(found[1]) for word in words if (found := _YEAR.fullmatch(word))), None)
    month = next((_MONTHS[word] for word in words if word in _MONTHS), None)
    day = next((int(found[1]) for word in words if (found := _DAY.fullmatch(word))), None)
    month, day = _HOLIDAYS.get(" ".join(words), (month, day))
    if words[-1] == "century" and day:
        return f"{day - 1:02}XX"
    if month:
        if year is None and today:
            step = _STEPS.get(words[-2]) if words[-1] == "year" else None
            year = _likeliest_year(month, day, today, towards) if step is None else today.year + step
        written = date(year or 2000, month, day or 1).isoformat()[4 : 10 if day else 7]
        return f"{year or 'XXXX'}{written}"
    if words[0] in _SEASONS:
        return f"{year or 'XXXX'}-{_SEASONS[words[0]]}"
    if year and words[0] in _QUARTERS:
        return f"{year}-{32 + _QUARTERS[words[0]]}"
    return str(year) if year and words[-1] != "ago" else None


def _likeliest_year(month: int, day: int | None, today: date, towards: str) -> int:
    ahead = month - today.month + (((day or today.day) - today.day) / 31)
    earliest = {PAST: -9.0, NEAREST: -6.0, FUTURE: -1.0, LAST: -12.0, NEXT: 0.01}[towards]
    return today.year - int((ahead - earliest) // 12)


def _relative(words: list[str], today: date | None, towards: str) -> str | None:
    if today is None:
        return None
    if words[0] in _RELATIVE_DAYS:
        return (today + timedelta(_RELATIVE_DAYS[words[0]])).isoformat()
    if words[0] in _WEEKDAYS:
        earliest = {PAST: -6, NEAREST: -6, FUTURE: 0, LAST: -7, NEXT: 1}[towards]
        return (
            today + timedelta((_WEEKDAYS[words[0]] - today.weekday() - earliest) % 7 + earliest)
        ).isoformat()
    if words[0] in _STEPS:
        return _shifted(today, _STEPS[words[0]], words[-1])
    if words[-1] == "ago" and len(words) > 2 and (count := number(words[:-2])) and count == int(count):
        return _shifted(today, -int(count), words[-2].removesuffix("s"))
    return None


def _shifted(today: date, count: int, unit: str) -> str | None:
    if unit == "day":
        return (today + timedelta(count)).isoformat()
    if unit == "week":
        year, week, _ = (today + timedelta(weeks=count)).isocalendar()
        return f"{year}-W{week:02}"
    if unit == "month":
        year, month = divmod(today.year * 12 + today.month - 1 + count, 12)
        return date(year, month + 1, 1).isoformat()[:7]
    if unit in ("year", "decade"):
        return date(today.year + count * (10 if unit == "decade" else 1), 1, 1).isoformat()[:4]
    return None


def time_of_day(words: Sequence[str]) -> Value:
    """On the 24-hour clock, with the zone as it is written."""
    marks = [word.replace(".", "") for word in words[1:]]
    zone = {"zone": marks[-1].upper()} if marks and _ZONE.fullmatch(marks[-1]) else {}
    if clock := _CLOCK.fullmatch(words[0]):
        hour, minute = int(clock[1]), int(clock[2] or 0)
    else:
        named = {"noon": 12, "midday": 12, "midnight": 0}.get(words[0], number(words[:1]))
        hour, minute = 99 if named is None else int(named), 0
    if hour <= 12 and ("am" in marks or "pm" in marks):
        hour = hour % 12 + 12 * ("pm" in marks)
    return {"time": f"{hour:02}:{minute:02}" if hour < 24 and minute < 60 else None} | zone
