"""Where the training commands put what ships."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent / "rr_indexer"
TEXT_DATA = _PACKAGE / "text" / "data"
IDENTITY_DATA = _PACKAGE / "identity" / "data"
NAMES_DATA = _PACKAGE / "names" / "data"
