import pytest

from rr_indexer.identity.archive.ids import mint
from rr_indexer.identity.archive.succession import inherited
from rr_indexer.identity.models import resolve
from rr_indexer.identity.parsing.appearance import parse
from tests.support.marking import CARS, CHOIR, FISHING, document, pattern, resolved


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[P Sergeant de Mesnil] rode. [P Walter de Mesnil] fell, and [P de Mesnil] rose.", "aaa"),
        ("[P Xi Jinping] spoke. [P Xi] left.", "aa"),
        ("[P Van Jones] spoke. [P Jones] left, and [P Van] came back.", "aaa"),
        ("[P Hillary Clinton] spoke. [P Clinton] thanked [P Bill Clinton]. [P Clinton] left.", "aaba"),
        ("[P Bill Clinton] and [P Hillary Clinton] came. Mrs. [P Clinton] spoke.", "abb"),
        ("[P Donald Trump] spoke. [P Donald Trump Jr.] agreed, [P Trump] said.", "aba"),
        ("[P Donald Trump] Jr. spoke of [P Donald Trump]. [P Trump] Jr. left.", "aba"),
        ("[P Martin Luther King Jr.] spoke. [P King] marched.", "aa"),
        ("The [O German Football Association] ([O DFB]) met. The [O DFB] voted.", "aaa"),
        ("[L Paris] ([O AFP]) - Rain fell.", "ab"),
        ("[O NEW YORK] ([O CNN]) - Rain fell.", "ab"),
        ("The [O Federal Reserve] met. The [O Fed] waited.", "aa"),
        ("[O Goldman Sachs Group] rose. [O Goldman] said so.", "aa"),
        ("The [O White House] asked the [O House].", "ab"),
        ("[O Bank of Japan] and [O Japan] agreed.", "ab"),
        ("[P Michael Jordan] flew to [L Jordan].", "ab"),
        ("[P Whitney Houston] sang in [L Houston].", "ab"),
        ("[P Barack Obama] spoke. [O Obama] left.", "aa"),
        ("[P Henry Ford] founded [O Ford Motor Co]. [O Ford] grew, and [P Ford] retired.", "abba"),
        ("From [L Portland], [L Maine], she drove to [L Portland], [L Oregon].", "abcd"),
    ],
)
def test_inside_one_document(text, expected):
    assert resolved(text) == expected


def test_a_headline_in_capitals_joins_the_body():
    story = document(
        "[P James Baker] met the [O International Monetary Fund].", title="[P BAKER] SEES [O IMF]"
    )
    assert pattern(resolve([story])) == "abab"


def test_a_famous_person_does_not_swallow_a_rare_one():
    assert resolved(*[f"[P Sherman Williams] {CARS}"] * 8, f"[P Jeff Williams] {CARS}") == "a " * 8 + "b"


def test_two_people_with_one_name_are_told_apart():
    stories = [f"[P John Smith] spoke. {topic}" for topic in (CARS, CHOIR, CARS, CHOIR, CARS, FISHING)]
    assert resolved(*stories) == "a b a b a c"
    assert resolved(*stories, model="2") == "a a a a a a"


@pytest.mark.parametrize("name", ["Angela Merkel", "Bill Clinton", "Barack Obama"])
def test_one_person_is_not_split_by_topic(name):
    assert resolved(*(f"[P {name}] spoke. {topic}" for topic in (CARS, CHOIR, FISHING))) == "a a a"


def test_a_short_text_is_no_evidence_against_a_common_name():
    assert resolved("[P James Baker] spoke about the dollar.", "[P James Baker] flew home.") == "a a"


def test_a_surname_goes_to_the_one_whose_stories_it_is_in():
    known = [f"[P Olaf Lindqvist] {CARS}", f"[P Greta Lindqvist] {CHOIR}"]
    assert resolved(*known, f"[P Lindqvist] {CHOIR}", f"[P Lindqvist] {CARS}") == "a b b a"


