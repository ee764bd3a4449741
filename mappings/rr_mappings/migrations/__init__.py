"""The steps between stored formats. A new one is a module here, and a line in STEPS."""

from rr_mappings.migrations import writings
from rr_mappings.migrations.step import Step

STEPS: dict[int, Step] = {
    # By the format that each one leads to.
    2: writings.STEP,
}

FORMAT_VERSION = max(STEPS, default=1)
