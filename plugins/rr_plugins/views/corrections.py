"""Corrections that were made, and doubts that may call for one."""

from shlex import quote
from typing import TYPE_CHECKING, Any

from rr_plugins.views.entities import named_json

if TYPE_CHECKING:
    from rr_indexer.curation.correction_log import Correction
    from rr_indexer.curation.doubts import Doubt


def correction_json(correction: "Correction") -> dict[str, Any]:
    return {
        "number": correction.number,
        "action": correction.action,
        "entity": correction.entity.id,
        "other": correction.other and correction.other.id,
        "summary": str(correction),
        "made": correction.made,
        "undone": correction.undone,
    }


def doubt_json(doubt: "Doubt") -> dict[str, Any]:
    parties = filter(None, (doubt.entity, doubt.other))
    return {
        "action": doubt.action,
        "entities": [{**named_json(e), "documents": e.documents} for e in parties],
        "variant": doubt.variant or None,
        "reason": doubt.reason,
        "weight": round(doubt.weight, 2),
        "command": command_for(doubt),
    }


def command_for(doubt: "Doubt") -> str:
    what = doubt.other.id if doubt.other else f"--variant {quote(doubt.variant)}"
    return f"rr-index entities {doubt.action} {doubt.entity.id} {what}"
