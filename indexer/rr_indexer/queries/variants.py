"""An entity's writings as they are shown, without the accidents of tagging and of page layout."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from rr_mappings.entities import Entity, Variant
from rr_mappings.keys import name_key

_RARE = 0.05
"""A writing that could be meant is an accident only below this share of the usual one's uses."""
_OUTNUMBERED = 3
"""Words after a name may be a second surname, unless it lacks them this many times as often."""
_STRAY_MARK = re.compile(r"[^\w\s.,&'’/+()-]")
_LONE_BRACKET = re.compile(r"^[^(\[]*[)\]]|[(\[][^)\]]*$")
_SEAM = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z])")
_BETWEEN_NAMES = re.compile(r"(?:,| and| for|['’]s) ")
_AFTER_SURNAME = frozenset({"jr", "sr", "ii", "iii", "iv", "junior", "senior"})


def tidied(entity: Entity) -> Entity:
    """With each accident counted as the writing that it spoils. A wrong merge stays in sight."""
    if len(entity.variants) < 2:
        return entity
    usual: dict[str, Variant] = {}
    for variant in entity.variants:
        usual.setdefault(name_key(variant.text), variant)
    counts: Counter[str] = Counter()
    meant: dict[str, str] = {}
    for variant in entity.variants:
        found = (usual[key] for key in _spoiled(variant, entity, usual) if key in usual)
        sound = next((each for each in found if each.count >= variant.count and each is not variant), variant)
        meant[variant.text] = (
            variant.text if variant.text == entity.name else meant.get(sound.text, sound.text)
        )
        counts[meant[variant.text]] += variant.count
    if len(counts) == len(entity.variants):
        return entity
    return replace(entity, variants=tuple(Variant(*each) for each in counts.most_common()))


def _spoiled(variant: Variant, entity: Entity, usual: Mapping[str, Variant]) -> Iterator[str]:
    """The keys of the writings that this one may be an accident of."""
    text, key, name = variant.text, name_key(variant.text), name_key(entity.name)
    is_rare = variant.count < _RARE * entity.variants[0].count
    if _STRAY_MARK.search(text) or (text.startswith("The ") and (is_rare or entity.type == "PERSON")):
        yield key
    if _LONE_BRACKET.search(text):
        yield from (key, name)
    for seam in _SEAM.finditer(text):
        if " " in text[: seam.start()] and key not in name:
            yield name_key(text[: seam.start()])  # "Nancy PelosiHouse"
    if entity.type == "PERSON":
        yield from _spoiled_person(variant, key, name, usual, is_rare) if " " in entity.name else ()
    elif is_rare:
        if " " not in text and _SEAM.search(text) and variant.count == 1:
            yield name_key(_SEAM.sub(" ", text))
        if len(parts := _BETWEEN_NAMES.split(text)) == 2 and variant.count == 1:
            yield from (name_key(" ".join(each)) for each in (parts, parts[::-1]))  # "House and Democrats"
        if entity.type != "LOCATION" and name.endswith(f" {key}") and " " not in key:
            yield name  # "Department", "News"


def _spoiled_person(
    variant: Variant, key: str, name: str, usual: Mapping[str, Variant], is_rare: bool
) -> Iterator[str]:
    words, own = key.split(), name.split()
    if len(own) < 2 or not words:
        return
    if key == "".join(own) or (key == name and re.search(r"['’]s ", variant.text)):
        yield name  # "BarackObama" is a handle
    if len(words[-1]) == 1 and name.startswith(key):
        yield name  # cut short
    before, found, after = f" {key} ".partition(f" {name} ")
    if not found and is_rare and not set(words) <= set(own):
        before, (_, found, after) = "", f" {key} ".partition(f" {own[-1]} ")
    added = [word for word in before.split() if len(word) > 1]
    if is_rare or (name in usual and usual[name].count >= _OUTNUMBERED * variant.count):
        added += [word for word in after.split() if word not in _AFTER_SURNAME]
    is_in_use = any(word in usual and usual[word].count > variant.count for word in added)
    if found and added and not is_in_use and ", " not in variant.text:
        yield from (found.strip(), name)  # "Assails Hillary Clinton", "Clinton Inc."
