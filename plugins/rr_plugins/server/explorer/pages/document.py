"""One document, with its names linked."""

import json
from collections import Counter

from rr_mappings.lookup import documents_by_id, entities_by_id
from rr_plugins.server.explorer.marking import paragraphs
from rr_plugins.server.explorer.visit import NotFoundError, Page, Visit


def document_page(visit: Visit) -> Page:
    id = visit.parameters.get("id", "")
    annotated = next(documents_by_id(visit.store, [id] if id else []), None)
    if annotated is None:
        raise NotFoundError(f"There is no document with the id '{id}'.")
    document = annotated.document
    entities = entities_by_id(visit.store, annotated.entities, profiles=False)
    counts = Counter(mention.entity for mention in annotated.title_mentions + annotated.mentions)
    named = [(entities[id], count) for id, count in counts.most_common() if id and id in entities]
    values = {
        "document": document,
        "title_mentions": annotated.title_mentions,
        "paragraphs": paragraphs(document.text, annotated.mentions),
        "entities": entities,
        "groups": {kind: [each for each in named if each[0].type == kind] for kind in visit.types},
        "extra": {
            name: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            for name, value in document.extra.items()
        },
    }
    return Page("document", values)
