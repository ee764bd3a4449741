"""The name and the description by which an entity is shown."""

from collections.abc import Mapping

from rr_indexer.identity.parsing import word_lists
from rr_indexer.identity.parsing.appearance import parse
from rr_indexer.identity.parsing.organisations import spells_out
from rr_mappings.documents import NameType
from rr_mappings.entities import Variant

_DESCRIPTION_SHARE = 0.1
"""A phrase seen once or twice describes an entity only if it is in this share of its documents."""
_FULL_NAME_SHARE = 0.005
"""A longer writing names the entity only if it has this share of the commonest one's mentions."""


def display_name(variants: tuple[Variant, ...], kind: NameType) -> str:
    """The commonest full writing: "Barack Obama" rather than "Obama", and in mixed case if there is one."""
    if len(variants) == 1:
        return variants[0].text
    usual = parse(variants[0].text, kind)

    def rank(variant: Variant) -> tuple[bool, bool, int, int]:
        name, text = parse(variant.text, kind), variant.text
        if usual.place:
            is_full = "".join(text.lower().replace(".", "").replace(",", "").split()) == usual.key
        elif kind == "PERSON":
            is_full = len(name.words) > 1 and len(name.words[0]) > 1 and not name.title
        else:
            is_expansion = usual.is_acronym and usual.key not in name.words and spells_out(usual, name)
            is_full = len(name.words) > 1 and (is_expansion or variant.count * 4 >= variants[0].count)
        is_attested = variant.count >= _FULL_NAME_SHARE * variants[0].count
        return (
            is_full and is_attested,
            not (text.isupper() and not name.is_acronym),
            variant.count,
            -len(text),
        )

    best = max(variants, key=rank).text
    bare, comma, form = best.rpartition(", ")
    return (
        bare
        if comma and form.lower().rstrip(".") in word_lists.LEGAL_FORMS and kind == "ORGANIZATION"
        else best
    )


def best_description(counts: Mapping[str, int], documents: int) -> str:
    """The commonest, but "Treasury Secretary" rather than a bare "Secretary" that is little commoner."""

    def rank(text: str) -> tuple[float, str]:
        return counts[text] * (1 if text.lower().rstrip(".") in word_lists.ROLES else 3), text

    usual = (text for text, count in counts.items() if count >= min(3, _DESCRIPTION_SHARE * documents))
    return max(usual, key=rank, default="")
