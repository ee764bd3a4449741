"""A guess that is made for every record is told only once."""

import logging
from functools import lru_cache


@lru_cache(maxsize=512)
def warn_once(message: str) -> None:
    logging.getLogger(__name__).warning(message)
