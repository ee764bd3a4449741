import pytest

from rr_indexer.text.lemmas import singular

KNOWN = {"movie", "house", "wolf", "wave", "niche", "shoe", "bonus", "hypothesis"}
PAIRS = (
    "cities:city movies:movie houses:house wolves:wolf waves:wave churches:church niches:niche taxes:tax "
    "heroes:hero shoes:shoe bonuses:bonus hypotheses:hypothesis losses:loss children:child chairmen:chairman "
    "series:series ties:tie cars:car"
)


@pytest.mark.parametrize(("plural", "expected"), [pair.split(":") for pair in PAIRS.split()])
def test_singular(plural, expected):
    assert singular(plural, KNOWN | {"tie"}) == expected
