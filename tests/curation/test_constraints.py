from dataclasses import replace

import pytest

from rr_indexer.curation.constraints import Constraints
from rr_indexer.curation.correction_log import Correction, Party
from rr_mappings.documents import Annotated, Document, Mention

STORY = Annotated(Document("d", "Calder and Voss Ltd grew."))
SCRAP, WHOLE = (11, 19), (0, 19)


def marked(span, entity):
    return replace(STORY, mentions=(Mention(*span, "ORGANIZATION", entity),))


@pytest.mark.parametrize(
    ("action", "stored", "found", "expected"),
    [
        ("suppress", (SCRAP, None), (WHOLE, "other"), (WHOLE, "other")),
        ("suppress", (SCRAP, None), (SCRAP, "other"), (SCRAP, None)),
        ("suppress", (WHOLE, None), (SCRAP, "other"), (WHOLE, None)),
        ("rename", (SCRAP, "voss"), (WHOLE, "voss"), (WHOLE, "voss")),
        ("rename", (SCRAP, "voss"), (WHOLE, "other"), (SCRAP, "voss")),
    ],
)
def test_a_corrected_scrap_gives_way_only_to_a_whole_name_that_agrees(action, stored, found, expected):
    constraints = Constraints([Correction(action, Party("voss", "Voss Ltd", "ORGANIZATION"))])
    assert constraints.applied(marked(*found), marked(*stored)) == marked(*expected)
