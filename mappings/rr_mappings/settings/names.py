"""How names are found."""

from rr_mappings.settings.section import Section


class NameSettings(Section):
    pass
