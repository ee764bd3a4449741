"""Importing this loads the models, so that each forked child need not."""

from rr_indexer.identity.archive.resolution import chooser_of
from rr_indexer.identity.archive.thresholds import Thresholds
from rr_indexer.identity.document.uses import read_found
from rr_indexer.names.finder import NameFinder
from rr_mappings.documents import Document
from rr_mappings.settings.names import NameSettings

_STORY = Document("warm", "Mr. Anton Velder of Ostrand Motor Corp met Tony Velder in Oslo on Monday.")
[(_found, _spots)] = NameFinder(NameSettings()).spot([_STORY])
chooser_of([read_found(_found.document, _spots)], Thresholds())
