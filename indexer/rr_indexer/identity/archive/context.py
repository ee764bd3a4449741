"""The context model: assign chains to entities, known or new, by truncated EM."""

import math
from collections.abc import Iterable, Sequence

from rr_indexer.identity.archive.clusters import Blocks, Cluster, Link
from rr_indexer.identity.archive.log_odds import IMPOSSIBLE, NameOdds, context_odds, context_range
from rr_indexer.identity.archive.profile import Profile
from rr_indexer.identity.document.chains import Evidence
from rr_indexer.identity.parsing.appearance import unpacked
from rr_mappings.settings.identity import IdentitySettings

_IN_THE_DOCUMENT = 0.5
_LAST_NAMED = 1.0
"""The log odds in favour of a longer name in the same document, and further of the likeliest."""
_REACH = 4.5
"""Context chooses only among entities whose names and priors are within these log odds of the best."""
_DISTANT_CONTEXT = 0.25
_BETTER_KNOWN = 3
"""A name is not read as short for a longer one beside it if it has this many times the documents."""
_TOLD_APART = 0.1
"""Two clusters are not merged if this share of the documents of one has both."""
_SIZE_WEIGHT = 0.4
"""Two people who share a name are seldom both in the news often, so size favours a merge."""

_Writing = tuple[str, str, str, bool, str, bool]


def _writing(evidence: Evidence) -> _Writing:
    return evidence.head, evidence.gender, evidence.region, evidence.apart, evidence.year, not evidence.terms


def _turn(link: Link) -> tuple[bool, bool]:
    """Full names go first, so that short ones have them to choose from."""
    evidence = link.chain.evidence
    return not evidence.apart, " " not in evidence.head


def _last_word(link: Link) -> str:
    return unpacked(link.chain.evidence.head).words[-1]


