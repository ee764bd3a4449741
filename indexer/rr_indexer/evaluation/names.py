"""Scores found mentions against labelled ones, by exact span and type."""

import gzip
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from rr_indexer.names.analysis import Analysis
from rr_indexer.names.phases import PHASES
from rr_mappings.documents import NAME_TYPES, Document, Mention, MentionType
from rr_mappings.errors import UsageError

_UNSCORED_TYPES = ("MISC",)
_TYPES: tuple[str, ...] = tuple(kind for kind in get_args(MentionType) if kind not in _UNSCORED_TYPES)

_ComparedMention = tuple[int, int, int, str]
"""Its document's number, its trimmed start and end, and its type."""
Score = dict[str, float]


@dataclass(frozen=True, slots=True)
class Labelled:
    document: Document
    mentions: tuple[Mention, ...]


def read_labelled(path: Path) -> list[Labelled]:
    """JSON Lines of `{"text", "mentions": [{"start", "end", "type"}]}`, gzipped or not."""
    labelled = []
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    labelled.append(_labelled(line, f"{path}, line {number}"))
    except (OSError, EOFError) as error:
        raise UsageError(f"{path} cannot be read: {error}.") from None
    if not any(item.mentions for item in labelled):
        raise UsageError(f"{path} has no mention of any of these types: {', '.join(_TYPES)}.")
    return labelled


def _labelled(line: bytes, place: str) -> Labelled:
    try:
        row = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise UsageError(f"{place}: this is not UTF-8 text.") from None
    except (ValueError, RecursionError):
        raise UsageError(f"{place}: this is not a line of JSON.") from None
    match row:
        case {"text": str(text), "mentions": list(mentions)}:
            title, day = (
                value if isinstance(value := row.get(key), str) else "" for key in ("title", "date")
            )
            document = Document(str(row.get("id", place)), text, title, day or None)
            return Labelled(document, tuple(_mentions(mentions, len(text), place)))
    raise UsageError(f'{place}: expected an object with "text" and "mentions".')


def _mentions(mentions: list[Any], size: int, place: str) -> Iterator[Mention]:
    for mention in mentions:
        match mention:
            case {"start": int(start), "end": int(end), "type": kind} if 0 <= start < end <= size:
                if kind in _TYPES:
                    yield Mention(start, end, kind)
                elif kind not in _UNSCORED_TYPES:
                    raise UsageError(
                        f"{place}: the type {kind} is not one of {', '.join(_TYPES + _UNSCORED_TYPES)}."
                    )
            case _:
                raise UsageError(
                    f'{place}: a mention needs a "type", and a "start" and an "end" inside the text.'
                )


def _compared(number: int, text: str, mention: Mention) -> _ComparedMention:
    """Without a leading "the", a possessive or a last full stop, on which labellers disagree."""
    start, end = mention.start, mention.end
    if text[start : start + 4].lower() == "the " and end - start > 4:
        start += 4
    for ending in ("'s", "’s", "'", "’", "."):
        if text.endswith(ending, start + 1, end):
            end -= len(ending)
    return number, start, end, mention.type


def _score(
    truth: Iterable[_ComparedMention], found: Iterable[_ComparedMention], types: Sequence[str]
) -> Score:
    wanted, given = ({span for span in side if span[3] in types} for side in (truth, found))
    right = len(wanted & given)
    return {
        "precision": round(100 * right / max(len(given), 1), 1),
        "recall": round(100 * right / max(len(wanted), 1), 1),
        "f1": round(200 * right / max(len(wanted) + len(given), 1), 1),
        "labelled": len(wanted),
    }


def evaluate(labelled: Sequence[Labelled], analyses: Iterable[Analysis]) -> dict[str, Any]:
    """Scores for all names, for each labelled type, and for the names as they stand after each phase."""
    truth = {_compared(n, item.document.text, m) for n, item in enumerate(labelled) for m in item.mentions}
    found = {_compared(n, a.document.text, m): m.phase for n, a in enumerate(analyses) for m in a.mentions}
    present = {span[3] for span in truth}
    phases = {}
    for count, phase in enumerate(PHASES, 1):
        so_far = [span for span, when in found.items() if when in PHASES[:count]]
        phases[phase] = {"names": _score(truth, so_far, NAME_TYPES)} | {
            kind: _score(truth, so_far, [kind]) for kind in NAME_TYPES
        }
    return {
        "names": _score(truth, found, NAME_TYPES),
        "types": {kind: _score(truth, found, [kind]) for kind in _TYPES if kind in present},
        "phases": phases,
    }
