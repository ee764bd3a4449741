"""The few numbers that are chosen rather than learned. `benchmarks/thresholds.py` chooses them."""

from typing import NamedTuple, Self

from rr_mappings.settings.identity import IdentitySettings


class Thresholds(NamedTuple):
    link: float = 0.0
    """The log odds above which two senses are linked."""
    population: float = 11.0
    """The logarithm of how many other people a name could mean. John Smith is less surprising than this."""
    fame: float = 0.5
    """How much size favours joining: two people with one name are seldom both in the news often."""
    name: float = 0.4
    """The probability above which a writing is a name."""
    candidates: int = 40
    """The largest senses under one blocking key that a name is compared with."""

    @classmethod
    def of(cls, settings: IdentitySettings) -> Self:
        usual = cls()
        return usual._replace(
            link=usual.link + settings.caution,
            population=usual.population + settings.caution,
            candidates=settings.candidates,
        )
