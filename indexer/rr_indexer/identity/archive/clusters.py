"""Entities while they are being learned, and the blocks in which a name finds its candidates."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from rr_indexer.identity.archive.profile import Profile
from rr_indexer.identity.document.chains import Chain, Evidence
from rr_indexer.identity.parsing.appearance import blocks, searches, unpacked


@dataclass(slots=True, eq=False)
class Cluster:
    """It has an id if it was known before."""

    profile: Profile = field(default_factory=Profile)
    id: str | None = None
    members: dict["Link", None] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class Link:
    """A chain, and where it is assigned for now."""

    chain: Chain
    cluster: Cluster | None = None
    pinned: bool = False
    perhaps: tuple["Link", ...] = ()
    rivals: tuple["Link", ...] = ()
    """People of the same surname whom the document tells from this one."""


def links_of(chains: Iterable[Chain]) -> list[Link]:
    """The links of one document's chains."""
    links = [Link(chain) for chain in chains]
    for link in links:
        if link.chain.perhaps or link.chain.rivals:
            link.perhaps = tuple(links[n] for n in link.chain.perhaps)
            link.rivals = tuple(links[n] for n in link.chain.rivals)
    return links


def search_keys(evidence: Evidence) -> tuple[str, ...]:
    """The blocking keys under which a chain's entity can be."""
    keys = searches(unpacked(evidence.head))
    return (*keys, f"={evidence.acronym}") if evidence.acronym else keys


class Blocks:
    """A block that outgrows its limit keeps its largest clusters, so that cost stays linear."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._blocks: dict[str, dict[Cluster, None]] = defaultdict(dict)

    def file(self, cluster: Cluster, keys: Iterable[str]) -> None:
        for key in keys:
            block = self._blocks[key]
            block[cluster] = None
            if len(block) > 2 * self._limit:
                kept = sorted(block, key=lambda one: one.profile.documents)[-self._limit :]
                self._blocks[key] = dict.fromkeys([*kept, cluster])

    def add(self, link: Link, cluster: Cluster) -> None:
        evidence, profile = link.chain.evidence, cluster.profile
        if evidence.head not in profile.heads:
            self.file(cluster, blocks(unpacked(evidence.head)))
        if evidence.forms:
            self.file(cluster, [f"={form}" for form in evidence.forms if form not in profile.forms])
        profile.add(evidence)
        cluster.members[link] = None
        link.cluster = cluster

    def candidates(self, evidence: Evidence) -> list[Cluster]:
        found: dict[Cluster, None] = {}
        for key in search_keys(evidence):
            if key in self._blocks:
                found.update(self._blocks[key])
        return [cluster for cluster in found if cluster.profile.documents]
