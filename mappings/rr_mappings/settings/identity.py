"""How names are resolved to entities."""

from rr_mappings.settings.section import Section


class IdentitySettings(Section):
    pass