def test_a_surname_goes_to_the_one_in_the_news_that_year():
    stories = [("Olaf Lindqvist", 1995)] * 4 + [("Greta Lindqvist", 2016)] * 3
    stories += [("Lindqvist", 1995), ("Lindqvist", 2016)]
    dated = [document(f"[P {name}]", f"d{n}", date=f"{year}-01-01") for n, (name, year) in enumerate(stories)]
    assert pattern(resolve(dated)) == "a a a a b b b a b"


def test_a_relative_named_later_does_not_take_the_surname():
    story = "President [P Obama] spoke. [P Michelle Obama] listened. [P Obama] left."
    assert resolved(*["[P Barack Obama] spoke."] * 5, story) == "a a a a a aba"


def test_a_shared_short_form_does_not_join_two_full_names():
    names = ["George Bush", "George W. Bush", "George H. W. Bush", "George W. Bush", "George H.W. Bush"]
    assert resolved(*(f"[P {name}]" for name in names))[2:] in ("a b a b", "b a b a")


def test_a_son_stays_apart_from_his_father_once_a_document_has_both():
    both = "[P Donald Trump] spoke of his son [P Donald Trump Jr.] today."
    father, son = "[P Donald Trump] spoke.", "[P Donald Trump Jr.] spoke."
    assert resolved(*[father] * 9, son, both, son) == "a " * 9 + "b ab b"


def test_the_bare_name_of_a_famous_son_is_his():
    son, both = "[P Edwin Harrow Jr.] spoke.", "[P Edwin Harrow] marched, and [P Edwin Harrow Jr.] spoke."
    assert set(resolved(*[son] * 9, both, both, "[P Edwin Harrow] spoke.")) == {"a", " "}


@pytest.mark.parametrize("names", [("Herring War I", "Herring War II"), ("Skylark-3", "Skylark-4")])
def test_things_of_one_series_stay_apart(names):
    assert resolved(*(f"[M {name}] {FISHING}" for name in names * 2)) == "a b a b"


def test_a_few_stories_cannot_make_a_well_known_person_a_law():
    stories = [f"[P Harrow] spoke. {CARS}", f"[O Carcare] costs more. {CARS}"] * 200
    stories += [f"The law of [P Harrow], known as [O Carcare]. {CARS}"] * 6
    assert resolved(*stories).endswith("a b ab ab ab ab ab ab")


def test_a_common_given_name_is_no_nickname():
    names = "John Kvalheim", "Jonathan Kvalheim", "William Okonde", "Bill Okonde"
    assert resolved(*(f"[P {name}] spoke. {CARS}" for name in names)) == "a b c c"


def test_a_council_of_one_country_is_not_that_of_the_united_nations():
    names = "U.N. Security Council", "Russian Security Council"
    assert resolved(*(f"The [O {name}] met. {CARS}" for name in names)) == "a b"


def test_one_acronym_can_belong_to_two_bodies():
    assert (
        resolved(
            f"The [O American Motor Association] ([O AMA]) met. {CARS}",
            f"The [O American Music Association] ([O AMA]) met. {CHOIR}",
            f"The [O AMA] met. {CHOIR}",
        )
        == "aa bb b"
    )


@pytest.mark.parametrize(
    "marks", [("P Barack Obama", "O Barack Obama"), ("O White House", "L White House"), ("L U.S.", "O U.S.")]
)
def test_a_wrong_type_founds_no_entity(marks):
    right, wrong = marks
    assert resolved(f"[{right}] {CARS}", f"[{right}] {CHOIR}", f"[{wrong}] {FISHING}") == "a a a"


def test_a_surname_that_is_also_another_name_does_not_join_them():
    assert resolved("[P Kim Jong Un]", "[O UN]", "[O United Nations] ([O UN])") == "a b bb"
    assert resolved("[P Steve Israel]", "[P Israel]", "[L Israel]") in ("a a b", "a b c")
    found = resolved(*["[P Michael Bloomberg]"] * 4, *["[O Bloomberg]"] * 4)
    assert found == "a a a a b b b b"


