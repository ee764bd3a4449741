"""Models I, II and III of Li, Morie and Roth (2004), learned by truncated EM.

An entity is its identifying writing here, so these models cannot tell two people with one name apart.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, TypeVar

from rr_indexer.identity.paper.appearance_model import Appearance
from rr_indexer.identity.parsing.appearance import blocks, searches, shortens
from rr_indexer.identity.parsing.name import Name

Model = Literal["1", "2", "3"]
State = TypeVar("State")

MOST_ROUNDS = 10
JOINING = 0.02
"""The threshold on P(mention | representative), below which a mention starts its own group."""
BACK_OFF = 0.5
"""The prior's share of a transition, so that entities never seen together still can be."""
_CANDIDATES = 50


@dataclass(frozen=True, slots=True)
class Assignment:
    """Mentions of one document, by their places in it. The first is the representative."""

    members: tuple[int, ...]
    entity: Name


Structure = Sequence[Sequence[Assignment]]
"""The groups of each document."""


class Transitions:
    """P(second | first), backed off to the documents in which their writings are seen together."""

    def __init__(self, documents: Sequence[Sequence[Name]]) -> None:
        self._documents: dict[str, set[int]] = defaultdict(set)
        self._known: dict[tuple[str, str], float] = {}
        for n, names in enumerate(documents):
            for name in names:
                self._documents[name.key].add(n)

    def __call__(self, first: Name, second: Name) -> float:
        pair = first.key, second.key
        if pair not in self._known:
            having = self._documents[first.key]
            self._known[pair] = len(having & self._documents[second.key]) / len(having)
        return self._known[pair]


def priors(structure: Structure, by_mention: bool) -> dict[Name, float]:
    """P(e) = freq(e) / n, over mentions for Model I and over representatives for the others."""
    counts: Counter[Name] = Counter()
    for groups in structure:
        for group in groups:
            counts[group.entity] += len(group.members) if by_mention else 1
    total = counts.total()
    return {entity: count / total for entity, count in counts.items()}


def viterbi(
    emissions: Sequence[Mapping[State, float]],
    start: Callable[[State], float],
    step: Callable[[State, State], float],
) -> list[State]:
    """The likeliest sequence of states. All scores are logarithms."""
    if not emissions:
        return []
    best = {state: start(state) + score for state, score in emissions[0].items()}
    trail = []
    for options in emissions[1:]:
        came_from, reached = {}, {}
        for state, score in options.items():
            paths = {before: so_far + step(before, state) for before, so_far in best.items()}
            came_from[state] = max(paths, key=paths.__getitem__)
            reached[state] = paths[came_from[state]] + score
        trail.append(came_from)
        best = reached
    path = [max(best, key=best.__getitem__)]
    for came_from in reversed(trail):
        path.append(came_from[path[-1]])
    return path[::-1]


def _log(probability: float) -> float:
    return math.log(max(probability, 1e-300))


def _sequential_groups(names: Sequence[Name], fit: Callable[[Name, Name], float]) -> list[list[int]]:
    """Each mention joins the representative that fits it best, or becomes one."""
    groups: list[list[int]] = []
    joined: dict[Name, list[int]] = {}
    for n, name in enumerate(names):
        if name not in joined:
            fits = [fit(name, names[group[0]]) for group in groups]
            if max(fits, default=0) <= JOINING:
                groups.append([])
                fits.append(math.inf)
            joined[name] = groups[fits.index(max(fits))]
        joined[name].append(n)
    return groups


def _related(name: Name, other: Name) -> bool:
    return name.type == other.type and (shortens(name, other) or shortens(other, name))


def initial_structure(documents: Sequence[Sequence[Name]]) -> list[list[Assignment]]:
    """Cluster inside each document by simple rules, with an entity for each representative's writing."""
    writings: dict[tuple[str, str], Name] = {}
    return [
        [
            Assignment(tuple(members), writings.setdefault((first.type, first.key), first))
            for members in _sequential_groups(names, _related)
            for first in [names[members[0]]]
        ]
        for names in documents
    ]


