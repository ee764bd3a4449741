"""A release after today's: a copy of rr_mappings with one more step, added as the manual says."""

import json
import shutil
from pathlib import Path

import rr_mappings
from rr_mappings.migrations import FORMAT_VERSION

NEXT = FORMAT_VERSION + 1
STEP = """
from rr_mappings.migrations.step import Step
from rr_mappings.store import Table

STEP = Step(
    adds=(Table.TRIALS,),
    rewrites={
        Table.DOCUMENTS: lambda row: row | {"trial": row.get("trial", "") + row["id"][0], "source": "trial"},
        Table.ENTITIES: lambda row: row | {"trial": row.get("trial", "") + row["name"][0]},
    },
    records=lambda old: {id: {"n": old.get(id, {}).get("n", 0) + 1} for id in ("new", "swapped", "plain")},
)
"""


def write(folder):
    package = Path(shutil.copytree(Path(rr_mappings.__file__).parent, folder / "rr_mappings"))
    (package / "migrations" / "trial.py").write_text(STEP)
    steps = "from rr_mappings.migrations import trial\n" + f"STEPS[{NEXT}] = trial.STEP\nFORMAT_VERSION ="
    _replace(package / "migrations" / "__init__.py", "FORMAT_VERSION =", steps)
    _replace(package / "store.py", '    STATE = "state"', '    STATE = "state"\n    TRIALS = "trials"')
    shutil.copy(package / "indices" / "rejects.json", package / "indices" / "trials.json")
    for table in ("documents", "entities"):
        file = package / "indices" / f"{table}.json"
        definition = json.loads(file.read_text())
        definition["mappings"]["properties"]["trial"] = {"type": "keyword"}
        definition["mappings"]["_meta"]["keys"].append("trial")
        file.write_text(json.dumps(definition))
    return folder


def _replace(file, old, new):
    assert file.read_text().count(old) == 1
    file.write_text(file.read_text().replace(old, new))
