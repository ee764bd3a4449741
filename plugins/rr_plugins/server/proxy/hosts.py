"""The Host check, which keeps a web page from reaching this server under a name of the page's own."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache
from ipaddress import ip_address

_HOST = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)]|(?P<name>[a-z0-9._-]+))(?::[0-9]+)?")


@lru_cache(maxsize=64)
def is_allowed(header: str, allowed: tuple[str, ...]) -> bool:
    """An address is always allowed: only a name can be made to point here."""
    if not (found := _HOST.fullmatch(header.lower())):
        return False
    host = found["address"] or found["name"]
    try:
        ip_address(host)
    except ValueError:
        return any(fnmatchcase(host, pattern.lower()) for pattern in ("localhost", *allowed))
    return True
