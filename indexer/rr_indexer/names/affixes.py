"""The titles of people and the legal forms of companies, for the rules, the mending and identity alike."""

import yaml

from rr_indexer.names.lists import DATA, YamlLoader

_TITLES: dict[str, dict[str, list[str]]] = yaml.load((DATA / "titles.yaml").read_bytes(), YamlLoader)
_FORMS: dict[str, list[str]] = yaml.load((DATA / "legal_forms.yaml").read_bytes(), YamlLoader)


def _titles(*grades: str) -> list[str]:
    return [title for grade in grades for titles in _TITLES[grade].values() for title in titles]


TITLES = frozenset(_titles(*_TITLES))
TITLE_GENDERS = {
    title: gender[0] for grade in _TITLES.values() for gender in ("male", "female") for title in grade[gender]
}
COURTESY_TITLES = frozenset(_titles("courtesy"))
RANKS = frozenset(_titles("rank"))
TITLES_NEVER_NAMES = frozenset(_titles("never a name"))

_DESIGNATORS = _FORMS["never a name"] + _FORMS["designator"]
LEGAL_FORMS = frozenset(form.replace(".", "") for form in _DESIGNATORS + _FORMS["other"])
LEADING_FORMS = frozenset(_FORMS["leading"])
FORMS_NEVER_NAMES = frozenset(_FORMS["never a name"])

GRAMMAR_LISTS = {
    "title": _titles("never a name", "courtesy"),
    "office": _titles("office"),
    "designator": _DESIGNATORS,
}
"""No other grade is a list of the grammars, where it would be added to a user's list of the same name."""
