"""After a refit, which new cluster carries on each old id."""

from collections.abc import Collection, Hashable, Mapping
from typing import TypeVar

Heir = TypeVar("Heir", bound=Hashable)


def succession(
    overlaps: Mapping[tuple[str, Heir], int], named: Collection[Heir] = ()
) -> tuple[dict[Heir, str], dict[str, Heir]]:
    """Match old ids to clusters by the mentions that they share, largest overlap first.

    Returns the id that each cluster inherits, and where each id that none inherits should redirect.
    An id goes only where most of its mentions went, so that it never comes to mean somebody else.
    """
    heirs: dict[Heir, str] = {}
    redirects: dict[str, Heir] = {}
    placed: set[str] = set()
    for id, cluster in sorted(overlaps, key=lambda pair: (-overlaps[pair], pair[0])):
        if id not in placed:
            placed.add(id)
            if cluster in heirs or cluster in named:
                redirects[id] = cluster
            else:
                heirs[cluster] = id
    return heirs, redirects
