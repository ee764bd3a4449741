from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from rr_mappings.documents import Mention
from rr_plugins.server.explorer.marking import paragraphs, pieces
from rr_plugins.server.explorer.timeline import timeline_of

MONTHS = st.dates().map(lambda day: day.isoformat()[:7])
RECENT = st.dates(date(2015, 1, 1), date(2025, 1, 1)).map(lambda day: day.isoformat()[:7])


@given(st.dictionaries(MONTHS | RECENT, st.integers(1, 10**6), min_size=1, max_size=6))
def test_each_bar_counts_exactly_the_months_of_the_period_that_it_links_to(months):
    timeline = timeline_of(months)
    assert sum(bar.count for bar in timeline.bars) == sum(months.values())
    assert timeline.ticks
    for bar in timeline.bars:
        since, until = date.fromisoformat(bar.since), date.fromisoformat(bar.until)
        inside = (
            count for month, count in months.items() if since <= date.fromisoformat(f"{month}-28") <= until
        )
        assert bar.count == sum(inside)
        assert 0 <= bar.left <= 100 - timeline.bar_width


def test_a_long_archive_is_drawn_in_longer_periods():
    timeline = timeline_of({"2004-11": 1, "2004-12": 2, "2020-02": 6})
    bars = [(bar.label, bar.since, bar.until, bar.height) for bar in timeline.bars]
    assert bars == [
        ("Oct–Dec 2004", "2004-10-01", "2004-12-31", 50),
        ("Jan–Mar 2020", "2020-01-01", "2020-03-31", 100),
    ]
    assert timeline_of({}) is None


@given(st.text(min_size=20, max_size=20), st.lists(st.tuples(st.integers(0, 15), st.integers(1, 5))))
def test_marks_never_lose_or_repeat_text(text, places):
    cut = list(pieces(text, [Mention(start, start + length, "PERSON") for start, length in places]))
    assert "".join(piece for piece, _ in cut) == text
    assert all(piece == text[mention.start : mention.end] for piece, mention in cut if mention)


def test_a_blank_line_starts_a_paragraph():
    name = Mention(6, 9, "PERSON")
    assert paragraphs("One.\n\nAnn\nwent.", [name]) == [
        [("One.", None)],
        [("", None), ("Ann", name), ("\nwent.", None)],
    ]
