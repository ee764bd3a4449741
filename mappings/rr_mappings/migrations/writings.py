"""Format 2: documents keep a reading of their names, and a new table sums those by writing.

Making the readings means finding names again, so it is left to the next ingest or refit.
"""

from rr_mappings.migrations.step import Step
from rr_mappings.store import Table

STEP = Step(
    adds=(Table.WRITINGS,),
    rewrites={Table.DOCUMENTS: lambda row: row},
    records=lambda _: {"resolving": {"everything": True}},
)
