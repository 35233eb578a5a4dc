"""Graded properties: a loss says how far a set is from keeping what all variables do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roughlogic.logic.query import Query
from roughlogic.logic.streams import Listing
from roughlogic.runtime.deadline import Deadline

Amount = int | float

_ROUNDING = 1e-13  # the share of a sum in floating point that its rounding may come to


class Loss(ABC):
    """A number for each set of variables that never rises as variables are added.

    A set *keeps* the share (L(∅) − L(set)) / (L(∅) − L(all)), or 1 if the divisor is 0.
    """

    tolerance = 0.0  # the share by which a loss in floating point may miss a threshold
    submodular = False  # whether a variable gains no more in a set than in any of its subsets
    sets_a_batch = 1.0  # how many losses take as long as one batch of `search`

    def __init__(self, width: int) -> None:
        self.width = width
        self._ends: tuple[Amount, Amount] | None = None

    @abstractmethod
    def of(self, chosen: int, deadline: Deadline) -> Amount:
        """Return the loss of a set. An `int` is compared exactly."""

    def extended(self, chosen: int, variables: Sequence[int], deadline: Deadline) -> NDArray[Any]:
        """Return the loss of `chosen` with each of `variables` in turn."""
        return np.array([self.of(chosen | 1 << variable, deadline) for variable in variables])

    def search(self, allowed: Amount, query: Query) -> Listing | None:
        """List the minimal sets that `query` admits with a loss of at most `allowed`.

        None if this loss has no search of its own. On one thread, a batch, which may be empty,
        comes after each fixed amount of work, so that other work can take turns with it.
        """
        return None

    def ends(self, deadline: Deadline) -> tuple[Amount, Amount]:
        """Return the loss of no variables, and that of all."""
        if self._ends is None:
            self._ends = self.of(0, deadline), self.of((1 << self.width) - 1, deadline)
        return self._ends

    def slack(self, deadline: Deadline) -> Amount:
        """Return how far apart two losses may be and still count as equal: 0 for an `int`."""
        worst, best = self.ends(deadline)
        if isinstance(worst, int):
            return 0
        return max(self.tolerance * (worst - best), _ROUNDING * max(1, worst))

    def kept(self, amount: Amount, deadline: Deadline) -> float:
        """Return the share that a set with this loss keeps."""
        worst, best = self.ends(deadline)
        if amount <= best + self.slack(deadline):
            return 1.0
        return max(0.0, (worst - amount) / (worst - best)) if worst > best else 1.0

    def allowed(self, epsilon: Fraction, deadline: Deadline) -> Amount:
        """Return the highest loss that keeps at least 1 − `epsilon`."""
        worst, best = self.ends(deadline)
        if isinstance(worst, int):
            return best + int(epsilon * (worst - best))
        return best + float(epsilon) * (worst - best) + self.slack(deadline)
