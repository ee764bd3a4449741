"""Trains the tagger, on a GPU if there is one."""

import argparse
import gc
import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from rr_indexer.names.features import word_rows
from rr_indexer.names.guesses import LABELS
from training.batches import LABELLED_BUT_FOR_MISC, MADE_UP, NO_TAG, UNLABELLED, Diet, batches
from training.shipped import NAMES_DATA
from training.sources import labelled_by_people, model_labelled
from training.student import Size, Student
from training.substitution import gather_pools
from training.treebank import read_treebank, training_treebanks

SHARES = {
    "wikinews": 27,
    "allsides": 11,
    MADE_UP: 4,
    "treebank": 21,
    "fewnerd": 18,
    "crossner": 4,
    "masc": 5,
    "gum-train": 3,
    "wikigold": 2.5,
    "uner-ewt-dev": 1,
    "meantime": 0.5,
}
_RATE = 3e-3
_TOKENS_A_BATCH = {"cpu": 6000, "cuda": 16_000}
_FIRST_MISC = LABELS - 4


class _Stream(IterableDataset):  # type: ignore[misc, type-arg, unused-ignore]
    def __init__(self, diet: Diet, tokens: int) -> None:
        self._diet, self._tokens = diet, tokens

    def __iter__(self) -> Iterator[dict[str, Any]]:
        worker = get_worker_info()
        return batches(self._diet, self._tokens, worker.id if worker else 0)


def read_diet(data: Path, work: Path) -> Diet:
    sources = labelled_by_people(data) | {
        name: model_labelled(work, name)[0] for name in ("wikinews", "allsides")
    }
    pools = gather_pools(
        json.loads((work / "pools.json").read_bytes()), (e for s in sources.values() for e in s)
    )
    sources["treebank"] = [example for path in training_treebanks(data) for example in read_treebank(path)]
    return Diet(sources, SHARES, pools, word_rows(str(np.load(work / "vectors.npz")["words"]).split("\n")))


def losses(student: Student, batch: dict[str, Tensor]) -> Tensor:
    """For the tags, the gate and the names."""
    heads, candidates, scores = student(batch)
    labelled = batch["labelled"] != UNLABELLED
    tags = functional.cross_entropy(heads[:, :-1], batch["tags"], ignore_index=NO_TAG)
    gate = functional.binary_cross_entropy_with_logits(
        heads[:, -1], 1 - batch["labels"][:, 0], labelled.float()
    )
    logs = scores.log_softmax(1)
    outside_or_misc = torch.cat([logs[:, :1], logs[:, _FIRST_MISC:]], 1).logsumexp(1)
    outside = torch.where(batch["labelled"][candidates] == LABELLED_BUT_FOR_MISC, outside_or_misc, logs[:, 0])
    fit = torch.cat([outside[:, None], logs[:, 1:]], 1) * batch["labels"][candidates]
    return torch.stack([0.5 * tags, gate, -(fit.sum(1) * labelled[candidates]).sum() * 6 / len(heads)])


def train(diet: Diet, size: Size, work: Path, seconds: float, workers: int) -> dict[str, Any]:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    torch.set_float32_matmul_precision("high")
    vectors = np.load(work / "vectors.npz")
    student = Student(size, torch.from_numpy(vectors["vectors"]).float()).to(device)
    others = [parameter for parameter in student.parameters() if parameter is not student.table]
    groups = [{"params": [student.table], "weight_decay": 0.3, "eps": 1e-6}, {"params": others}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.03, betas=(0.9, 0.99), fused=True)
    gc.freeze()  # or each process that prepares batches copies the examples to look for garbage in them
    began = time.monotonic()
    for step, batch in enumerate(
        DataLoader(_Stream(diet, _TOKENS_A_BATCH[device]), batch_size=None, num_workers=workers)
    ):
        left = 1 - (time.monotonic() - began) / seconds
        if left <= 0:
            break
        for group in optimiser.param_groups:
            group["lr"] = _RATE * min((step + 1) / 100, left)
        parts = losses(
            student, {name: column.to(device, non_blocking=True) for name, column in batch.items()}
        )
        parts.sum().backward()
        torch.nn.utils.clip_grad_norm_(others, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        if step % 500 == 0:
            print(f"step {step}, {left:.0%} left, losses {parts.detach().cpu().numpy().round(3)}", flush=True)
    weights: dict[str, Any] = student.eval().export(str(vectors["words"]))
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--minutes", type=float, default=17)
    parser.add_argument("--workers", type=int, default=0, help="processes that prepare batches")
    parser.add_argument("--output", type=Path, default=NAMES_DATA / "tagger.npz")
    arguments = parser.parse_args()
    diet = read_diet(arguments.data, arguments.work)
    weights = train(diet, Size(), arguments.work, 60 * arguments.minutes, arguments.workers)
    np.savez_compressed(arguments.output, **weights)


if __name__ == "__main__":
    main()
