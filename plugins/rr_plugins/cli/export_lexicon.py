"""`rr-index export lexicon`."""

from rr_mappings.settings import Settings
from rr_plugins.cli.options import AsJson, with_settings
from rr_plugins.cli.output import warn, write_json


@with_settings
def export_lexicon(settings: Settings, as_json: AsJson = True) -> None:
    """Write each term with its nouns ("associates"), compounds and entities, best first, as JSON Lines."""
    from rr_indexer.ingestion.related_terms.generations import freshness
    from rr_mappings.associations import whole_lexicon, with_current_entities
    from rr_mappings.opening import open_store

    with open_store(settings) as store:
        entries = with_current_entities(store, whole_lexicon(store).entries)
        if not entries:
            warn(f"The lexicon is {freshness(store).summary}.")
    written: set[str] = set()
    for entry in sorted(entries, key=lambda entry: bool(entry.term.entity)):
        term = entry.term
        # Readers key the lines by term, so an entity must not overwrite a namesake or a noun.
        text = f"{term.text} ({term.entity})" if term.entity and term.text.lower() in written else term.text
        written.add(text.lower())
        write_json(
            {
                "term": text,
                "kind": term.kind,
                **({"id": term.entity} if term.entity else {}),
                "count": entry.count,
                "associates": [each.term.text for each in entry.of_kind("noun")],
                "scores": [each.score for each in entry.of_kind("noun")],
                "compounds": [each.term.text for each in entry.of_kind("compound")],
                "entities": [
                    {"id": each.term.entity, "name": each.term.text} for each in entry.of_kind("entity")
                ],
            }
        )
