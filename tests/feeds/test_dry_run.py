import json
from pathlib import Path

import typer
from typer.testing import CliRunner

from rr_mappings.errors import UsageError
from rr_mappings.settings.feeds import FeedSettings
from rr_plugins.cli.dry_run import show_dry_run
from rr_plugins.cli.feed_options import with_feed_options
from rr_plugins.cli.options import with_settings

app = typer.Typer()


@app.callback()
def root(context: typer.Context):
    context.obj = dict.fromkeys(("store_flag", "name_flag", "config_flag"))


@app.command()
@with_settings
@with_feed_options
def show(settings, path: Path):
    show_dry_run([path], settings.feeds, as_json=True)


def test_flags_reach_the_readers(tmp_path):
    (tmp_path / "a.dat").write_bytes("7:Порт:01/02/2024\n7:Рожь:\n8:Овёс:1:2\n".encode("cp1251"))
    flags = ["--format", "csv", "--delimiter", ":", "--columns", "nr,title,date", "--id-field", "nr"]
    result = CliRunner().invoke(
        app, ["show", str(tmp_path), *flags, "--encoding", "cp1251", "--date-order", "dmy"]
    )
    report = json.loads(result.stdout)
    assert (report["documents"], report["rejected"], report["repeated_ids"], report["undated"]) == (
        2,
        1,
        1,
        1,
    )
    (file,) = report["files"]
    assert (file["first"]["id"], file["first"]["title"], file["first"]["date"]) == ("7", "Порт", "2024-02-01")
    assert file["rejections"][0]["place"] == "line 3"


def test_an_unknown_encoding_is_a_wrong_call(tmp_path):
    result = CliRunner().invoke(app, ["show", str(tmp_path), "--encoding", "no-such"])
    assert isinstance(result.exception, UsageError)


def test_people_see_each_file_and_users_text_stays_text(tmp_path, capsys):
    (tmp_path / "a.jsonl").write_text('{"title": "[red]Ports\\u001b[2J reopen"}\nbroken\n')
    assert show_dry_run([tmp_path], FeedSettings(), as_json=False) == 1
    shown = capsys.readouterr()
    assert "a.jsonl (json): 1 document, 1 rejected" in shown.out
    assert "[red]Ports [2J reopen" in shown.out
    assert "line 2: not valid JSON" in shown.err
