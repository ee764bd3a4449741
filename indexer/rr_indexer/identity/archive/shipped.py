"""The weights that `training.train_identity` learns from openly licensed news."""

import json
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def shipped_weights() -> dict[str, Any]:
    weights: dict[str, Any] = json.loads(
        (files("rr_indexer.identity") / "data" / "weights.json").read_bytes()
    )
    return weights
