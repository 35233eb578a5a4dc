"""Each loss is a sum over the rows of what a search around the row finds."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roughlogic.approximation.space.metric import TOLERANCE, Metric
from roughlogic.approximation.space.search import Goal, NearbySearch
from roughlogic.logic.losses import Amount, Loss
from roughlogic.notions.definitions import classical
from roughlogic.notions.notion import Notion
from roughlogic.notions.view import View
from roughlogic.runtime.bitsets import members
from roughlogic.runtime.deadline import Deadline

_MOST_REMEMBERED = 256  # losses of sets


def measured_loss(notion: Notion, full: View) -> Loss | None:
    """Return the notion's loss under a radius or fuzzy similarity; None under other relations."""
    metric = full.relation.metric
    if metric is None:
        return None
    if full.relation.fuzzy is not None:
        return MeasuredLoss(metric, full.row, "nearest")
    match notion.name:
        case classical.PositiveRegion.name:
            return MeasuredLoss(metric, full.row, "any")
        case classical.GeneralizedDecision.name:
            return MeasuredLoss(metric, full.row, "any", by_class=True)
        case classical.Discernibility.name:
            return MeasuredLoss(metric, full.row, "count")
        case classical.Indiscernibility.name:
            return MeasuredLoss(metric, full.row, "count", as_one_class=True)
    return None


class MeasuredLoss(Loss):
    """It looks for rows of other classes, for those of each class in turn, or for any at all."""

    tolerance = TOLERANCE

    def __init__(
        self,
        metric: Metric,
        row: int | None,
        goal: Goal,
        by_class: bool = False,
        as_one_class: bool = False,
    ) -> None:
        super().__init__(len(metric.space.weights))
        self._space, self._goal = metric.space, goal
        self._labels = np.zeros_like(metric.labels) if as_one_class else metric.labels
        self._sought = range(self._labels.max() + 1) if by_class or as_one_class else [None]
        self._rows = np.arange(len(metric.labels)) if row is None else np.array([row])
        self._limits = np.ones(len(self._rows)) if goal == "nearest" else metric.limits(self._rows)
        self._known: dict[int, Amount] = {}

    def of(self, chosen: int, deadline: Deadline) -> Amount:
        if (amount := self._known.get(chosen)) is None:
            if len(self._known) >= _MOST_REMEMBERED:
                self._known = {}
            amount = self._known[chosen] = self._totals(chosen, (), deadline).item()
        return amount

    def extended(self, chosen: int, variables: Sequence[int], deadline: Deadline) -> NDArray[Any]:
        return self._totals(chosen, variables, deadline) if len(variables) else np.empty(0)

    def _totals(self, chosen: int, extras: Sequence[int], deadline: Deadline) -> NDArray[Any]:
        columns, totals = list(members(chosen)), np.zeros(len(extras) or 1)
        search = NearbySearch(self._space, columns, self._labels, self._rows, self._limits, extras)
        for label in self._sought:
            asked = None
            if self._goal == "any" and label is not None:  # a row is its own neighbour
                asked = self._labels[self._rows] != label
                totals += np.count_nonzero(~asked)
            for _, found in search.parts(self._goal, deadline, label, asked):
                if search.is_crowded:
                    return super().extended(chosen, extras, deadline)
                totals += (1 - np.sqrt(found) if self._goal == "nearest" else found).sum(axis=0)
        return totals if self._goal == "nearest" else totals.astype(np.int64)
