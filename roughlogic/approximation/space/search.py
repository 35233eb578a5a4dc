"""The rows near each row, without holding all pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from roughlogic.runtime import progress
from roughlogic.runtime.deadline import Deadline

if TYPE_CHECKING:
    from roughlogic.approximation.space.tree_kernel import Extras, Memory, Trees

Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# Of the rows nearer than a limit: how many there are, whether there is one, or the least distance.
Goal = Literal["count", "any", "nearest"]

NUMPY_CELLS = 10_000_000  # what numpy compares in the time that the kernels take to load
_CELLS_A_CALL = 2000
_CELLS_COMPARED, _CELLS_HELD = 20_000_000, 1_000_000  # between two looks at the deadline
# In cells of a leaf: what an extra costs for each near pair, or else for each row in its own tree.
_CELLS_A_PAIR, _CELLS_A_TREE = 8, 1500
_LEAF = 48
_MOST_COLUMNS_CUT = 64  # a tree has too few levels to use more
_MANY_ROWS = 1000


@dataclass(eq=False)
class Space:
    """Each cell is an interval, by column and then by row. A missing one spans its column.

    The *gap* between two cells is the room between their intervals, times the column's weight, and
    at most 1. The *distance* between two rows is the sum of the squared gaps, or their maximum.
    """

    lows: Floats
    highs: Floats
    weights: Floats
    by_max: bool = False
    as_centres: tuple[Floats, Floats] | None = None  # if a row has other intervals as a centre
    grains: Floats | None = None  # for each column, the usual gap between a value and the next
    spent: int = 0  # cells that numpy has compared

    @property
    def centres(self) -> tuple[Floats, Floats]:
        return self.as_centres or (self.lows, self.highs)

    def distances(self, columns: Sequence[int], xs: Integers, ys: Integers) -> Floats:
        """Return the distances from the centres `xs` to `ys`, which are broadcast together."""
        total = np.zeros(np.broadcast_shapes(xs.shape, ys.shape))
        for at in columns:
            total = self.joined(total, at, xs, ys)
        return total

    def copy(
        self, columns: list[int], rows: Integers | slice, target: Floats, deadline: Deadline
    ) -> None:
        """Write the lows of some cells to `target[0]`, and their highs to `target[1]`."""
        stride = 16 + _CELLS_HELD // self.lows.shape[1]
        for start in range(0, len(columns), stride):
            deadline.check()
            some = columns[start : start + stride]
            for side, ends in zip(target, (self.lows, self.highs), strict=True):
                side[start : start + len(some)] = ends[some][:, rows]

    def joined(self, distances: Floats, at: int, xs: Integers, ys: Integers) -> Floats:
        lows, highs = self.centres
        room = np.maximum(lows[at, xs] - self.highs[at, ys], self.lows[at, ys] - highs[at, xs])
        gaps = np.clip(room * self.weights[at], 0, 1) ** 2
        joined: Floats = np.maximum(distances, gaps) if self.by_max else distances + gaps
        return joined


class NearbySearch:
    """Looks around `rows` on some `columns`, and on each of `extras` in turn beside those.

    `labels` number all rows from 0, with no gaps. `limits` has a distance for each of `rows`,
    which are distinct.
    """

    def __init__(
        self,
        space: Space,
        columns: Sequence[int],
        labels: Integers,
        rows: Integers,
        limits: Floats,
        extras: Sequence[int] = (),
    ) -> None:
        self._space, self._columns, self._extras = space, list(columns), list(extras)
        self._labels, self._rows, self._limits = labels, rows, limits
        self._sizes = np.bincount(labels)
        width = len(self._columns) + len(self._extras)
        cells_a_row = len(labels) * (width + 1)
        space.spent += len(rows) * cells_a_row + _CELLS_A_CALL * width
        self._is_small = space.spent <= NUMPY_CELLS
        self._stride = 1 + _CELLS_HELD // (cells_a_row if self._is_small else 16 + len(extras))
        self._grown: tuple[Trees, Extras, Memory] | None = None
        self._saved = _CELLS_A_TREE * len(rows) // 16  # by one pass; a head start, as rows differ

    @property
    def is_crowded(self) -> bool:
        """Whether so many rows proved near that a search for each extra would be quicker."""
        return self._saved < 0

    def all(
        self, goal: Goal, deadline: Deadline, label: int | None = None, asked: Flags | None = None
    ) -> Floats:
        """Return an answer for each row, where there are no extras; 0 for those not `asked`."""
        answers = np.zeros(len(self._rows))
        for places, found in self.parts(goal, deadline, label, asked):
            answers[places] = found[:, 0]
        return answers

    def parts(
        self, goal: Goal, deadline: Deadline, label: int | None = None, asked: Flags | None = None
    ) -> Iterator[tuple[Integers, Floats]]:
        """Yield some places in `rows` at a time, and their answers: for each extra, or just one.

        They are about the rows with `label` or, without it, with any label but the centre's. If
        none is near, the least distance is the limit.
        """
        answer = self._by_numpy if self._is_small else self._by_trees
        if not self._is_small and (self._columns or self._extras) and len(self._rows):
            self._grown = self._grown or self._grow(deadline)
        turns = self._turns if asked is None else self._turns[asked[self._turns]]
        start = 0
        while start < len(turns):
            deadline.check()
            if start:
                progress.report("comparing rows", share=start / len(turns))
            places = turns[start : start + self._stride]
            rows, limits = self._rows[places], self._limits[places]
            if self._columns or self._extras:
                found = answer(goal, rows, limits, label)
            else:
                found = self._all_alike(goal, rows, limits, label)[:, None]
            places, limits, start = places[: len(found)], limits[: len(found)], start + len(found)
            yield places, (found < limits[:, None]).astype(np.float64) if goal == "any" else found

    @cached_property
    def _turns(self) -> Integers:
        """The places in `rows`, with near rows together, since those search the same leaves."""
        if not self._grown or len(self._rows) < _MANY_ROWS:
            return np.arange(len(self._rows))
        places = np.full(len(self._labels), -1)
        places[self._rows] = np.arange(len(self._rows))
        places = places[self._grown[0].order]
        return places[places >= 0]

    def _all_alike(self, goal: Goal, rows: Integers, limits: Floats, label: int | None) -> Floats:
        others = len(self._labels) - self._sizes[self._labels[rows]]
        met = (others if label is None else self._sizes[label]) * (limits > 0)
        return met.astype(np.float64) if goal == "count" else np.where(met, 0, limits)

    def _by_numpy(self, goal: Goal, rows: Integers, limits: Floats, label: int | None) -> Floats:
        space, labels, xs = self._space, self._labels, rows[:, None]
        ys = np.arange(len(labels)) if label is None else np.flatnonzero(labels == label)
        shared = space.distances(self._columns, xs, ys)
        if label is None:
            shared[labels[xs] == labels] = np.inf
        each = (space.joined(shared, at, xs, ys) for at in self._extras)
        answers = [
            (distances < limits[:, None]).sum(1, np.float64)
            if goal == "count"
            else np.minimum(distances.min(1), limits)
            for distances in (each if self._extras else [shared])
        ]
        return np.column_stack(answers)

    def _by_trees(self, goal: Goal, rows: Integers, limits: Floats, label: int | None) -> Floats:
        from roughlogic.approximation.space.tree_kernel import Centres, search

        assert self._grown
        roots = (0, len(self._sizes)) if label is None else (label, label + 1)
        skipped = self._labels[rows] if label is None else np.full(len(rows), -1)
        centres = Centres(*self._space.centres, np.array(self._columns, np.int64))
        answers = np.empty((len(rows), len(self._extras) or 1))
        manner = self._space.by_max, goal == "count", goal == "any"
        done, cells, pairs = search(
            *self._grown, roots, rows, centres, skipped, limits, *manner, answers, _CELLS_COMPARED
        )
        self._saved += _CELLS_A_TREE * done + cells - _CELLS_A_PAIR * pairs
        return answers[:done]

    def _grow(self, deadline: Deadline) -> tuple["Trees", "Extras", "Memory"]:
        from roughlogic.approximation.space.tree_kernel import Extras, Memory, Trees, grow

        space, columns, sizes = self._space, self._columns, self._sizes
        order, cut = np.argsort(self._labels, kind="stable"), columns[:_MOST_COLUMNS_CUT]
        nodes = np.zeros((len(sizes) + 8 * len(order) // _LEAF, 3), np.int64)
        nodes[: len(sizes), 1] = stops = np.cumsum(sizes)
        nodes[: len(sizes), 0] = stops - sizes
        ends, extras = np.empty((2, len(columns), len(order))), self._extras
        space.copy(cut, order, ends, deadline)
        # A search crosses a cut only from within its reach, so coarse columns are cut first.
        grains = 0 if space.grains is None else space.grains[cut]
        steering = space.weights[cut] / np.maximum(1 - grains / np.sqrt(self._limits.max()), 1e-3)
        trees = Trees(order, ends[0], ends[1], steering, nodes, np.empty((len(nodes), len(cut), 2)))
        node, count = 0, len(sizes)
        while node < count:
            deadline.check()
            node, count = grow(trees, node, count, _LEAF, _CELLS_COMPARED)
        space.copy(columns[len(cut) :], order, ends[:, len(cut) :], deadline)
        ends = np.empty((2, len(order), len(extras)))
        space.copy(extras, slice(None), ends.transpose(0, 2, 1), deadline)
        stack, floors = np.empty(len(nodes), np.int64), np.empty(len(nodes))
        return (
            trees._replace(weights=space.weights[columns]),
            Extras(ends[0], ends[1], space.weights[extras]),
            Memory(np.empty((len(columns), 2)), stack, floors, np.empty(len(order))),
        )
