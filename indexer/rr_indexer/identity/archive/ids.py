"""Entity ids: opaque, short, and the same whenever the same writing founds an entity."""

from base64 import b32encode
from collections.abc import Callable, Collection, Sequence
from hashlib import blake2b

from rr_indexer.identity.archive.pairs import Node


def _id(seed: str, attempt: int) -> str:
    digest = blake2b(f"{attempt} {seed}".encode(errors="surrogatepass"), digest_size=10).digest()
    return "e" + b32encode(digest).decode().lower()[:9]


def first_id(seed: str) -> str:
    """What `mint` gives unless it is taken."""
    return _id(seed, 0)


def mint(seeds: Sequence[str], taken: Callable[[list[str]], Collection[str]] = lambda _: ()) -> list[str]:
    """A new id for each seed. `taken` says which of some ids are in use."""
    minted: dict[int, str] = {}
    used: set[str] = set()
    attempt = 0
    while len(minted) < len(seeds):
        proposed = {n: _id(seed, attempt) for n, seed in enumerate(seeds) if n not in minted}
        used.update(taken(list(proposed.values())))
        for n, proposal in proposed.items():
            if proposal not in used:
                minted[n] = proposal
                used.add(proposal)
        attempt += 1
    return [minted[n] for n in range(len(seeds))]


def seed_of(cluster: Sequence[Node]) -> str:
    sense = cluster[0].sense
    return f"{cluster[0].writing.key} {sense.kind} {sense.region} {min(sense.members, default='')}"
