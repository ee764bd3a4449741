"""The names of laws, programmes, products, works and events in one document, without an archive."""

from rr_indexer.names.markup import Claim, Markup
from rr_indexer.names.mending import is_adjective
from rr_indexer.names.spots import NO_NAME_RULES


def is_thing(markup: Markup, claim: Claim) -> bool:
    """Whether a claim of the type MISC is worth reporting: a nationality or a stop-name is not."""
    last = markup.keys[claim.end - 1]
    is_nationality = is_adjective(last) or is_adjective(last.removesuffix("s"))
    return not (is_nationality or claim.rule in NO_NAME_RULES or markup.is_stop_name(claim.first, claim.end))
