"""What a user does at the command line, with either release. As a script, it builds a store and shows it."""

import json
import sys
from pathlib import Path

import yaml
from typer.testing import CliRunner

from rr_plugins.cli.app import app


class User:
    def __init__(self, store, name):
        self._variables = {"RR_STORE": store, "RR_NAME": name, "RR_INGEST__WORKERS": "1"}

    def __call__(self, *arguments, status=0):
        done = CliRunner().invoke(app, list(map(str, arguments)), env=self._variables, catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.stdout

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json"))

    def lines(self, *arguments):
        return [json.loads(line) for line in self(*arguments).splitlines()]

    def sees(self):
        return {
            "documents": self.lines("export", "documents"),
            "entities": self.lines("export", "entities"),
            "lexicon": self.lines("export", "lexicon"),
            "log": self.json("entities", "log"),
            "corrections": yaml.safe_load(self("entities", "export")),
            "pairs": yaml.safe_load(self("pairs", "show")),
            "rejects": self.lines("rejects", "--json"),
        }


def build(user):
    user("ingest", "feed.jsonl", status=3)
    user("delete", "s0")
    user("entities", "merge", "Mark Twain", "Samuel Clemens")
    user("entities", "split", "Olaf Lindqvist", "Olaf K. Lindqvist")
    user("entities", "split", "Greta Holm", "--document", "holm-3")
    user("entities", "rename", "Calder Grain Corp", "Calder of Kenya")
    user("entities", "suppress", "Ines Barrada")
    user("entities", "rename", "Brazil", "A Mistake")
    user("entities", "undo")
    Path("pairs.yaml").write_text("pin:\n  wheat: [furnace]\nblock:\n  wheat: [flour]\n")
    user("pairs", "load", "pairs.yaml")


if __name__ == "__main__":
    from rr_indexer.pipeline import writer  # noqa: F401  (only the released commit has this)

    released = User(*sys.argv[1:])
    build(released)
    print(json.dumps(released.sees()))
