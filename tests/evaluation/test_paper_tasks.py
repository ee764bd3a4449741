from rr_indexer.evaluation.identity import Judged, Score
from rr_indexer.evaluation.paper_tasks import name_expansion, similar_writings

ROWS = [
    Judged("ada", 1, "Ada King", "PERSON"),
    Judged("ada", 1, "Ada King", "PERSON"),
    Judged("ada", 2, "King", "PERSON"),
    Judged("ben", 2, "Ben King", "PERSON"),
    Judged("cy", 3, "Cy Young", "PERSON"),
]


def test_similar_writings_worked_by_hand():
    # Ben King is rightly apart from Ada King twice, and wrongly with King. King is wrongly apart twice.
    assert similar_writings(ROWS) == Score(50.0, 66.7, 57.1)


def test_name_expansion_worked_by_hand():
    # The precisions are 1, 1, 1/2, 1/2 and 1, and the recalls 1/2, 1/2, 1/2, 1 and 1.
    assert name_expansion(ROWS) == Score(80.0, 70.0, 74.7)
