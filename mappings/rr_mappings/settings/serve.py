"""How the proxy and the explorer are served."""

from rr_mappings.settings.section import Section


class ServeSettings(Section):
    pass
