"""How an ingest runs."""

from rr_mappings.settings.section import Section


class IngestSettings(Section):
    pass
