"""Each loss is a sum over the rows of what a search around the row finds."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roughlogic.approximation.nearness import TOUCHING, boxes
from roughlogic.approximation.space.metric import TOLERANCE
from roughlogic.approximation.space.search import Floats, Goal, Integers, NearbySearch, Space
from roughlogic.logic.losses import Amount, Loss
from roughlogic.notions.definitions import classical
from roughlogic.notions.notion import Notion
from roughlogic.notions.view import View
from roughlogic.runtime.bitsets import members
from roughlogic.runtime.deadline import Deadline

_MOST_REMEMBERED = 256  # losses of sets
_MOST_CLASSES = 10  # under similarity; each has a tree to search
_MANNERS: dict[str, tuple[Goal, bool]] = {  # the goal, and whether it is sought by class
    classical.PositiveRegion.name: ("any", False),
    classical.GeneralizedDecision.name: ("any", True),
    classical.Discernibility.name: ("count", False),
    classical.Indiscernibility.name: ("count", True),  # with all rows as one class
}


def measured_loss(notion: Notion, full: View) -> Loss | None:
    """Return the notion's loss under a radius or fuzzy similarity; None under other relations."""
    relation, metric = full.relation, full.relation.metric
    if metric is None or not (relation.fuzzy or notion.name in _MANNERS):
        return None
    rows = np.arange(len(relation)) if full.row is None else np.array([full.row])
    if relation.fuzzy:
        return MeasuredLoss(metric.space, metric.labels, rows, np.ones(len(rows)), "nearest")
    goal, by_class = _MANNERS[notion.name]
    labels = metric.labels * (notion.name != classical.Indiscernibility.name)
    return MeasuredLoss(metric.space, labels, rows, metric.limits(rows), goal, by_class)


def similarity_loss(notion: Notion, full: View) -> Loss | None:
    """Return a loss that scores all additions in one pass, where that beats bitsets of rows."""
    relation, (goal, by_class) = full.relation, _MANNERS.get(notion.name, (None, False))
    if goal != "any" or not relation.similar or relation.one_way:
        return None
    present, labels = np.unique(relation.classes, return_inverse=True)
    if len(present) > _MOST_CLASSES:
        return None
    space, rows = boxes(relation, relation.everything, False, full.deadline), np.arange(len(labels))
    return MeasuredLoss(space, labels, rows, np.full(len(rows), TOUCHING), goal, by_class)


class MeasuredLoss(Loss):
    """It looks around `rows` for those of other labels, or `by_class` for each label in turn."""

    tolerance = TOLERANCE

    def __init__(
        self,
        space: Space,
        labels: Integers,
        rows: Integers,
        limits: Floats,
        goal: Goal,
        by_class: bool = False,
    ) -> None:
        super().__init__(len(space.weights))
        self._space, self._labels, self._rows, self._limits = space, labels, rows, limits
        self._goal, self._sought = goal, range(labels.max() + 1) if by_class else [None]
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
