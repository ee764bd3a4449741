"""Spots that are no name, whatever the rest of the archive says."""

import re

from rr_indexer.identity.parsing import word_lists
from rr_indexer.names.spots import Spot

_PAIRED_LETTERS = re.compile(r"[^\W\d_]{2}|[^\W\d_][\W\d]+[^\W\d_]|^[^\W\d_]-?\d{1,2}$|[^\x00-\u024f]")
_MONTH = "(?:JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEPT?|OCT|NOV|DEC)"
_CODE = re.compile(
    rf"{_MONTH}(?:\d|\.?$)|(?i:{_MONTH}[/-]{_MONTH}$)|\d(?:ST|ND|RD|TH)\b|[A-Z] (?:Inc|LP|Corp)$"
)
_GRADE = re.compile(r"(?:A{2,3}|B{2,3}|C{2,3}|[ABC]aa?)(?:-?[123]|[+-]|[- ](?:plus|minus))?|[ABP]-[123]")
_RATING = re.compile(r"\b(?:rat(?:ings?|ed)|(?:down|up)graded)\b")
_NEARBY = 1000


def is_handle(spot: Spot) -> bool:
    return spot.before in ("@", "#")


def is_no_name(spot: Spot, text: str, is_cased: bool) -> bool:
    """A fraction, a lone letter, a contract month, a credit rating, or a lower-case word such as "us"."""
    writing = text[spot.start : spot.end]
    if not _PAIRED_LETTERS.search(writing) or _CODE.match(writing) or is_handle(spot):
        return True
    if spot.kind == "MISC" and re.fullmatch(_MONTH, writing.upper()):
        return True
    if _GRADE.fullmatch(writing) and _RATING.search(text, max(0, spot.start - _NEARBY), spot.end + _NEARBY):
        return True
    if not is_cased or spot.firmness or not (writing.islower() or writing == "Us"):
        return False
    # Some agencies write their own name in lower case.
    return spot.kind != "ORGANIZATION" or not writing.isalpha() or word_lists.is_word(writing.lower())