class ContextModel:
    def __init__(self, settings: IdentitySettings, known: Iterable[Cluster] = ()) -> None:
        self._rounds = settings.rounds
        self._threshold = settings.caution
        self._blocks = Blocks(settings.candidates)
        self._name_odds = NameOdds()
        self._sure: dict[_Writing, tuple[Cluster, float]] = {}
        """Writings that no context could move, each with the size at which to check that again."""
        for cluster in sorted(known, key=lambda one: (one.profile.documents, one.id)):
            self._blocks.file(cluster, cluster.profile.blocking_keys())

    def learn(self, links: Sequence[Link]) -> None:
        """Give a cluster to every link that is not pinned."""
        for link in links:
            if link.cluster and not link.perhaps:
                self._blocks.add(link, link.cluster)
        unsettled = sorted((link for link in links if not link.pinned and not link.perhaps), key=_turn)
        for link in unsettled:
            self._blocks.add(link, self._choose(link) or Cluster())
        for _ in range(self._rounds):
            moved = self._merge(unsettled)
            unsettled = self._unsettled(unsettled)
            moved += filter(self._reconsider, unsettled)
            stirred = {_last_word(link) for link in moved}
            unsettled = [link for link in unsettled if _last_word(link) in stirred]
        for link in links:
            if link.perhaps and not link.pinned:
                link.cluster = self._choose_owner(link) or Cluster()

    def _scores(self, evidence: Evidence) -> dict[Cluster, float]:
        candidates = self._blocks.candidates(evidence)
        # Once a "Jr." is known to be somebody else, the father is no candidate for that name.
        if evidence.head[0] == "P" and (suffix := unpacked(evidence.head).suffix):
            sons = [one for one in candidates if one.profile.suffix == suffix]
            if any(one.profile.apart and evidence.head in one.profile.heads for one in sons):
                candidates = sons
        scores = self._name_odds(evidence, [one.profile for one in candidates])
        return dict(zip(candidates, scores, strict=True))

    def _contenders(self, evidence: Evidence, scores: dict[Cluster, float]) -> tuple[list[Cluster], bool]:
        """The clusters that some context could make the best, and whether the choice is made already."""
        against, in_favour = context_range(evidence)
        best = max(scores.values(), default=IMPOSSIBLE)
        assured = best + against
        floor = max(self._threshold - in_favour, assured - in_favour, best - _REACH)
        contenders = [cluster for cluster, score in scores.items() if score >= floor]
        return contenders, len(contenders) == 1 and assured > self._threshold

    def _choose(self, link: Link) -> Cluster | None:
        """The likeliest cluster, if any has better odds than a new one."""
        evidence = link.chain.evidence
        chosen, until = self._sure.get(_writing(evidence), (None, 0))
        if chosen and 0 < chosen.profile.documents < until and not link.rivals:
            return chosen
        scores = self._scores(evidence)
        for rival in link.rivals:
            if rival.cluster in scores:
                del scores[rival.cluster]
        contenders, is_sure = self._contenders(evidence, scores)
        if is_sure:
            if not link.rivals and not evidence.acronym:
                self._sure[_writing(evidence)] = contenders[0], 2 * contenders[0].profile.documents + 2
            return contenders[0]
        best, chosen = self._threshold, None
        for cluster in contenders:
            score = scores[cluster] + context_odds(evidence, cluster.profile)
            if score > best:
                best, chosen = score, cluster
        return chosen

    def _unsettled(self, links: Sequence[Link]) -> list[Link]:
        """The links that choosing again could move."""
        self._sure.clear()
        settled: dict[tuple[_Writing, Cluster | None], bool] = {}
        unsettled = []
        for link in links:
            evidence, own = link.chain.evidence, link.cluster
            key = _writing(evidence), own
            if key not in settled and own:
                scores = self._scores(evidence)
                if own.profile.documents == 1:
                    scores.pop(own, None)
                contenders, is_sure = self._contenders(evidence, scores)
                settled[key] = contenders == [own] if is_sure else not contenders and own not in scores
            if not settled[key]:
                unsettled.append(link)
        return unsettled

    def _reconsider(self, link: Link) -> bool:
        """Take a chain out of its entity and choose again. Returns whether it moved."""
        old = link.cluster
        assert old
        old.profile.add(link.chain.evidence, -1)
        del old.members[link]
        chosen = self._choose(link) or (Cluster() if old.profile.documents else old)
        self._blocks.add(link, chosen)
        return chosen is not old

    def _merge(self, links: Sequence[Link]) -> list[Link]:
        """Join whole clusters, which moving one chain at a time cannot do. Known ones never disappear."""
        clusters = dict.fromkeys(link.cluster for link in links)
        fresh = [one for one in clusters if one and one.id is None and one.profile.documents > 1]
        moved: list[Link] = []
        for cluster in sorted(fresh, key=lambda one: one.profile.documents):
            if target := self._merge_target(cluster):
                for link in cluster.members:
                    self._blocks.add(link, target)
                moved += cluster.members
                cluster.members, cluster.profile = {}, Profile()
        return moved

    def _merge_target(self, cluster: Cluster) -> Cluster | None:
        size = cluster.profile.documents
        others = self._blocks.candidates(Evidence(cluster.profile.leading[0][0]))
        if others == [cluster] and not cluster.profile.forms:
            return None
        evidence = cluster.profile.typical()
        best, target = self._threshold, None
        for other, score in self._scores(evidence).items():
            if other is cluster or score == IMPOSSIBLE or _BETTER_KNOWN * other.profile.documents < size:
                continue
            score += context_odds(evidence, other.profile) + _SIZE_WEIGHT * math.log(size)
            if score > best and not _are_told_apart(cluster, other):
                best, target = score, other
        return target

    def _choose_owner(self, link: Link) -> Cluster | None:
        """Whose short form this is. It teaches nothing, since the document itself left that open."""
        evidence, known = link.chain.evidence, self._scores(link.chain.evidence)
        name = unpacked(evidence.head)
        named = [longer.cluster for longer in link.perhaps if longer.cluster]
        if name.type != "PERSON" or len(name.words) > 1:
            floor = _BETTER_KNOWN * named[0].profile.documents if named else 0
            own = [one for one in known if one.profile.goes_by(name)]
            largest = max(own, key=lambda one: one.profile.documents, default=None)
            return largest if largest and largest.profile.documents > floor else next(iter(named), None)
        scores: dict[Cluster, float] = {}
        for n, cluster in enumerate(named):
            # The words of this very document are no evidence for a name in it.
            score = max(known.get(cluster, IMPOSSIBLE), self._threshold)
            scores.setdefault(cluster, score + _IN_THE_DOCUMENT + _LAST_NAMED * (n == 0))
        for cluster, score in known.items() if link.chain.may_be_another else ():
            if cluster not in scores and score > self._threshold:
                scores[cluster] = score + _DISTANT_CONTEXT * min(0, context_odds(evidence, cluster.profile))
        return max(scores, key=scores.__getitem__, default=None)


def _are_told_apart(cluster: Cluster, other: Cluster) -> bool:
    both = sum(
        any(rival.cluster is other for rival in link.rivals) for link in cluster.members if link.rivals
    )
    return both > _TOLD_APART * len(cluster.members)
