"""How searches are expanded."""

from rr_mappings.settings.section import Section


class ExpansionSettings(Section):
    pass
