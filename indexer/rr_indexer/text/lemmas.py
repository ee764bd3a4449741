"""The singular of an English noun."""

from collections.abc import Container

_IRREGULAR = {
    "children": "child", "feet": "foot", "teeth": "tooth", "geese": "goose", "mice": "mouse",
    "lice": "louse", "oxen": "ox", "leaves": "leaf", "lives": "life", "halves": "half",
    "shelves": "shelf", "calves": "calf", "criteria": "criterion", "phenomena": "phenomenon",
    "indices": "index", "matrices": "matrix", "vertices": "vertex", "vortices": "vortex",
    "appendices": "appendix", "analyses": "analysis", "crises": "crisis", "theses": "thesis",
    "diagnoses": "diagnosis", "alumni": "alumnus", "fungi": "fungus", "nuclei": "nucleus",
    "radii": "radius", "stimuli": "stimulus", "cacti": "cactus", "larvae": "larva", "formulae": "formula",
    "antennae": "antenna", "spectra": "spectrum", "curricula": "curriculum", "memoranda": "memorandum",
    "strata": "stratum", "millennia": "millennium", "maxima": "maximum", "minima": "minimum",
    "quizzes": "quiz", "buses": "bus", "gases": "gas", "goes": "go", "lenses": "lens",
    "grandchildren": "grandchild",
}  # fmt: skip
_UNCHANGED = frozenset({
    "news", "series", "species", "means", "headquarters", "politics", "economics", "physics",
    "mathematics", "ethics", "athletics", "electronics", "clothes", "pants", "jeans", "scissors",
    "savings", "earnings", "proceeds", "thanks", "corps", "barracks", "diabetes", "measles", "remains",
    "outskirts", "whereabouts", "odds", "goods", "crossroads", "chassis",
})  # fmt: skip
# The first ending that fits gives the singulars to try. If none is a known word, the last is taken.
_ENDINGS = (
    ("men", ("man",)),
    ("ss", ("ss",)),
    ("sses", ("ss",)),
    ("ies", ("y", "ie", "y")),
    ("ves", ("ve", "f", "fe", "ve")),
    ("ses", ("se", "s", "sis", "se")),
    ("xes", ("x",)),
    ("shes", ("sh",)),
    ("ches", ("ch", "che", "ch")),
    ("oes", ("oe", "o")),
    ("zes", ("ze", "z", "ze")),
    ("'s", ("",)),
    ("’s", ("",)),
    ("s", ("",)),
)


def singular(plural: str, known: Container[str]) -> str:
    """Of a plural noun in lower case. `known` holds words that exist."""
    if plural in _UNCHANGED or len(plural) < 3:
        return plural
    if plural in _IRREGULAR:
        return _IRREGULAR[plural]
    for ending, replacements in _ENDINGS:
        if plural.endswith(ending):
            forms = [plural.removesuffix(ending) + replacement for replacement in replacements]
            return next((form for form in forms if len(form) > 2 and form in known), forms[-1])
    return plural
