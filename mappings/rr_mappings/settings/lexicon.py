"""How associated terms are learned."""

from rr_mappings.settings.section import Section


class LexiconSettings(Section):
    pass
