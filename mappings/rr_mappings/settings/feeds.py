"""How files are read."""

from rr_mappings.settings.section import Section


class FeedSettings(Section):
    pass
