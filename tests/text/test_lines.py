import textwrap

import pytest

from rr_indexer.text.lines import line_starts

STORY = (
    "The council of the port met on the quay to hear that the harbour master, who had served for years, "
    "would leave for Rio de Janeiro in the spring, and that nobody in Port Talbot wanted the post."
)


@pytest.mark.parametrize("case", [str, str.upper, str.lower])
@pytest.mark.parametrize("width", [40, 60, 72])
def test_wrapped_lines_are_not_breaks(case, width):
    assert line_starts(textwrap.fill(case(STORY), width)) == ([], [])


def test_rows_of_a_table_are_breaks():
    assert line_starts("Results:\nLeeds 2 Hull 1\nYork 0 Bury 0") == ([9, 24], [])


@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", "\n \n\n", "\u2029"])
def test_a_blank_line_starts_a_paragraph(gap):
    assert line_starts(f"One.{gap}Two.") == ([], [4 + len(gap)])
