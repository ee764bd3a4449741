"""Corrections as YAML, to keep under version control or to carry to a rebuilt store."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, TypeAdapter, ValidationError, model_validator

from rr_indexer.curation import corrections
from rr_indexer.curation.correction_log import Correction, CorrectionError, Party, in_force, read_log
from rr_indexer.curation.moving import finish_correction, write_log
from rr_indexer.writing.writer import Writer
from rr_mappings.keys import name_key
from rr_mappings.lookup import current_entity, entities_named
from rr_mappings.store import Store
from rr_mappings.yaml_errors import reading_yaml

_ACTIONS = {"merge": {"into"}, "split": {"variants", "documents", "new"}, "rename": {"to"}, "suppress": set()}


class _Reference(BaseModel):
    """An id, with a name to go by in a store that does not have the id."""

    model_config = ConfigDict(extra="forbid", frozen=True)
    id: str = ""
    name: str = ""


_Entity = Annotated[_Reference, BeforeValidator(lambda v: {"id": v, "name": v} if isinstance(v, str) else v)]


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid")
    merge: _Entity | None = None
    into: _Entity | None = None
    split: _Entity | None = None
    variants: list[str] = []
    documents: list[str] = []
    new: _Entity | None = None
    rename: _Entity | None = None
    to: str = ""
    suppress: _Entity | None = None

    @model_validator(mode="after")
    def _one_action(self) -> Self:
        given = self.model_fields_set
        actions = given & _ACTIONS.keys()
        if len(actions) != 1 or given - actions - _ACTIONS[min(actions)]:
            raise ValueError("give one of merge (with into), split, rename (with to) or suppress")
        if (self.merge and not self.into) or (self.rename and not self.to):
            raise ValueError("a merge needs into, and a rename needs to")
        return self


def _entry(correction: Correction) -> dict[str, Any]:
    def reference(party: Party | None) -> dict[str, str]:
        return {"id": party.id, "name": party.name} if party else {}

    entity, other = reference(correction.entity), reference(correction.other)
    entries: dict[str, dict[str, Any]] = {
        "merge": {"merge": other, "into": entity},
        "split": {
            "split": entity,
            "variants": list(correction.variants),
            "documents": list(correction.documents),
            "new": other,
        },
        "rename": {"rename": entity, "to": correction.name},
        "suppress": {"suppress": entity},
    }
    return {key: value for key, value in entries[correction.action].items() if value}


def export_corrections(store: Store) -> str:
    """The corrections in force, oldest first. Of several renames of one entity, only the last."""
    log = in_force(read_log(store))
    last = {one.entity.id: one.number for one in log if one.action == "rename"}
    entries = [_entry(one) for one in log if one.action != "rename" or last[one.entity.id] == one.number]
    return yaml.safe_dump(entries, allow_unicode=True, sort_keys=False, default_flow_style=None, width=200)


def _parse(source: str | bytes, origin: str) -> list[_Entry]:
    with reading_yaml(origin, CorrectionError):
        # This loader makes every value text, so that the names NO and 007 stay as written.
        values = yaml.load(source, yaml.BaseLoader) or []
    try:
        return TypeAdapter(list[_Entry]).validate_python(values)
    except ValidationError as error:
        first = error.errors()[0]
        if not first["loc"]:
            raise CorrectionError("The corrections must be a YAML list.") from error
        place = " ".join([f"Entry {int(first['loc'][0]) + 1}", *map(str, first["loc"][1:])])
        raise CorrectionError(f"{place}: {first['msg'].removeprefix('Value error, ')}.") from error


def _without_ids(entry: _Entry) -> dict[str, Any]:
    """A split is known by what it moves, whatever the ids are in this store."""
    return entry.model_dump(exclude={field: {"id"} for field in ("split", "new")})


class _Loader:
    """Makes a file's corrections one by one, passing over those that already hold."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._store = writer.store
        self._ids: dict[str, str] = {}
        """The id here of each entity that the file has named."""
        self._names: dict[str, str] = {}
        self._logged = [
            _without_ids(_Entry.model_validate(_entry(one))) for one in in_force(read_log(writer.store))
        ]
        self._suppressed = {
            text
            for one in in_force(read_log(writer.store))
            if one.action == "suppress"
            for text in (one.entity.id, one.entity.name)
        }

    def _find(self, reference: _Reference) -> str:
        known = self._ids.get(reference.id or reference.name, reference.id)
        if known and current_entity(self._store, known):
            return corrections.find_entity(self._store, known).id
        written = entities_named(self._store, [name_key(reference.name)], profiles=False)
        if len(written) == 1:
            found = written[0].id
        else:
            found = corrections.find_entity(self._store, reference.name or reference.id).id
        self._ids[reference.id or reference.name] = found
        return found

    def make(self, entry: _Entry) -> Correction | None:
        if _without_ids(entry) in self._logged:
            return None
        if entry.merge and entry.into:
            keep, other = self._find(entry.into), self._find(entry.merge)
            return None if keep == other else corrections.merge(self._writer, keep, other)
        if entry.split:
            return self._split(self._find(entry.split), entry)
        if entry.rename:
            return self._rename(self._find(entry.rename), entry.to)
        if entry.suppress and not self._is_gone(entry.suppress):
            return corrections.suppress(self._writer, self._find(entry.suppress))
        return None

    def _is_gone(self, reference: _Reference) -> bool:
        entity = current_entity(self._store, reference.id) if reference.id else None
        return bool(self._suppressed & {reference.id, reference.name} or (entity and entity.is_retired))

    def _rename(self, id: str, name: str) -> Correction | None:
        if self._names.setdefault(id, name) != name:
            raise CorrectionError(f'An earlier entry renames the same entity to "{self._names[id]}".')
        entity = corrections.find_entity(self._store, id)
        return None if entity.renamed and entity.name == name else corrections.rename(self._writer, id, name)

    def _split(self, id: str, entry: _Entry) -> Correction | None:
        wanted = id, set(map(name_key, entry.variants)), set(entry.documents)
        same = [
            old
            for old in in_force(read_log(self._store))
            if old.action == "split"
            and (old.entity.id, set(map(name_key, old.variants)), set(old.documents)) == wanted
        ]
        made = same[0] if same else corrections.split(self._writer, id, entry.variants, entry.documents)
        if entry.new and made.other:
            self._ids[entry.new.id or entry.new.name] = made.other.id
        return None if same else made


def load_corrections(writer: Writer, source: str | bytes, origin: str = "The file") -> list[Correction]:
    """Make the corrections in a YAML file that do not yet hold: all of them, or none."""
    entries = _parse(source, origin)
    made: list[Correction] = []
    with writer.lease():
        finish_correction(writer)
        before, loader = read_log(writer.store), _Loader(writer)
        for number, entry in enumerate(entries, 1):
            try:
                made += filter(None, [loader.make(entry)])
            except CorrectionError as error:
                _take_back(writer, made, before)
                raise CorrectionError(_blame(number, error, made)) from error
    return made


def _take_back(writer: Writer, made: Sequence[Correction], log: Sequence[Correction]) -> None:
    for correction in reversed(made):
        corrections.undo(writer, correction.number)
    write_log(writer.store, log)


def _blame(number: int, error: CorrectionError, made: Sequence[Correction]) -> str:
    """A correction from this same file has been taken back, so its number would mean nothing."""
    cause = str(error)
    for correction in made:
        if f"correction {correction.number} (" in cause:
            cause = f"This contradicts an earlier entry ({correction})."
    return f"Entry {number}: {cause} Nothing was changed."
