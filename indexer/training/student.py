"""The tagger in PyTorch. `rr_indexer.names.network` runs its exported weights."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rr_indexer.names.features import FIRST_WORD_ROW
from rr_indexer.names.guesses import LABELS
from rr_indexer.names.network import FARTHEST, GATE, REACH
from rr_indexer.names.page import CONTEXTS
from rr_indexer.names.rare_words import EXPANSION_UNIT, hashes, rare_rows
from rr_indexer.text.tagset import TAGS

_STEPS_A_DEVIATION = 5
"""How finely the table is rounded. Coarser would compress better."""
_LARGEST_CODE = 4
_HAS_16_BITS = torch.cpu._is_avx512_bf16_supported()


@dataclass(frozen=True, slots=True)
class Size:
    vector: int = 128
    narrow: int = 64
    layers: int = 3
    wide: int = 160
    code: int = 32
    dropout: float = 0.1


def _threes(states: Tensor, pages: Tensor | None = None) -> Tensor:
    before, after = states.roll(1, 0), states.roll(-1, 0)
    if pages is not None:
        before, after = before * (pages.roll(1) == pages)[:, None], after * (pages.roll(-1) == pages)[:, None]
    return torch.cat([before, states, after], 1)


def _means(states: Tensor, groups: Tensor, size: int) -> Tensor:
    sums = states.new_zeros(size, states.shape[1]).index_add(0, groups, states)
    counts = states.new_zeros(size).index_add(0, groups, states.new_ones(len(groups)))
    return (sums / counts.clamp(min=1)[:, None]).index_select(0, groups)


class _Linear(nn.Linear):  # type: ignore[misc, unused-ignore]
    """In 16 bits where a processor has them. It compiles a product for each shape, so the shapes are few."""

    def forward(self, inputs: Tensor) -> Tensor:
        if not (self.training and inputs.is_cpu and _HAS_16_BITS):
            return super().forward(inputs)
        padded = functional.pad(inputs.bfloat16(), (0, 0, 0, -len(inputs) % 128))
        outputs = (padded @ self.weight.bfloat16().T)[: len(inputs)].float()
        return outputs if self.bias is None else outputs + self.bias


class Student(nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self, size: Size, pretrained: Tensor, rare: Tensor) -> None:
        super().__init__()
        self.size = size
        self._masks: dict[float, Tensor] = {}
        self.register_buffer("pretrained", pretrained / pretrained.std())
        self.project = nn.Sequential(_Linear(pretrained.shape[1], 256), nn.GELU(), _Linear(256, size.vector))
        self.register_buffer("rare", rare)
        self.encode = nn.Sequential(_Linear(rare.shape[1], 128), nn.GELU(), _Linear(128, size.code))
        self.expansion = nn.Parameter(torch.randn(size.code, size.vector) * 0.1)
        self.register_buffer("table", torch.zeros(FIRST_WORD_ROW + len(pretrained), size.vector))
        self.context = nn.Parameter(torch.randn(CONTEXTS, size.narrow) * 0.02)
        self.narrow = nn.ModuleList(_Linear(3 * size.narrow, size.narrow) for _ in range(size.layers))
        self.heads = _Linear(size.narrow, len(TAGS) + 1)
        nn.init.constant_(self.heads.bias[-1:], 2 * GATE)  # or the first steps read every token twice
        self.enter = _Linear(size.vector + (2 * REACH + 1) * size.narrow, size.wide, bias=False)
        self.distance = nn.Parameter(torch.zeros(FARTHEST**2, size.wide))
        self.before, self.after = _Linear(3 * size.wide, size.wide), _Linear(3 * size.wide, size.wide)
        self.pool = _Linear(2 * size.wide, size.wide, bias=False)
        self.page = _Linear(size.wide, size.wide)
        self.labels = _Linear(size.wide, LABELS)

    def _drop(self, states: Tensor, share: float = 1.0) -> Tensor:
        """Dropout from a stock of random numbers, since drawing fresh ones is slow on a CPU."""
        if not self.training:
            return states
        chance = self.size.dropout * share
        if chance not in self._masks or len(self._masks[chance]) < 2 * states.numel():
            drawn = torch.rand(3 * states.numel(), device=states.device)
            self._masks[chance] = (drawn > chance) / (1 - chance)
        start = int(torch.randint(len(self._masks[chance]) - states.numel(), ()))
        return states * self._masks[chance][start : start + states.numel()].view_as(states)

    def _codes(self, rare: Tensor) -> Tensor:
        """Whole multiples of one part in _LARGEST_CODE. The gradient passes over the rounding."""
        codes = self.encode(self._drop(self.rare[rare] / 6)).float().tanh() * (rare > 0)[:, None]
        return codes + ((codes * _LARGEST_CODE).round() / _LARGEST_CODE - codes).detach()

    def _word_vectors(self, batch: dict[str, Tensor]) -> Tensor:
        """A word's own row is often hidden, so that words unseen in training do well without one."""
        rows = batch["rows"]
        words = rows[:, 0]
        known = words >= FIRST_WORD_ROW
        projected = self.project(self._drop(self.pretrained[(words - FIRST_WORD_ROW).clamp(min=0)]))
        kept = torch.rand(rows.shape, device=rows.device) > (0.15 if self.training else -1)
        kept[:, 1:3] = True
        kept[:, 0] = ~known | (kept[:, 0] & kept[:, 0].roll(1))
        own = functional.embedding_bag(
            batch["places"], batch["table"], mode="sum", per_sample_weights=kept.float()
        )
        return own + projected * known[:, None] + self._codes(batch["rare"]) @ self.expansion

    def forward(self, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        """Each token's heads, the candidates, and their labels. Blanks separate the pages.

        The batch's "table" has the rows that it uses, and "places" says where each of "rows" is in that.
        """
        present = (batch["pages"] >= 0)[:, None]
        vectors = self._word_vectors(batch).index_select(0, batch["numbers"])
        states = self._drop(vectors[:, : self.size.narrow], 0.3) + self.context.index_select(
            0, batch["contexts"]
        )
        states = states * present
        for layer in self.narrow:
            states = states + self._drop(layer(_threes(states)).relu(), 0.3) * present
        heads = self.heads(states)
        chosen = (heads[:, -1] > GATE) | (batch["labels"][:, 0] < 0.5)
        candidates = (chosen & present[:, 0]).nonzero()[:, 0]

        pages = batch["pages"][candidates]
        offsets = torch.arange(-REACH, REACH + 1, device=candidates.device)
        around = states.index_select(0, (candidates[:, None] + offsets).flatten()).view(len(candidates), -1)
        before = ((candidates - candidates.roll(1)).abs() - 1).clamp(0, FARTHEST - 1)
        wide = self.enter(self._drop(torch.cat([vectors.index_select(0, candidates), around], 1)))
        wide = (wide + self.distance.index_select(0, before * FARTHEST + before.roll(-1))).relu()
        wide = wide + self.before(self._drop(_threes(wide, pages))).relu()
        alike = _means(wide, batch["families"][candidates], len(states))
        whole = _means(wide, pages, len(states) // FARTHEST)
        wide = (
            wide + (self.pool(self._drop(torch.cat([wide, alike], 1))) + self.page(self._drop(whole))).relu()
        )
        wide = wide + self.after(self._drop(_threes(wide, pages))).relu()
        return heads, candidates, self.labels(self._drop(wide))

    @torch.no_grad()  # type: ignore[untyped-decorator, unused-ignore]
    def export(self, words: list[str], rare_hashes: Any) -> dict[str, Any]:
        """The table is rounded to whole numbers, and the other weights are scaled to its unit."""
        table = self.table.clone()
        codes = self._codes(torch.arange(len(self.rare), device=table.device))
        frequent = codes[torch.from_numpy(rare_rows(words, rare_hashes))]
        table[FIRST_WORD_ROW:] += self.project(self.pretrained) + frequent @ self.expansion
        rare = ~np.isin(rare_hashes, hashes(words))
        unit = float(table[FIRST_WORD_ROW:].std()) / _STEPS_A_DEVIATION
        weights = {"context": self.context / unit, "distance": self.distance}
        for name, layer in self.named_modules():
            if isinstance(layer, nn.Linear) and not name.startswith(("project", "encode")):
                weights[name] = layer.weight.T * (unit if name in ("heads", "enter") else 1)
                if layer.bias is not None:
                    weights[f"{name}.bias"] = layer.bias / (unit if name.startswith("narrow") else 1)
        expansion = self.expansion * EXPANSION_UNIT / _LARGEST_CODE / unit
        return {name: np.ascontiguousarray(w.half().cpu().numpy()) for name, w in weights.items()} | {
            "table": (table / unit).round().clip(-127, 127).to(torch.int8).cpu().numpy(),
            "words": np.frombuffer("\n".join(words).encode(), np.uint8),
            "rare hashes": rare_hashes[rare],
            "rare codes": (codes * _LARGEST_CODE).round().to(torch.int8).cpu().numpy()[rare],
            "expansion": expansion.round().to(torch.int16).cpu().numpy(),
        }
