import pytest

from rr_indexer.feeds.markup import html_paragraphs
from rr_indexer.feeds.paragraphs import split_paragraphs, split_title

LONG = "The harbour reopened on Monday after a storm that sank two boats. " * 3


@pytest.mark.parametrize(
    ("text", "paragraphs"),
    [
        ("It was said by the\nWorld Bank.\n\n\nNext.", ["It was said by the World Bank.", "Next."]),
        (
            "Boats left port with Mr.\nQuill on board at last.",
            ["Boats left port with Mr. Quill on board at last."],
        ),
        (
            "Boats sailed on the\nfirst tide of Monday.\n  Crews cheered.",
            ["Boats sailed on the first tide of Monday.", "Crews cheered."],
        ),
        (f"{LONG}\n{LONG}", [LONG.strip()] * 2),
        (f"Ports reopen\n{LONG}", ["Ports reopen", LONG.strip()]),
        ("Boats sailed.\nCrews cheered.\nPrices fell.", ["Boats sailed.", "Crews cheered.", "Prices fell."]),
        ("\x1b[32mBoats\x1b[0m sailed.\0", ["Boats sailed."]),
        ("Ports\n=====\n- Boats sail\n- Crews cheer", ["Ports", "- Boats sail", "- Crews cheer"]),
    ],
    ids=range(8),
)
def test_plain_text(text, paragraphs):
    assert split_paragraphs(text) == paragraphs


@pytest.mark.parametrize(
    ("first", "is_title"),
    [
        ("Who pays?", True),
        ("Ferries return to the U.S.", True),
        ("Boats sailed.", False),
        ("Dear Sir,", False),
    ],
)
def test_titles(first, is_title):
    assert split_title([first, "More."]) == ((first, "More.") if is_title else ("", f"{first}\n\nMore."))


@pytest.mark.parametrize(
    ("html", "paragraphs"),
    [
        ("<p>North<b>gate</b>\n sails<script>x()</script> today</p>Next", ["Northgate sails today", "Next"]),
        ("One.<br><br>Two&nbsp;&amp; three.", ["One.", "Two & three."]),
        ("One, <i>here</i>.\n\nTwo.", ["One, here.", "Two."]),
        ("<table><tr><td>Wheat</td><td>210</td></tr><tr><td>Oats</td></tr></table>", ["Wheat 210", "Oats"]),
        ("<!-- nothing -->", []),
    ],
)
def test_html(html, paragraphs):
    assert html_paragraphs(html) == paragraphs
