"""Decides which additions are sent: not those switched off, and no more than the engine can take."""

from collections.abc import Collection
from dataclasses import replace

from rr_expansion.records import Addition, Expansion


def clauses_of(addition: Addition, repeats: int) -> int:
    """In one field, if each addition to a name is sent `repeats` times."""
    terms = 1 if addition.entity else 0
    for text, _ in addition.phrases:
        terms += text.count(" ") + 1
    return terms if addition.kind == "associate" else terms * repeats


def within_budget(expansion: Expansion, off: Collection[str], clauses: int, repeats: int = 1) -> Expansion:
    """The lightest go first, and associated terms before all else."""
    live = [addition for addition in expansion.additions() if addition.id not in off]
    excess = sum(clauses_of(addition, repeats) for addition in live) - clauses
    if excess <= 0 and not off:
        return expansion
    dropped = set()
    for addition in sorted(live, key=lambda each: (each.kind != "associate", each.weight)):
        if excess > 0:
            dropped.add(addition.id)
            excess -= clauses_of(addition, repeats)

    def marked(additions: tuple[Addition, ...]) -> tuple[Addition, ...]:
        return tuple(
            replace(each, state="off" if each.id in off else "dropped" if each.id in dropped else "on")
            for each in additions
        )

    concepts = tuple(replace(concept, additions=marked(concept.additions)) for concept in expansion.concepts)
    return replace(
        expansion, concepts=concepts, associated=marked(expansion.associated), pairs=marked(expansion.pairs)
    )
