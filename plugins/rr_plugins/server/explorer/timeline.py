"""Counts by month as the bars of a chart. Lengths are percentages, so text keeps its size on any screen."""

from calendar import month_abbr, monthrange
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200}
_MOST_BARS = 100
_FEWEST_SLOTS = 12
_TICK_MONTHS = (1, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 12_000, 24_000)
_MOST_TICKS = 9


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    since: str
    until: str
    count: int
    left: float
    height: float


@dataclass(frozen=True, slots=True)
class Timeline:
    unit: str
    bars: tuple[Bar, ...]
    bar_width: float
    ticks: tuple[tuple[float, str], ...]


def timeline_of(months: Mapping[str, int]) -> Timeline | None:
    """`months` is as `Store.timeline` gives it."""
    if not months:
        return None
    numbered = {int(month[:-3]) * 12 + int(month[-2:]) - 1: count for month, count in months.items()}
    span = max(numbered) - min(numbered)
    unit = next(unit for unit, length in _MONTHS_IN.items() if span < length * _MOST_BARS)
    step = _MONTHS_IN[unit]
    counts: Counter[int] = Counter()
    for month, count in numbered.items():
        counts[month - month % step] += count
    used = (max(counts) - min(counts)) // step + 1
    slots = max(used, _FEWEST_SLOTS)
    first, length = min(counts) - (slots - used) // 2 * step, slots * step
    highest = max(counts.values())

    def left(month: int) -> float:
        return round(100 * (month - first) / length, 2)

    bars = (
        Bar(_label(start, step), *_days(start, step), count, left(start), round(100 * count / highest, 1))
        for start, count in sorted(counts.items())
    )
    every = next(months for months in _TICK_MONTHS if months >= step and length <= months * _MOST_TICKS)
    starts = range(first + -first % every, first + length, every)
    ticks = ((left(start), _label(start, 12 if every >= 12 else 1)) for start in starts if left(start) < 95)
    return Timeline(unit, tuple(bars), round(80 / slots, 2), tuple(ticks))


def _label(start: int, months: int) -> str:
    year, month = divmod(start, 12)
    if months < 12:
        return f"{month_abbr[month + 1]}{f'–{month_abbr[month + months]}' if months > 1 else ''} {year}"
    return str(year) if months == 12 else f"{year}–{year + months // 12 - 1}"


def _days(start: int, months: int) -> tuple[str, str]:
    (year, month), (last_year, last_month) = divmod(max(start, 12), 12), divmod(start + months - 1, 12)
    last_day = monthrange(last_year, last_month + 1)[1]
    return f"{year:04}-{month + 1:02}-01", f"{last_year:04}-{last_month + 1:02}-{last_day}"
