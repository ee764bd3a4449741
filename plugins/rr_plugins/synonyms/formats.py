"""Rules as Solr, the Elasticsearch synonyms API and Querqy read them. No name can become syntax."""

import json
import re
from collections.abc import Callable, Iterator, Sequence

from rr_plugins.synonyms.rules import Rule

API_RULES = 10_000
"""The most rules that every version of Elasticsearch takes in one set."""

_UNSEEN = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_SOLR_SYNTAX = re.compile(r"[\\,=#]")
_QUERQY_SYNTAX = re.compile(r"[^\w\s.&'’-]|(?<!\w)-")


def _solr_rule(rule: Rule) -> str:
    return ", ".join(_SOLR_SYNTAX.sub(r"\\\g<0>", _UNSEEN.sub(" ", text).strip()) for text in rule.writings)


def solr(rules: Sequence[Rule], _: float) -> Iterator[str]:
    return map(_solr_rule, rules)


def synonyms_api(rules: Sequence[Rule], _: float) -> Iterator[str]:
    """The body of `PUT /_synonyms/NAME`."""
    listed = [{"id": rule.entity, "synonyms": _solr_rule(rule)} for rule in rules]
    yield json.dumps({"synonyms_set": listed}, ensure_ascii=False, indent=1)


def querqy(rules: Sequence[Rule], weight: float) -> Iterator[str]:
    """Common rules. Querqy cannot escape all of its syntax (":", "$1"), so such marks become spaces."""
    for rule in rules:
        texts = list(
            dict.fromkeys(" ".join(_QUERQY_SYNTAX.sub(" ", text).lower().split()) for text in rule.writings)
        )
        for typed in texts if len(texts) > 1 else ():
            yield f"{typed} =>"
            yield from (f"  SYNONYM({weight:g}): {other}" for other in texts if other != typed)
            yield ""


FORMATS: dict[str, Callable[[Sequence[Rule], float], Iterator[str]]] = {
    "solr": solr,
    "synonyms-api": synonyms_api,
    "querqy": querqy,
}
"""Each gives lines, from the rules and the weight of a variant. Only Querqy has weights."""
