"""Maps another tagger's labels to our types."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rr_indexer.names.guesses import KINDS
from rr_mappings.errors import UsageError

_NO_NAME = "NONE"
_USUAL_LABELS = {
    "PERSON": "PER PERS PRS PERSON",
    "ORGANIZATION": "ORG ORGANIZATION ORGANISATION COMPANY CORPORATION CORP GROUP GRP",
    "LOCATION": "LOC LOCATION GPE FAC FACILITY BUILDING PLACE CITY COUNTRY",
    "MISC": "MISC MISCELLANEOUS OTHER NORP LANGUAGE PRODUCT PROD EVENT EVT LAW WORK_OF_ART ART CREATIVE_WORK",
    _NO_NAME: "O DATE TIME MONEY PERCENT QUANTITY ORDINAL CARDINAL",
}
_KIND_OF_LABEL = {label: kind for kind, labels in _USUAL_LABELS.items() for label in labels.split()}
_PREFIXED = re.compile(r"(?:([BIELSU])[-_])?(.*)", re.DOTALL)
_MOST_SHOWN = 8


class Label(NamedTuple):
    kind: int | None
    """Its place in `KINDS`, if it marks a name."""
    opens: bool


class Labels(NamedTuple):
    meanings: dict[str, Label]
    warning: str
    """About labels that are not known; empty if there are none."""


def _parts(label: str) -> tuple[str, str]:
    prefix, name = _PREFIXED.findall(label.upper())[0]
    return prefix, name.replace("-", "_")


def mapped(model: str, labels: Iterable[str], own: Mapping[str, str]) -> Labels:
    """`own` is `names.labels`. Its keys are whole labels, or labels without their prefix."""
    told = {_parts(label): _parts(meaning) for label, meaning in own.items()}
    meanings, unknown = {}, []
    for label in labels:
        prefix, name = _parts(label)
        own_prefix, meaning = told.get((prefix, name)) or told.get(("", name)) or ("", name)
        # Few-NERD's labels are a type and then a finer one, as in "person-actor".
        kind = _KIND_OF_LABEL.get(meaning) or _KIND_OF_LABEL.get(meaning.partition("_")[0])
        if kind is None and meaning != _NO_NAME:
            unknown.append(label[2:] if prefix else label)
        opens = (own_prefix or prefix) in ("B", "S", "U")
        meanings[label] = Label(KINDS.index(kind) if kind in KINDS else None, opens)
    unknown = list(dict.fromkeys(unknown))
    shown = ", ".join(unknown[:_MOST_SHOWN]) + (
        f" and {len(unknown) - _MOST_SHOWN} more" * (len(unknown) > _MOST_SHOWN)
    )
    advice = f"set names.labels to map each to {', '.join(KINDS)} or {_NO_NAME}"
    if all(label.kind in (None, KINDS.index("MISC")) for label in meanings.values()):
        cause = (
            f"Its labels {shown} are not known: {advice}" if unknown else "Set names.model to a name tagger"
        )
        raise UsageError(f"The model {model} has no label for people, organisations or places. {cause}.")
    warning = f"The labels {shown} of the model {model} are passed over. To use them, {advice}."
    return Labels(meanings, warning if unknown else "")
