"""Updates only the rows of a large table that a batch used, since the rest would take most of a step."""

import torch
from torch import Tensor

_MEMORY = 0.99
_DECAY = 0.15


class RowOptimiser:
    """RMSProp with weight decay. A row catches up on the steps that it missed when it is next used."""

    def __init__(self, table: Tensor) -> None:
        self._table, self._squares = table, torch.zeros_like(table)
        self._last_steps = table.new_zeros(len(table), 1)
        self._last_decays = table.new_zeros(len(table), 1)
        self._steps, self._decayed = 0, 0.0

    def rows(self, used: Tensor) -> Tensor:
        return self._table[used] * (self._last_decays[used] - self._decayed).exp()

    def step(self, used: Tensor, rows: Tensor, gradient: Tensor, rate: float) -> None:
        self._steps += 1
        squares = self._squares[used] * _MEMORY ** (self._steps - self._last_steps[used])
        self._squares[used] = squares.addcmul_(gradient, gradient, value=1 - _MEMORY)
        self._table[used] = rows.addcdiv(gradient, squares.sqrt_().add_(1e-6), value=-rate)
        self._last_steps[used], self._last_decays[used] = self._steps, self._decayed
        self._decayed += rate * _DECAY

    def finish(self) -> None:
        self._table *= (self._last_decays - self._decayed).exp()
