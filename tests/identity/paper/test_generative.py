import math
from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rr_indexer.identity.paper import generative
from rr_indexer.identity.parsing.appearance import parse
from rr_indexer.identity.parsing.name import Change
from tests.support.marking import resolved


def people(*texts):
    return [parse(text, "PERSON") for text in texts]


scores = st.floats(-9, 0)


@given(
    st.lists(st.dictionaries(st.integers(0, 3), scores, min_size=1), min_size=1, max_size=5),
    st.lists(scores, min_size=20, max_size=20),
)
def test_viterbi_finds_the_best_of_all_paths(emissions, table):
    def step(before, state):
        return table[4 + 4 * before + state]

    def total(path):
        emitted = sum(options[state] for options, state in zip(emissions, path, strict=True))
        return table[path[0]] + emitted + sum(step(*pair) for pair in pairwise(path))

    best = max(map(total, product(*emissions)))
    assert total(generative.viterbi(emissions, table.__getitem__, step)) == pytest.approx(best)


def test_the_first_mention_of_each_cluster_founds_an_entity():
    bush, short, gore = people("George Bush", "Bush", "Al Gore")
    structure = generative.initial_structure([[bush, gore, short, short], [gore]])
    assert structure == [
        [generative.Assignment((0, 2, 3), bush), generative.Assignment((1,), gore)],
        [generative.Assignment((0,), gore)],
    ]
    assert generative.priors(structure, by_mention=True) == {bush: 3 / 5, gore: 2 / 5}
    assert generative.priors(structure, by_mention=False) == {bush: 1 / 3, gore: 2 / 3}


def test_appearance_is_a_product_of_smoothed_counts():
    full, short, nick = people("Andrew Jones", "Jones", "Andy Jones")
    appearance = generative.Appearance([(full, full), (short, full), (short, full), (nick, full)])
    total = 4 + 3.01
    first = [appearance.of_change(full, 1, change) for change in Change]
    assert first == pytest.approx([2 / total, 3 / total, 2 / total, 0.01 / total])
    assert appearance(short, full) == pytest.approx(3 / total * (5 / total) ** 4)
    assert appearance(*people("Mary Jones", "Andrew Jones")) == 0


def test_transitions_count_documents():
    a, b, c = people("Al Gore", "George Bush", "Dan Quayle")
    transitions = generative.Transitions([[a, b, a], [a, c], [a, b], [b]])
    assert (transitions(a, b), transitions(c, a), transitions(b, c)) == (2 / 3, 1, 0)


@pytest.mark.parametrize("model", ["1", "2", "3"])
def test_the_e_step_maximises_the_likelihood(model):
    texts = [["George Bush", "Dan Quayle"], ["George W. Bush", "Al Gore"], ["George W. Bush"], ["Steve Bush"]]
    documents = [people(*names) for names in [*texts, ["Quayle", "Bush"]]]
    structure = generative.initial_structure(documents)
    parameters = generative.Parameters(model, documents, structure, generative.Transitions(documents))
    names = documents[-1]
    best = max(
        parameters.log_likelihood(
            names, [generative.Assignment((n,), entity) for n, entity in enumerate(entities)]
        )
        for entities in product(parameters.prior, repeat=2)
    )
    assert math.isclose(parameters.log_likelihood(names, parameters.assign(names)), best)


FAMOUS = ["[P George Bush] spoke. [P Bush] left."] * 6


def test_model_1_ignores_the_document_and_model_2_does_not():
    steve = "[P Steve Bush] spoke. [P Bush] left."
    assert resolved(*FAMOUS, steve, model="1").endswith("aa ba")
    assert resolved(*FAMOUS, steve, model="2").endswith("aa bb")


def test_model_3_follows_the_company_that_a_name_keeps():
    steve = ["[O Dodgers] signed [P Steve Bush]. [P Bush] pitched."] * 4
    others = [f"[L {letter * 5}]" for letter in "bcdfghjklmnp"] * 3
    stories = (*FAMOUS, *steve, "[O Dodgers] lost. [P Bush] pitched.", *others)
    assert resolved(*stories, model="2").split()[10] == "ba"
    assert resolved(*stories, model="3").split()[10] == "bd"


def test_the_baselines():
    stories = "[O Texaco Inc]", "[O Texaco Inc]", "[O Texaco Inc.]", "[O Texacco Inc]", "[O Exxon Inc]"
    assert resolved(*stories, model="same-string") == "a a b c d"
    assert resolved(*stories, model="soft-tfidf") == "a a a a b"
