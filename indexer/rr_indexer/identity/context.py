"""The context model: assign chains to entities, known or new, by truncated EM."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rr_indexer.identity.appearance import blocks, searches, unpacked
from rr_indexer.identity.chains import Chain, Evidence
from rr_indexer.identity.profile import Profile
from rr_indexer.identity.weighing import IMPOSSIBLE, MOST_AGAINST, MOST_FOR, context_odds, name_odds
from rr_mappings.settings.identity import IdentitySettings

_IN_THE_DOCUMENT = 0.5
_LAST_NAMED = 1.0
"""The log odds in favour of a longer name in the same document, and further of the likeliest."""
_AGREEING = 0.8
"""The share of a cluster's chains whose names must allow a merge. The next round moves the rest out."""
_SETTLED = 4.0
"""A chain that won by this margin, with no rival, is not looked at again."""


@dataclass(slots=True, eq=False)
class Cluster:
    """An entity while it is being learned. It has an id if it was known before."""

    profile: Profile = field(default_factory=Profile)
    id: str | None = None
    members: dict["Link", None] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class Link:
    """A chain, and where it is assigned for now."""

    chain: Chain
    siblings: list["Link"]
    cluster: Cluster | None = None
    pinned: bool = False


def search_keys(evidence: Evidence) -> list[str]:
    """The blocking keys under which a chain's entity can be."""
    keys = list(searches(unpacked(evidence.head)))
    return keys + [f"={form}" for form in evidence.forms] if evidence.head[0] == "O" else keys


def links_of(chains: Iterable[Chain]) -> list[Link]:
    """The links of one document's chains."""
    links: list[Link] = []
    links.extend(Link(chain, links) for chain in chains)
    return links


