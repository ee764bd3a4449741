"""Merge, split, rename, suppress and undo. Each is checked first, so a refused one changes nothing.

An entity is given by its id, an id that it once had, or its name if no other entity has that name.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from rr_indexer.curation.correction_log import (
    Correction,
    CorrectionError,
    Party,
    check_consistent,
    in_force,
    read_log,
)
from rr_indexer.curation.moving import (
    Moves,
    documents_of,
    find_moves,
    finish_correction,
    write_log,
    write_moves,
)
from rr_indexer.identity.archive.ids import mint
from rr_indexer.identity.document.occurrences import Position
from rr_indexer.identity.document.positions import positions_of, positions_written
from rr_indexer.writing.writer import Writer
from rr_mappings.dates import now
from rr_mappings.documents import Annotated
from rr_mappings.entities import Entity
from rr_mappings.keys import name_key
from rr_mappings.lookup import current_entity, documents_mentioning, entities_by_id, entities_named
from rr_mappings.store import Store, Table

LONGEST_NAME = 200


def find_entity(store: Store, reference: str) -> Entity:
    if reference and (entity := current_entity(store, reference)):
        if entity.is_retired:
            raise CorrectionError(
                f"{entity.name} ({entity.id}) turned out to be no name, so no document mentions it now. "
                "If it is one, list it in names.files and ingest with --force."
            )
        return entity
    bearers = entities_named(store, [name_key(reference)])
    named = [one for one in bearers if one.name == reference]
    if not named:
        for old in in_force(read_log(store)):
            if old.action == "suppress" and reference in (old.entity.id, old.entity.name):
                raise CorrectionError(f"This contradicts correction {old.number} ({old}); undo that first.")
        named = [one for one in bearers if any(variant.text == reference for variant in one.variants)]
    if len(named) > 1:
        ids = ", ".join(sorted(one.id for one in named)[:5])
        raise CorrectionError(f'{len(named)} entities are called "{reference}"; give an id, such as {ids}.')
    if named:
        return named[0]
    raise CorrectionError(f'No entity has the id or name "{reference}"; `rr-index who NAME` shows ids.')


def _party(store: Store, entity: Entity) -> Party:
    former = sorted(row["id"] for row in store.find(Table.ENTITIES, "redirect", [entity.id], []))
    return Party(entity.id, entity.name, entity.type, entity.renamed, former)


@contextmanager
def _turn(writer: Writer) -> Iterator[Store]:
    with writer.lease():
        finish_correction(writer)
        yield writer.store


def _record(writer: Writer, correction: Correction, moves: Moves) -> Correction:
    log = read_log(writer.store)
    check_consistent(log, correction)
    correction = replace(correction, number=len(log) + 1, made=now())
    write_moves(writer.store, correction.number, moves)
    write_log(writer.store, [*log, correction], unfinished=correction.number)
    finish_correction(writer)
    return correction


def _all_mentions(store: Store, entity: Entity) -> Moves:
    return find_moves(documents_of(store, entity.id), lambda one: positions_of(one, entity.id))


def merge(writer: Writer, keep: str, other: str) -> Correction:
    """Make two entities one. The id of `other` redirects to that of `keep`."""
    with _turn(writer) as store:
        kept, gone = find_entity(store, keep), find_entity(store, other)
        if kept.id == gone.id:
            raise CorrectionError(f'"{keep}" and "{other}" are already one entity, {kept.name} ({kept.id}).')
        shared = {name_key(variant.text) for variant in kept.variants}
        own = [variant.text for variant in gone.variants if name_key(variant.text) not in shared]
        correction = Correction("merge", _party(store, kept), _party(store, gone), variants=own)
        return _record(writer, correction, _all_mentions(store, gone))


def _check_split(store: Store, entity: Entity, variants: Sequence[str], documents: Sequence[str]) -> None:
    if not variants and not documents:
        raise CorrectionError("Say what to split off: one or more variants, or documents.")
    written = {name_key(variant.text) for variant in entity.variants}
    if unknown := [variant for variant in variants if name_key(variant) not in written]:
        raise CorrectionError(f'{entity.name} ({entity.id}) is never written "{unknown[0]}".')
    if unknown := sorted(set(documents).difference(documents_mentioning(store, [entity.id]))):
        raise CorrectionError(f'No document "{unknown[0]}" mentions {entity.name} ({entity.id}).')


def split(
    writer: Writer, entity: str, variants: Sequence[str] = (), documents: Sequence[str] = ()
) -> Correction:
    """Move the mentions written in these ways, and those in these documents, to a new entity."""
    with _turn(writer) as store:
        source = find_entity(store, entity)
        _check_split(store, source, variants, documents)
        whole, keys = set(documents), {name_key(variant) for variant in variants}

        def select(one: Annotated) -> list[Position]:
            if one.document.id in whole:
                return positions_of(one, source.id)
            return positions_written(one, source.id, variants) if variants else []

        moves = find_moves(documents_of(store, source.id), select)
        if sum(map(len, moves.values())) == source.mentions:
            raise CorrectionError(
                f"That is every mention of {source.name} ({source.id}), so nothing is left."
            )
        used = {id for old in read_log(store) for id in old.ids}
        seed = f"split {source.id} {sorted(keys)} {sorted(whole)}"
        [id] = mint([seed], lambda ids: used.union(entities_by_id(store, ids, profiles=False)))
        written = [variant.text for variant in source.variants if name_key(variant.text) in keys]
        new = Party(id, written[0] if written else source.name, source.type)
        correction = Correction(
            "split", _party(store, source), new, variants=written, documents=sorted(whole)
        )
        return _record(writer, correction, moves)


def rename(writer: Writer, entity: str, name: str) -> Correction:
    """Choose the name that an entity is shown by."""
    name = " ".join(name.split())
    if not name or len(name) > LONGEST_NAME:
        raise CorrectionError(f"A name must have from 1 to {LONGEST_NAME} characters.")
    with _turn(writer) as store:
        return _record(writer, Correction("rename", _party(store, find_entity(store, entity)), name=name), {})


def suppress(writer: Writer, entity: str) -> Correction:
    """Remove an entity, now and from later documents. The mentions stay, with no entity."""
    with _turn(writer) as store:
        gone = find_entity(store, entity)
        correction = Correction(
            "suppress",
            _party(store, gone),
            variants=[variant.text for variant in gone.variants],
        )
        return _record(writer, correction, _all_mentions(store, gone))


def _depends_on(later: Correction, earlier: Correction) -> bool:
    if later.action == "rename" and earlier.action != "rename":
        return earlier.action == "split" and earlier.other is not None and later.entity.id == earlier.other.id
    return bool(later.ids & earlier.ids)


def undo(writer: Writer, number: int | None = None) -> Correction:
    """Take back a correction: by default the latest that is in force."""
    with _turn(writer) as store:
        log = read_log(store)
        active = in_force(log)
        chosen = [one for one in active if number in (None, one.number)]
        if not chosen:
            raise CorrectionError(f"No correction {'' if number is None else f'{number} '}is in force.")
        correction = chosen[-1]
        for later in reversed(active):
            if later.number > correction.number and _depends_on(later, correction):
                raise CorrectionError(
                    f"Correction {later.number} ({later}) builds on this one; undo it first."
                )
        log[correction.number - 1] = replace(correction, undone=True)
        write_log(store, log, unfinished=correction.number)
        finish_correction(writer)
        return correction