def test_a_name_within_a_longer_one_keeps_its_own_entity():
    known = ["[O White House] [O Texaco] [O Pennzoil]"] * 4
    story = "The [O Obama White House], the [O White House], [O Texaco-Pennzoil], [O Texaco], [O Pennzoil]"
    assert resolved(*known, story)[-9:] in ("abc daebc", "abc aadbc")


@pytest.mark.parametrize(
    "span", ["Why Corker", "Tennessee Sen. Bob Corker", "Bob Corker Robert", "Bob CorkerSenate"]
)
def test_an_overlong_span_founds_no_entity(span):
    assert resolved("[P Bob Corker]", "[P Bob Corker]", f"[P {span}]") == "a a a"


def test_each_country_has_its_own_ministry():
    names = (
        "Japanese Finance Ministry",
        "Finance Ministry",
        "Indian Finance Ministry",
        "Japan Finance Ministry",
    )
    assert resolved(*(f"[O {name}]" for name in names)).split()[2:] in (["b", "a"], ["c", "a"])


def test_a_famous_city_and_its_namesake():
    stories = "[L Paris], [L Texas]", "[L Paris]", "[L Paris], [L France]", "[L Paris] is a [L Texas] town."
    assert resolved(*stories) == "ab c cd ab"
    assert resolved("[L London], [L England]", "[L London]", "[L London], [L Ontario]") == "ab a cd"


def test_a_city_and_a_state_with_one_name():
    stories = (
        "Lawmakers in [L Washington] met.",
        "Apples from [L Washington] state sold.",
        "In [L Washington, D.C.] it rained.",
        "[L Oregon] and [L Washington] voted.",
        "A mill in [L Spokane], [L Wash.] closed.",
    )
    assert resolved(*stories) == "a b a cb db"


def test_a_country_and_a_state_with_one_name():
    assert resolved("[L Russia] warned [L Georgia].", "[L Georgia] beat [L Alabama].") == "ab cd"


def test_a_new_id_avoids_those_taken():
    [first] = mint(["seed"])
    assert len({first, *mint(["seed", "seed"], lambda _: [first])}) == 3


def test_an_id_follows_most_of_its_documents():
    one, other = ("a", 0), ("b", 0)
    overlaps = {("x", one): 9, ("x", other): 4, ("y", one): 3, ("y", other): 1}
    assert inherited([[one], [other]], overlaps) == {one: "x"}


def test_bodies_with_the_same_initials_stay_apart_under_a_loose_acronym():
    cars = f"The [O American Motor Association] ([O AMOA]) met. {CARS}"
    choir = f"The [O American Music Association] ([O AMOA]) met. {CHOIR}"
    assert resolved(cars, cars, choir) == "aa aa bb"


def test_initials_are_not_the_last_syllable_of_a_name():
    assert resolved("[P Pak Song Un] spoke at the [O U.N.]") == "ab"


@pytest.mark.parametrize("writing", ["District of Columbia", "D.C."])
def test_a_known_city_taken_for_an_organisation_founds_no_entity(writing):
    assert resolved("In [L Washington].", "In [L Washington].", f"The [O {writing}] voted.") == "a a a"


@pytest.mark.parametrize(
    ("short", "formal"), [("Senate", "U.S. Senate"), ("House", "House of Representatives")]
)
def test_a_formal_name_joins_the_body_that_is_usually_named_for_short(short, formal):
    stories = [f"The [O {short}] met. {CARS}"] * 9 + [f"The [O {formal}] met. {CARS}"]
    assert set(resolved(*stories).split()) == {"a"}


def test_a_body_of_another_country_stays_apart():
    home = [f"The [O Senate] met. {CARS}"] * 9 + [f"The [O U.S. Senate] met. {CARS}"] * 3
    assert resolved(*home, f"The [O Italy Senate] met. {CHOIR}") == "a " * 12 + "b"


def test_a_rank_between_two_names_is_a_middle_name():
    assert parse("Zeno Baron Quill", "PERSON").words == ("zeno", "baron", "quill")
    assert parse("Texas Sen. Quill", "PERSON").words == ("quill",)
