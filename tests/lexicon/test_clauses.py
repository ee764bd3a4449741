import numpy as np

from rr_indexer.lexicon.clauses import PREPOSITIONAL, SUBJECT, number_clauses, parse, word_features
from rr_indexer.lexicon.units import TAG_CODES
from tests.lexicon.archives import tag

REPORT = "The price of wheat fell/VBD on Monday/NNP because/IN farmers/NNS sold/VBD grain in the city ."


def parsed(marked):
    text = tag(marked)[1]
    opens = np.isin(np.arange(len(text.words)), text.sentences)
    syntax = parse(word_features(text.lemmas), np.array([TAG_CODES[each] for each in text.tags]), opens)
    return np.array(text.words), syntax, number_clauses(syntax, opens)


def clauses(marked):
    words, _, numbers = parsed(marked)
    return [" ".join(words[numbers == number]) for number in np.unique(numbers)]


def test_a_subordinate_clause_is_its_own():
    assert clauses(REPORT) == [
        "The price of wheat fell on Monday",
        "because farmers sold grain in the city .",
    ]


def test_a_clause_resumes_after_a_relative_clause():
    marked = "The farmer who/WP owns/VBZ the mill sold/VBD the grain ."
    assert clauses(marked) == ["The farmer sold the grain .", "who owns the mill"]


def test_joined_nouns_are_one_clause():
    assert len(clauses("The farmer sold/VBD wheat and barley .")) == 1


def test_subjects_and_prepositional_phrases():
    words, syntax, _ = parsed(REPORT)
    assert " ".join(words[syntax & SUBJECT > 0]) == "The price of wheat farmers"
    assert " ".join(words[syntax & PREPOSITIONAL > 0]) == "of wheat on Monday in the city"


def test_a_long_text_is_parsed_alike_throughout():
    repeats = parsed(" ".join([REPORT] * 400))[1].reshape(400, -1)[2:-2]
    assert (repeats == repeats[0]).all()
