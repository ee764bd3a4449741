"""Divides a name by where it is: each country's Finance Ministry, and each state's Portland."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from rr_indexer.identity.archive.context import Seen
from rr_indexer.identity.document.reading import Reading, Use
from rr_indexer.identity.parsing import word_lists

_UNMENTIONED = 0.02
"""The share of a document's regions that is credited to one that it does not mention."""
_NOWHERE = 0.1
"""The same, for a sense that no document has placed."""
_GENERIC = 3
"""A body that this many countries are said to have may be any country's."""
_PLAINLY_ABOUT = 3
_MOSTLY = 0.6
_WELL_KNOWN = 12
"""A town that is this many times as often bare as placed needs no introduction."""
_RIVAL = 0.15


def _country(region: str) -> str:
    return word_lists.places_by_key()[region.replace(" ", "")].country or region


def are_apart(region: str, other: str) -> bool:
    """A state is not apart from its country, and nothing is from an unknown region."""
    return bool(region and other) and region not in (other, _country(other)) and other != _country(region)


def likeliest(sizes: Mapping[str, float], reading: Reading, use: Use) -> str:
    """Size counts by its root, since a name is more often bare in its own country's stories than ours."""
    if len(sizes) == 1:
        return next(iter(sizes))
    named = Counter(reading.regions)
    if famous := word_lists.FAMOUS_CITIES.get(use.key):
        named[famous] = max(0, named[famous] - len(list(use.places())))  # "Paris" cannot speak for itself
    total = max(1, sum(count for region, count in named.items() if region == _country(region)))

    def score(region: str) -> tuple[float, str]:
        share = named[region] / total if region else _NOWHERE
        return math.sqrt(sizes[region]) * (_UNMENTIONED + share), region

    return max(sizes, key=score)


def _subject(reading: Reading) -> str:
    """The country that a document is plainly about."""
    countries = {region: count for region, count in reading.regions.items() if region == _country(region)}
    first = max(countries, key=countries.__getitem__, default="")
    is_plain = countries.get(first, 0) >= max(_PLAINLY_ABOUT, 2 * sum(countries.values()) / 3)
    return first if is_plain else ""


def _divided(
    seen: Sequence[Seen], sizes: Mapping[str, float], stated: Mapping[str, str]
) -> dict[str, list[Seen]]:
    groups = defaultdict(list)
    for reading, use in seen:
        groups[stated[use.region] if use.region else likeliest(sizes, reading, use)].append((reading, use))
    return groups


def by_country(seen: Sequence[Seen], scale: float) -> dict[str, list[Seen]]:
    """For a body that any state could have. `scale` is how many documents each of `seen` stands for."""
    stated = Counter(use.region for _, use in seen if use.region)
    if not stated:
        return {"": list(seen)}
    bare = [reading for reading, use in seen if not use.region]
    sizes = {region: count * scale for region, count in stated.items()}
    if len(stated) >= _GENERIC:
        sizes = dict.fromkeys(filter(None, map(_subject, bare)), 1.0) | sizes
    # Papers leave out the name of their own country, so the stated ones undercount it.
    mentioned = Counter(
        region for reading in bare for region in reading.regions if region == _country(region)
    )
    homes = mentioned or map(_country, stated)
    home = max(homes, key=lambda region: (mentioned[region], stated[region], region))
    sizes[home] = sizes.get(home, 0) + scale * (mentioned[home] or len(bare))
    return _divided(seen, sizes, {region: region for region in stated})


def by_state(seen: Sequence[Seen], key: str) -> dict[str, list[Seen]]:
    """For a town. A bare name means the one most often placed, unless others rival it or the stories do."""
    regions = Counter(use.region for _, use in seen if use.region)
    famous = word_lists.FAMOUS_CITIES.get(key, "")
    if not regions:
        return {famous: list(seen)}
    bare = [reading for reading, use in seen if not use.region]
    ranked = sorted({*regions, famous} - {""}, key=lambda one: (one == _country(one), one))
    stated = {region: next(one for one in ranked if not are_apart(one, region)) for region in ranked}
    sizes: Counter[str] = Counter()
    for region, count in sorted(regions.items()):
        sizes[stated[region]] += count
    countries = set(map(_country, regions))
    elsewhere = sum(bool(reading.regions) and countries.isdisjoint(reading.regions) for reading in bare)
    if famous:
        sizes[stated[famous]] += len(seen)
    elif elsewhere > max(_PLAINLY_ABOUT, regions.total(), _MOSTLY * len(bare)):
        sizes[""] = len(bare)
    [(usual, most)] = sizes.most_common(1)
    if len(bare) > _WELL_KNOWN * regions.total():
        # One "Chicago, Florida" among hundreds is a list, and no second Chicago.
        stated = {region: own if sizes[own] > 1 or famous else usual for region, own in stated.items()}
        return _divided(seen, {usual: most}, stated)
    return _divided(seen, {region: size for region, size in sizes.items() if size >= _RIVAL * most}, stated)
