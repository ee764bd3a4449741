import json

import pytest

from rr_indexer.names.language import is_foreign
from tests.support.cli import run

FOREIGN = [
    "Die Regierung hat am Montag beschlossen, dass die neuen Regeln erst im kommenden Jahr gelten sollen.",
    "Le gouvernement a annoncé lundi que les nouvelles règles entreraient en vigueur dès le mois prochain.",
    "El gobierno anunció el lunes que las nuevas normas entrarán en vigor durante el próximo año.",
    "Serikali imetangaza siku ya Jumatatu kwamba sheria mpya zitaanza kutumika mwaka ujao nchini kote.",
    "Правительство объявило в понедельник о новых правилах.",
    "政府周一宣布新规则将于明年生效。",
]
ENGLISH = [
    "The government said on Monday that the new rules would come into force next year.",
    "Shr 12 cts vs 9 cts\nOper shr 4 cts\nRevs 3.1 mln dlrs vs 2.9 mln\nAvg shrs 2 mln\nQtly div 5 cts",
    "Ajax 2 Feyenoord 1\nTwente 0 Groningen 0",
    "President Xi Jinping (习近平) spoke to farmers about the harvest on Monday.",
    "THE GOVERNMENT SAID ON MONDAY THAT THE NEW RULES WOULD COME INTO FORCE NEXT YEAR.",
    "",
]


@pytest.mark.parametrize("text", FOREIGN + ENGLISH)
def test_other_languages_are_told_from_english(text):
    assert is_foreign(text) == (text in FOREIGN)


@pytest.mark.parametrize("command", ["annotate", "ingest"])
def test_a_run_warns_once_and_loses_nothing(tmp_path, command):
    rows = [{"id": f"d{n}", "text": text} for n, text in enumerate([ENGLISH[0], *FOREIGN])]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    result = run(command, "in.jsonl", cwd=tmp_path)
    assert result.err.count("be in English") == 1
    assert "6 documents, such as 'd1'" in result.err
    assert len(result.lines()) == 7 if command == "annotate" else "7 added" in result.out
