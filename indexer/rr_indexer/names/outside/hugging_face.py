"""A Hugging Face token-classification model as a tagger."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
import transformers

from rr_indexer.names.guesses import KINDS
from rr_indexer.names.outside.labels import mapped
from rr_indexer.names.outside.marks import Mark
from rr_mappings.errors import UsageError

_MOST_PIECES = 160
"""Even a model that takes 512 learned from sentences, and loses names far into its input."""
_PIECES_A_BATCH = {"cpu": 512, "cuda": 16_384, "mps": 4096}
_PADDING = 1.15
"""On a processor, padding costs as much as text, so a batch's windows are of nearly one length."""
_LEAST_ODDS = 0.01


def _device() -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


class HuggingFaceTagger:
    def __init__(self, name: str, labels: Mapping[str, str]) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        # Never the model's own code: a name in a settings file must not be able to run a program.
        model, report = transformers.AutoModelForTokenClassification.from_pretrained(
            name, trust_remote_code=False, output_loading_info=True
        )
        if report["missing_keys"]:
            raise UsageError(
                f"The model {name} does not tag names: set names.model to a token-classification model."
            )
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        self._tokenizer.padding_side = "right"
        if len(self._tokenizer) <= len(self._tokenizer.all_special_ids):
            raise UsageError(f"The model {name} has no tokenizer: save its tokenizer beside its weights.")
        names = [model.config.id2label[number] for number in range(model.config.num_labels)]
        self.labels = mapped(name, names, labels)
        meanings = self.labels.meanings
        self._kinds = np.array(
            [[meanings[n].kind == kind for kind in range(len(KINDS))] for n in names], float
        )
        self._opens = np.array([meanings[n].opens for n in names], float) * self._kinds.sum(1)
        self.model = model.to(_device()).eval()
        positions = getattr(model.config, "max_position_embeddings", _MOST_PIECES)
        self._window = min(_MOST_PIECES, self._tokenizer.model_max_length, positions - 2)
        self._overlap = self._window // 8 * 2

    def read(self, passages: Sequence[str]) -> list[list[Mark]]:
        """A passage that is too long for the model goes through in windows that overlap."""
        windows = self._tokenizer(
            [passage.encode("utf-8", "replace").decode() for passage in passages],
            truncation=True,
            max_length=self._window,
            stride=self._overlap,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
            split_special_tokens=True,
        )
        owners = windows["overflow_to_sample_mapping"]
        marks: list[list[Mark]] = [[] for _ in passages]
        for number, odds in sorted(self._probabilities(windows["input_ids"]), key=lambda each: each[0]):
            pieces = [k for k, part in enumerate(windows.sequence_ids(number)) if part is not None]
            half, owner = self._overlap // 2, owners[number]
            first = half if number and owners[number - 1] == owner else 0
            end = len(pieces) - half if owners[number + 1 : number + 2] == [owner] else len(pieces)
            kinds, opening = odds @ self._kinds, odds @ self._opens
            named, offsets = kinds.sum(1), windows["offset_mapping"][number]
            marks[owner] += [
                Mark(*offsets[k], bool(2 * opening[k] > named[k]), tuple(kinds[k].tolist()))  # type: ignore[call-arg]
                for k in pieces[first:end]
                if named[k] > _LEAST_ODDS
            ]
        return marks

    def _probabilities(self, windows: list[list[int]]) -> Iterator[tuple[int, Any]]:
        device = self.model.device
        waiting = sorted(range(len(windows)), key=lambda number: len(windows[number]))
        while waiting:
            batch = [waiting.pop()]
            longest = len(windows[batch[0]])
            shortest = longest / _PADDING if device.type == "cpu" else 0
            room = _PIECES_A_BATCH[device.type] // max(longest, 1)
            while waiting and len(batch) < room and len(windows[waiting[-1]]) >= shortest:
                batch.append(waiting.pop())
            inputs = self._tokenizer.pad({"input_ids": [windows[n] for n in batch]}, return_tensors="pt")
            with torch.inference_mode():
                logits = self.model(**inputs.to(device)).logits
            yield from zip(batch, logits.float().softmax(-1).cpu().numpy(), strict=True)
