import pytest

WEDNESDAY = "2021-03-10"


def values(reader, text, date=WEDNESDAY):
    return {written: m.value for written, m in reader.found(text, date=date).items() if m.value}


@pytest.mark.parametrize(
    ("written", "amount", "currency"),
    [
        ("$15M", 15_000_000, "USD"),
        ("US $3.5 million", 3_500_000, "USD"),
        ("N$40,000", 40_000, "NAD"),
        ("$1,250.50", 1250.5, "USD"),
        ("£3.2bn", 3_200_000_000, "GBP"),
        ("5.93 mln dlrs", 5_930_000, "USD"),
        ("830 mln Canadian dlrs", 830_000_000, "CAD"),
        ("12 cts", 0.12, "USD"),
        ("7-1/2 dlrs", 7.5, "USD"),
        ("two hundred and fifty thousand euros", 250_000, "EUR"),
        ("half a million yen", 500_000, "JPY"),
        ("RM120,000", 120_000, "MYR"),
        ("€1.234,56", 1234.56, "EUR"),
        ("40 pesos", 40, None),
        ("millions of dollars", None, "USD"),
    ],
)
def test_money(both, written, amount, currency):
    assert values(both, f"It cost {written} in all.") == {written: {"amount": amount, "currency": currency}}


@pytest.mark.parametrize(
    ("written", "percent"),
    [("4.5%", 4.5), ("twenty-five per cent", 25), ("-0.3 pct", -0.3), ("1,5 percent", 1.5)],
)
def test_percentages(both, written, percent):
    assert values(both, f"Growth was {written} there.") == {written: {"percent": percent}}


@pytest.mark.parametrize(
    ("text", "written", "date"),
    [
        ("It opened on March 3, 1998.", "March 3, 1998", "1998-03-03"),
        ("It opened on 3rd of May 1998.", "3rd of May 1998", "1998-05-03"),
        ("It opened in April 1994.", "April 1994", "1994-04"),
        ("It opened on Dec. 28 at last.", "Dec. 28", "2020-12-28"),
        ("It will open in November.", "November", "2021-11"),
        ("It opened on Monday.", "Monday", "2021-03-08"),
        ("It opened on Wednesday.", "Wednesday", "2021-03-10"),
        ("It opened last Wednesday.", "Wednesday", "2021-03-03"),
        ("It will open on Monday.", "Monday", "2021-03-15"),
        ("It opened yesterday.", "yesterday", "2021-03-09"),
        ("It opened last year.", "last year", "2020"),
        ("It opens next week.", "next week", "2021-W11"),
        ("It opened four months ago.", "four months ago", "2020-11"),
        ("It opened in the 1980s.", "1980s", "198X"),
        ("It opened in the first quarter of 2019.", "first quarter of 2019", "2019-33"),
        ("It opened on 25/12/2019.", "25/12/2019", "2019-12-25"),
        ("It opened on 3/4/2019.", "3/4/2019", None),
        ("It opened on February 30, 2019.", "February 30, 2019", None),
    ],
)
def test_dates(both, text, written, date):
    assert values(both, text) == {written: {"date": date}}


def test_without_the_documents_date_nothing_is_guessed(both):
    found = values(both, "It opened yesterday and shuts on June 4.", date=None)
    assert found == {"yesterday": {"date": None}, "June 4": {"date": "XXXX-06-04"}}


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("10:30 p.m. EST", {"time": "22:30", "zone": "EST"}),
        ("12am", {"time": "00:00"}),
        ("1430 GMT", {"time": "14:30", "zone": "GMT"}),
        ("noon", {"time": "12:00"}),
    ],
)
def test_times(both, written, value):
    assert values(both, f"It began at {written} in the hall.") == {written: value}


@pytest.mark.parametrize(
    ("written", "key", "ends"),
    [
        ("$5-10 million", "amount", [5_000_000, 10_000_000]),
        ("$900 to $2 million", "amount", [900, 2_000_000]),
        ("340 to 350 dlrs", "currency", ["USD", "USD"]),
        ("$5-10", "currency", ["USD", "USD"]),
        ("between 3 and 4 percent", "percent", [3, 4]),
        ("March 3-5", "date", ["2021-03-03", "2021-03-05"]),
        ("3-5 March", "date", ["2021-03-03", "2021-03-05"]),
        ("1999-01", "date", ["1999", "2001"]),
        ("2-4 pm", "time", ["14:00", "16:00"]),
    ],
)
def test_a_range_is_its_two_ends(both, written, key, ends):
    found = list(values(both, f"They spoke of {written} there.").values())
    assert [(value[key], value["range"]) for value in found] == list(zip(ends, ["start", "end"], strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "They may march on.",
        "He spoke of Theresa May.",
        "It weighs 200 pounds.",
        "About 2000 people came.",
        "They won 5 games.",
    ],
)
def test_not_values(both, text):
    assert values(both, text) == {}
