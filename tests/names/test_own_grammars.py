import pytest

from rr_mappings.errors import UsageError


def rule(match, kind="ORGANIZATION"):
    return f"rules:\n  - name: mine\n    type: {kind}\n    match: '{match}'\n"


@pytest.mark.parametrize("use", ["both", "rules", "tagger"])
def test_listed_names_are_found(with_own, use):
    reader = with_own("names:\n  ORGANIZATION: [Blue Heron, giffgaff, No]\n", use=use)
    found = reader.found("They saw a blue heron, then rang giffgaff and asked for Blue Heron.")
    assert {name: (m.type, m.rule) for name, m in found.items()} == dict.fromkeys(
        ["giffgaff", "Blue Heron"], ("ORGANIZATION", "own list")
    )


def test_the_story_overrides_a_list(with_own):
    reader = with_own("names:\n  ORGANIZATION: [Hollis]\n")
    assert reader.types("They thanked Mr. Hollis. Then Hollis said he was glad.") == {"Hollis": "PERSON"}
    assert reader.types("Then Hollis said he was glad.") == {"Hollis": "ORGANIZATION"}


def test_stop_names(with_own):
    assert with_own("stop-names: [reuters]").types("He told Reuters about Spain.") == {"Spain": "LOCATION"}


def test_a_rule_with_a_list_a_part_and_an_earlier_match(with_own):
    grammar = (
        "lists:\n  verb: [runs, took over]\nparts:\n  code: /[a-z]+\\d/\n"
        + rule("<PERSON> @verb [ $code+ ]")
        + "    phase: relaxed\n"
    )
    found = with_own(grammar).found("Mr. Lee took over zeta9 beta2 and he runs eta4.")
    assert {name: m.rule for name, m in found.items()} == {"Lee": "title", "zeta9 beta2": "mine"}


def test_a_list_of_a_shipped_name_extends_it(with_own):
    reader = with_own("lists:\n  title: [Tunku]\n", use="rules")
    assert reader.found("They met Tunku Zarvin there.")["Zarvin"].rule == "title"


def test_the_longest_match_wins_and_none_crosses_a_sentence(with_own):
    reader = with_own(rule("red (big | big big fish)? | fish %any %any"))
    assert list(reader.types("It is red big big fish. It is fish. So there.")) == ["red big big fish"]


def test_own_values_are_normalised(with_own):
    assert with_own(rule("/\\d+/ quid", "MONEY")).found("It cost 40 quid.")["40 quid"].value["amount"] == 40


@pytest.mark.parametrize("kind", ["DATE", "TIME", "MONEY", "PERCENT"])
def test_any_words_may_be_marked_as_a_value(with_own, kind):
    found = with_own(rule("[ soon | ago | year ] to [ a | may | half a ]", kind)).found(
        "Go ago to a, year to may.", date="2020-01-01"
    )
    assert [mention.type for mention in found.values()] == [kind] * 4


def test_nested_repeats_do_not_backtrack(with_own):
    assert with_own(rule("((a* a*)* a*)+ b")).types("a " * 3000) == {}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(with_own, encoding):
    reader = with_own("names:\r\n  LOCATION:\r\n    - Zürn Flats\r\n".encode(encoding))
    assert reader.found("Ask Zurn Flats.")["Zurn Flats"].rule == "own list"


@pytest.mark.parametrize(
    ("grammar", "line", "cause"),
    [
        ("names:\n  PERSON: [a\nrules: x", 3, "not YAML"),
        ("\nnmaes: {}", 2, "not nmaes"),
        ("names:\n  COMPANY: [a]", 2, "not COMPANY"),
        ("names:\n  PERSON: Ann", 2, "expected a list"),
        ("names:\n  PERSON:\n    - Ann: Lee", 3, "quotes"),
        ("names:\n  PERSON: [Ann]\n  LOCATION: [Ann]", 3, "already listed as PERSON"),
        ("rules:\n  - name: a\n    type: PERSON", 2, "no match"),
        ("\ntokens: ['(a+)+b']", 2, "very slow"),
        ("names:\n  PERSON: [Zoë]".encode("cp1252"), 2, "UTF-8"),
        ("parts:\n  a: x $a\n" + rule("$a"), 2, "contains itself"),
        (rule("( a"), 4, "missing"),
        (rule("a )"), 4, "closes nothing"),
        (rule("a |"), 4, "expected a word"),
        (rule("a?"), 4, "no word"),
        (rule("@nothing"), 4, "not a known list"),
        (rule("$nothing"), 4, "no part"),
        (rule(":XX"), 4, "not a known tag"),
        (rule("/(/"), 4, "not a regular expression"),
        (rule("[ <PERSON> ]"), 4, "already marked"),
    ],
)
def test_a_mistake_is_reported_with_file_and_line(with_own, grammar, line, cause):
    with pytest.raises(UsageError, match=rf"own\.yaml, line {line}: .*{cause}"):
        with_own(grammar)
