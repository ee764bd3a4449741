"""Settles the names of one sentence from the draft's and the teachers' opinions."""

from collections.abc import Sequence

import numpy as np

from training.examples import KINDS, UNSETTLED, Name

Opinion = dict[tuple[int, int], Sequence[float]]
"""Each name's offsets, with its probability of each of KINDS."""

_WEIGHTS = (0.8, 1.0, 1.1)
"""Of the draft, the first teacher and the second, where they differ on a name's type."""
_MISC = KINDS.index("MISC")
_DOUBT_FROM_A_NO = 0.1
_HOPE_FROM_A_YES = 0.2


def _stretches(opinions: Sequence[Opinion]) -> list[list[tuple[int, int]]]:
    """The spans, in groups that overlap."""
    groups: list[list[tuple[int, int]]] = []
    reach = -1
    for span in sorted({span for opinion in opinions for span in opinion}):
        if span[0] >= reach:
            groups.append([])
        groups[-1].append(span)
        reach = max(reach, span[1])
    return groups


def _name(span: tuple[int, int], opinions: Sequence[Opinion], belief: float) -> Name:
    votes = [np.multiply(o[span], weight) for o, weight in zip(opinions, _WEIGHTS, strict=False) if span in o]
    kinds = np.sum(votes, 0)[1:] ** 3
    return (*span, (1 - belief, *(belief * kinds / kinds.sum()).tolist()))


def _is_title(text: str, span: tuple[int, int], second: Opinion) -> bool:
    """Only the second teacher learned the whole titles of works, laws and events."""
    return (
        span in second and second[span][_MISC] > 0.5 and " " in text[slice(*span)] and text[span[0]].isupper()
    )


def voted(text: str, opinions: Sequence[Opinion]) -> list[Name]:
    """The opinions are the draft's, the first teacher's and, if those two differ, the second's."""
    names: list[Name] = []
    for group in _stretches(opinions):
        agreed = [span for span in group if sum(span in opinion for opinion in opinions) > 1]
        whole = group[0][0], max(end for _, end in group)
        silent = sum(opinion.keys().isdisjoint(group) for opinion in opinions)
        if len(opinions) < len(_WEIGHTS):
            names += [_name(span, opinions, 1) for span in agreed or sorted(opinions[1].keys() & group)]
        elif agreed:
            names += [_name(span, opinions, 1 - _DOUBT_FROM_A_NO * silent) for span in agreed]
        elif _is_title(text, whole, opinions[2]):
            names.append(_name(whole, opinions[2:], 0.8))
        elif silent == 2:
            names += [_name(span, opinions, _HOPE_FROM_A_YES) for span in group]
        else:
            names.append((*whole, UNSETTLED))
    return names
