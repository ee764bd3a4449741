"""Trains the tagger, on a GPU if there is one."""

import argparse
import gc
import json
from collections.abc import Iterator
from itertools import islice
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
from training.row_optimiser import RowOptimiser
from training.shipped import NAMES_DATA
from training.sources import labelled_by_people, model_labelled
from training.student import Size, Student
from training.substitution import gather_pools
from training.treebank import read_treebank, training_treebanks

SHARES = {
    "allsides": 19,
    "wikipedia-current-events": 13,
    "wikinews-business": 8.5,
    "wikinews-world": 9,
    "wikinews": 5,
    "voa": 5,
    "wikipedia-leads": 1,
    MADE_UP: 5,
    "treebank": 12,
    "fewnerd": 10,
    "crossner": 2,
    "masc": 3.5,
    "gum-train": 2,
    "wikigold": 1.2,
    "uner-ewt-dev": 0.6,
    "meantime": 0.4,
}
_RATE = 3e-3
_TOKENS_A_BATCH = 6000
_FIRST_MISC = LABELS - 4


class _Stream(IterableDataset):  # type: ignore[misc, type-arg, unused-ignore]
    def __init__(self, diet: Diet, seed: int) -> None:
        self._diet, self._seed = diet, seed

    def __iter__(self) -> Iterator[dict[str, Any]]:
        worker = get_worker_info()
        return batches(self._diet, _TOKENS_A_BATCH, 1000 * self._seed + (worker.id if worker else 0))


def read_diet(data: Path, work: Path) -> Diet:
    sources = labelled_by_people(data) | model_labelled(data)[0]
    pools = gather_pools(
        json.loads((work / "pools.json").read_bytes()), (e for s in sources.values() for e in s)
    )
    sources["treebank"] = [example for path in training_treebanks(data) for example in read_treebank(path)]
    vectors = np.load(work / "vectors.npz")
    return Diet(sources, SHARES, pools, word_rows(str(vectors["words"]).split("\n")), vectors["rare_hashes"])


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


def train(diet: Diet, size: Size, work: Path, steps: int, seed: int, workers: int) -> dict[str, Any]:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    torch.set_float32_matmul_precision("high")
    vectors = np.load(work / "vectors.npz")
    pretrained, rare = torch.from_numpy(vectors["vectors"]).float(), torch.from_numpy(vectors["rare_vectors"])
    student = Student(size, pretrained, rare).to(device)
    optimiser = torch.optim.AdamW(student.parameters(), weight_decay=0.03, betas=(0.9, 0.99), fused=True)
    table = RowOptimiser(student.table)
    gc.freeze()  # or each process that prepares batches copies the examples to look for garbage in them
    stream = DataLoader(_Stream(diet, seed), batch_size=None, num_workers=workers)
    for step, columns in enumerate(islice(stream, steps)):
        rate = optimiser.param_groups[0]["lr"] = _RATE * min((step + 1) / 200, 1 - step / steps)
        batch = {name: column.to(device, non_blocking=True) for name, column in columns.items()}
        rows = batch["table"] = table.rows(batch["used"]).requires_grad_()
        parts = losses(student, batch)
        parts.sum().backward()
        torch.nn.utils.clip_grad_norm_(student.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        table.step(batch["used"], rows.detach(), rows.grad, rate)
        if step % 500 == 0:
            print(f"step {step}, losses {parts.detach().cpu().numpy().round(3)}", flush=True)
    table.finish()
    weights: dict[str, Any] = student.eval().export(list(diet.known), diet.rare_hashes)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--steps", type=int, default=13_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=1, help="processes that prepare batches")
    parser.add_argument("--output", type=Path, default=NAMES_DATA / "tagger.npz")
    arguments = parser.parse_args()
    diet = read_diet(arguments.data, arguments.work)
    weights = train(diet, Size(), arguments.work, arguments.steps, arguments.seed, arguments.workers)
    np.savez_compressed(arguments.output, **weights)


if __name__ == "__main__":
    main()
