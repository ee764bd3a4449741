import pytest

from rr_indexer.feeds.dates import full_year
from tests.support import cli


@pytest.mark.parametrize(("written", "year"), [(63, 1963), (99, 1999), (0, 2000), (24, 2024)])
def test_a_two_digit_year_is_not_in_the_future(written, year):
    assert full_year(written) == year


def test_a_field_that_stands_in_for_a_mistyped_one_is_named_once(tmp_path):
    file = tmp_path / "stories.csv"
    file.write_text("id,summary,story_full\n1,A teaser.,The story.\n2,Another.,More.\n")
    warnings = cli.run("ingest", file, "--dry-run", "--text-field", "story_ful").err
    assert warnings.count("no field 'story_ful' (--text-field), so 'summary' is read") == 1


def test_a_guessed_code_page_is_named(tmp_path):
    file = tmp_path / "stories.csv"
    file.write_bytes(
        "id,text\n1,Lech Wałęsa spoke in Łódź on the first day of the strike.\n".encode("cp1250")
    )
    assert "Windows-1252" in cli.run("ingest", file, "--dry-run").err
    told = cli.run("ingest", file, "--dry-run", "--encoding", "cp1250")
    assert "Wałęsa" in told.out
    assert "Windows-1252" not in told.err


def test_a_type_that_resolve_passes_over_is_named():
    line = '{"text": "Ada left.", "mentions": [{"start": 0, "end": 3, "type": "PERSN"}]}'
    assert "'PERSN'" in cli.run("resolve", "-", stdin=line).err
