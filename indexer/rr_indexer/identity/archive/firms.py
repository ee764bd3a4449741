"""Divides a body's name by its legal forms: Salomon Inc and Salomon SA, or the ICO and ICO Inc."""

from collections import defaultdict
from collections.abc import Sequence

from rr_indexer.identity.archive.context import Seen
from rr_indexer.identity.document.reading import Use
from rr_indexer.identity.parsing.appearance import parse
from rr_indexer.identity.parsing.name import fold

_JURISDICTIONS = {
    form: forms[0]
    for forms in (("inc", "corp", "corporation", "incorporated"), ("plc",), ("ag", "gmbh"), ("sa",), ("spa",))
    for form in forms
}
"""Forms that only some countries have. Papers are careless among those of one country."""
_OFTEN = 3


def jurisdiction(text: str) -> str:
    return _JURISDICTIONS.get(fold(text)[-1], "") if " " in text else ""


def _is_for_another(use: Use, long: Use) -> bool:
    """ "IBM Corp" is the firm that "IBM" shortens. "Merrill Corp" is not the one that "Merrill" does."""
    name = parse(long.text, "ORGANIZATION")
    return long.kind == "O" and not (name.suffix and (use.key in name.initials or use.text.isupper()))


def by_legal_form(own: Sequence[Seen], tied: Sequence[Seen]) -> list[list[Seen]]:
    """The uses with no telling form go to the commonest firm, unless they mostly shorten other names."""
    groups = defaultdict(list)
    for reading, use in own:
        groups[jurisdiction(use.text)].append((reading, use))
    bare = groups.pop("", [])
    if not groups:
        return [bare]
    firms = sorted(groups.values(), key=len, reverse=True)
    shortening = sum(_is_for_another(use, reading.uses[use.longer[0]]) for reading, use in tied)
    if shortening >= max(_OFTEN, 2 * len(firms[0])):
        return [bare, *firms] if bare else firms
    return [firms[0] + bare, *firms[1:]]