class Parameters:
    """The M-step's estimates, and the E-step that uses them."""

    def __init__(
        self,
        model: Model,
        documents: Sequence[Sequence[Name]],
        structure: Structure,
        transitions: Transitions,
    ) -> None:
        self._model = model
        self._transitions = transitions
        self.prior = priors(structure, by_mention=model == "1")
        self.appearance = Appearance(
            pair
            for names, groups in zip(documents, structure, strict=True)
            for group in groups
            for pair in self._generated(names, group)
        )
        self._blocks: dict[str, list[Name]] = defaultdict(list)
        for entity in sorted(self.prior, key=self.prior.__getitem__, reverse=True):
            for key in (f"={entity.key}", *blocks(entity)):
                self._blocks[key].append(entity)
        self._emissions: dict[Name, dict[Name, float]] = {}

    def _generated(self, names: Sequence[Name], group: Assignment) -> list[tuple[Name, Name]]:
        """Each mention, with the name that it was generated from."""
        first, *rest = (names[n] for n in group.members)
        source = group.entity if self._model == "1" else first
        return [(first, group.entity), *((name, source) for name in rest)]

    def _start(self, entity: Name) -> float:
        return _log(self.prior.get(entity, 1e-9))

    def _step(self, first: Name, second: Name) -> float:
        if self._model != "3":
            return self._start(second)
        together = self._transitions(first, second)
        return _log(BACK_OFF * self.prior.get(second, 1e-9) + (1 - BACK_OFF) * together)

    def _candidates(self, name: Name) -> dict[Name, float]:
        """log P(name | entity) for the entities that share a block with it; failing any, for itself."""
        if name not in self._emissions:
            shorter = (*name.initials, name.words[-1 if name.type == "PERSON" else 0])
            keys = (*(f"={key}" for key in (name.key, *sorted(shorter))), *searches(name))
            found = (entity for key in keys for entity in self._blocks.get(key, ())[:_CANDIDATES])
            fitting = {e: _log(fit) for e in found if (fit := self.appearance(name, e))}
            self._emissions[name] = fitting or {name: _log(self.appearance(name, name))}
        return self._emissions[name]

    def assign(self, names: Sequence[Name]) -> list[Assignment]:
        if self._model == "1":
            groups = [[n] for n in range(len(names))]
        else:
            groups = _sequential_groups(names, self.appearance)
        emissions = [self._candidates(names[group[0]]) for group in groups]
        if self._model == "3":
            entities = viterbi(emissions, self._start, self._step)
        else:
            entities = [viterbi([options], self._start, self._step)[0] for options in emissions]
        return [Assignment(tuple(group), entity) for group, entity in zip(groups, entities, strict=True)]

    def log_likelihood(self, names: Sequence[Name], groups: Sequence[Assignment]) -> float:
        entities = [group.entity for group in groups]
        choice = sum(map(self._start, entities[:1])) + sum(self._step(*pair) for pair in pairwise(entities))
        pairs = (pair for group in groups for pair in self._generated(names, group))
        return choice + sum(_log(self.appearance(*pair)) for pair in pairs)


def learn(model: Model, documents: Sequence[Sequence[Name]]) -> list[list[Name]]:
    """The entity of each mention of each document, once the likelihood has stopped rising."""
    structure, transitions = initial_structure(documents), Transitions(documents)
    best = -math.inf
    for _ in range(MOST_ROUNDS):
        parameters = Parameters(model, documents, structure, transitions)
        proposed = [parameters.assign(names) for names in documents]
        likelihood = sum(map(parameters.log_likelihood, documents, proposed))
        if likelihood <= best:
            break
        best, structure = likelihood, proposed
    entities = ({n: group.entity for group in groups for n in group.members} for groups in structure)
    return [[own[n] for n in range(len(own))] for own in entities]
