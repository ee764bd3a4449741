"""Writes a document with its mentions marked inline, as the Message Understanding Conferences did."""

import re
from collections.abc import Iterable
from html import escape

from rr_indexer.names.analysis import Analysis
from rr_mappings.documents import Mention

_ELEMENTS = {"DATE": "TIMEX", "TIME": "TIMEX", "MONEY": "NUMEX", "PERCENT": "NUMEX"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _escaped(text: str) -> str:
    return _NOT_IN_XML.sub(" ", escape(text, quote=False))


def _marked(text: str, mentions: Iterable[Mention]) -> str:
    parts, place = [], 0
    for mention in mentions:
        element = _ELEMENTS.get(mention.type, "ENAMEX")
        parts += [
            _escaped(text[place : mention.start]),
            f'<{element} TYPE="{mention.type}" PHASE="{mention.phase}" RULE="{escape(mention.rule)}">',
            _escaped(text[mention.start : mention.end]),
            f"</{element}>",
        ]
        place = mention.end
    return "".join([*parts, _escaped(text[place:])])


def muc_markup(analysis: Analysis) -> str:
    """One DOC element, which is also well-formed XML."""
    document = analysis.document
    headline = f"<HEADLINE>{_marked(document.title, analysis.title_mentions)}</HEADLINE>\n"
    return (
        f"<DOC>\n<DOCID>{_escaped(document.id)}</DOCID>\n{headline if document.title else ''}"
        f"<TEXT>\n{_marked(document.text, analysis.mentions)}\n</TEXT>\n</DOC>\n"
    )
