import pytest

from rr_indexer.evaluation.lexicon import judge, read_gold
from rr_mappings.errors import UsageError


def test_missing_and_short_lists_are_misses_for_p_at_10_but_not_for_precision():
    judged = judge({"wheat": {"grain", "corn"}, "ship": {"port"}}, {"wheat": ["corn", "tax", "Grain", "law"]})
    assert (judged.covered, judged.p_at_5.value, judged.p_at_10.value, judged.precision.value) == (
        1,
        20,
        10,
        50,
    )
    assert (judged.p_at_10.low, judged.p_at_10.high) == (0, 20)


def test_gold_is_read_as_people_save_it(tmp_path):
    file = tmp_path / "gold.jsonl"
    lines = ['{"term": "Wheat", "associates": ["Grain "]}', "", '{"term": "wheat", "associates": ["corn"]}']
    file.write_text("\r\n".join(lines), encoding="utf-8-sig")
    assert read_gold(file) == {"wheat": {"grain", "corn"}}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "has no terms"),
        (b"\nwheat,corn", "line 2, is not JSON"),
        (b'{"term": "wheat", "associates": "corn"}', "line 1, is not of the form"),
        ("{}".encode("utf-16"), "not in UTF-8"),
    ],
)
def test_bad_gold_is_refused_with_its_cause(tmp_path, data, message):
    file = tmp_path / "gold.jsonl"
    file.write_bytes(data)
    with pytest.raises(UsageError, match=message):
        read_gold(file)