class ContextModel:
    def __init__(self, settings: IdentitySettings, known: Iterable[Cluster] = ()) -> None:
        self._settings = settings
        self._blocks: dict[str, dict[Cluster, None]] = defaultdict(dict)
        for cluster in sorted(known, key=lambda one: (one.profile.documents, one.id)):
            self._file(cluster, cluster.profile.blocking_keys())

    def learn(self, links: Sequence[Link]) -> None:
        """Give every link a cluster. Full names go first, so that short ones have them to choose from."""
        for link in links:
            if link.cluster:
                self._assign(link, link.cluster)
        free = sorted((link for link in links if not link.pinned), key=_turn)
        for link in free:
            self._assign(link, self._choose(link) or Cluster())
        for _ in range(self._settings.rounds):
            merged = self._merge(links)
            if not sum(self._reconsider(link) for link in free) and not merged:
                break

    def _file(self, cluster: Cluster, keys: Iterable[str]) -> None:
        limit = self._settings.candidates
        for key in keys:
            block = self._blocks[key]
            block[cluster] = None
            if len(block) > 2 * limit:
                kept = sorted(block, key=lambda one: one.profile.documents)[-limit:]
                self._blocks[key] = dict.fromkeys([*kept, cluster])

    def _assign(self, link: Link, cluster: Cluster) -> None:
        evidence = link.chain.evidence
        if evidence.head not in cluster.profile.heads:
            self._file(cluster, blocks(unpacked(evidence.head)))
        self._file(cluster, [f"={form}" for form in evidence.forms if form not in cluster.profile.forms])
        cluster.profile.add(evidence)
        cluster.members[link] = None
        link.cluster = cluster

    def _candidates(self, keys: Iterable[str]) -> dict[Cluster, None]:
        found: dict[Cluster, None] = {}
        for key in keys:
            if key in self._blocks:
                found.update(self._blocks[key])
        return found

    def _scores(self, evidence: Evidence) -> dict[Cluster, float]:
        candidates = self._candidates(search_keys(evidence))
        # Once a "Jr." is known to be somebody else, the father is no candidate for that name.
        if any(one.profile.apart for one in candidates) and (suffix := unpacked(evidence.head).suffix):
            sons = {one: None for one in candidates if one.profile.documents and one.profile.suffix == suffix}
            candidates = sons if any(evidence.head in one.profile.heads for one in sons) else candidates
        return {one: name_odds(evidence, one.profile) for one in candidates if one.profile.documents}

    def _choose_owner(self, link: Link) -> Cluster | None:
        """Whose short form this is. The words of this very document are no evidence for a name in it."""
        evidence, known = link.chain.evidence, self._scores(link.chain.evidence)
        scores: dict[Cluster, float] = {}
        for n, longer in enumerate(link.siblings[n].cluster for n in link.chain.perhaps):
            if longer:
                score = max(known.get(longer, IMPOSSIBLE), self._settings.caution)
                scores.setdefault(longer, score + _IN_THE_DOCUMENT + _LAST_NAMED * (n == 0))
        if link.chain.may_be_another:
            for cluster, score in known.items():
                if cluster not in scores and score > self._settings.caution:
                    scores[cluster] = score + min(0, context_odds(evidence, cluster.profile)) / 2
        return max(scores, key=scores.__getitem__, default=None)

    def _choose(self, link: Link) -> Cluster | None:
        """The likeliest cluster, if any has better odds than a new one."""
        if link.chain.perhaps:
            return self._choose_owner(link)
        evidence = link.chain.evidence
        scores = self._scores(evidence)
        for rival in _rivals(link):
            scores.pop(rival, None)
        threshold = self._settings.caution
        floor = max(threshold, max(scores.values(), default=IMPOSSIBLE) + MOST_AGAINST) - MOST_FOR
        contenders = [cluster for cluster, score in scores.items() if score > floor]
        if len(contenders) == 1 and scores[contenders[0]] + MOST_AGAINST > threshold:
            return contenders[0]
        best, chosen = threshold, None
        for cluster in contenders:
            score = scores[cluster] + context_odds(evidence, cluster.profile)
            if score > best:
                best, chosen = score, cluster
        return chosen

    def _reconsider(self, link: Link) -> bool:
        """Take a chain out of its entity and choose again. Returns whether it moved."""
        old, evidence = link.cluster, link.chain.evidence
        assert old
        if not link.chain.perhaps and self._is_settled(evidence, old):
            return False
        old.profile.add(evidence, -1)
        del old.members[link]
        chosen = self._choose(link) or (Cluster() if old.profile.documents else old)
        self._assign(link, chosen)
        return chosen is not old

    def _is_settled(self, evidence: Evidence, cluster: Cluster) -> bool:
        others = (one for one in self._candidates(search_keys(evidence)) if one is not cluster)
        if any(one.profile.documents and name_odds(evidence, one.profile) > -MOST_FOR for one in others):
            return False
        return cluster.profile.documents == 1 or name_odds(evidence, cluster.profile) > _SETTLED

    def _merge(self, links: Sequence[Link]) -> int:
        """Join whole clusters, which moving one chain at a time cannot do. Known ones never disappear."""
        clusters = dict.fromkeys(link.cluster for link in links)
        fresh = [one for one in clusters if one and one.id is None and one.profile.documents > 1]
        merged = 0
        for cluster in sorted(fresh, key=lambda one: one.profile.documents):
            heads = [key for _, name in cluster.profile.leading for key in searches(name)]
            scores = {
                other: _merge_odds(cluster, other)
                for other in self._candidates(heads)
                if other is not cluster and (other.id or other.profile.documents >= cluster.profile.documents)
                if other.profile.documents
            }
            best = max(scores, key=scores.__getitem__, default=None)
            if best and scores[best] > self._settings.caution:
                for link in list(cluster.members):
                    self._assign(link, best)
                cluster.members, cluster.profile = {}, Profile()
                merged += 1
        return merged


def _turn(link: Link) -> tuple[bool, bool, int]:
    name = unpacked(link.chain.evidence.head)
    return bool(link.chain.perhaps), not link.chain.evidence.apart, -min(len(name.words), 2)


def _rivals(link: Link) -> list[Cluster]:
    """The document has told this person from these others, so they are not one."""
    head = link.chain.evidence.head
    if head[0] != "P" or link.chain.perhaps:
        return []
    surname = unpacked(head).words[-1]
    return [
        other.cluster
        for other in (link.siblings if len(link.siblings) < 500 else ())
        if other.cluster and other is not link and surname in other.chain.evidence.head
        if other.chain.evidence.head[0] == "P" and not other.chain.perhaps
    ]


def _merge_odds(cluster: Cluster, other: Cluster) -> float:
    """The mean odds of a sample of the cluster's chains, were each to choose the other."""
    members = list(cluster.members)
    sample = members[:: math.ceil(len(members) / 12)]
    scores = []
    for link in sample:
        evidence = link.chain.evidence
        score = IMPOSSIBLE if other in _rivals(link) else name_odds(evidence, other.profile)
        scores.append(score if score == IMPOSSIBLE else score + context_odds(evidence, other.profile))
    possible = [score for score in scores if score != IMPOSSIBLE]
    return sum(possible) / len(possible) if len(possible) >= _AGREEING * len(scores) else IMPOSSIBLE
