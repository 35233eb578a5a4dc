"""The compiled losses of a table under equality."""

from collections.abc import Sequence
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roughlogic.approximation.relation import Relation
from roughlogic.logic.losses import Amount, Loss
from roughlogic.logic.query import Query
from roughlogic.logic.streams import Listing
from roughlogic.notions.losses import partition_kernel as kernel
from roughlogic.notions.losses.by_definition import DefinedLoss
from roughlogic.notions.losses.partition_kernel import Integers, Partition, Splitter
from roughlogic.notions.losses.partitions import Rows
from roughlogic.notions.losses.walk import WORK_A_SLICE, TreeWalk
from roughlogic.runtime.bitsets import members, to_words
from roughlogic.runtime.deadline import Deadline

_ENTRIES_BETWEEN_POLLS = 20_000_000
_WORK_A_SET, _WORK_A_ROW = 20_000, 8  # of a loss by itself, in the units of the walk


class PartitionLoss(Loss):
    """`loss` names one of the kernel's. A set starts from the blocks of the last one asked for."""

    tolerance = DefinedLoss.tolerance

    def __init__(self, relation: Relation, loss: str) -> None:
        super().__init__(len(relation.scales))
        self._rows = rows = Rows(relation, getattr(kernel, loss))
        self.submodular = rows.loss in (kernel.CONFLICTS, kernel.PAIRS)
        self.sets_a_batch = WORK_A_SLICE / (_WORK_A_SET + _WORK_A_ROW * rows.count)
        self._base = rows.count * (rows.loss == kernel.GENERALIZED)  # ∂ is never empty
        self._room, self._lock = rows.room(), Lock()
        self._constant = Splitter(np.zeros(rows.count, np.uint32), 1)
        # The sets on the way to the last one, each with its blocks and the loss of the other rows.
        self._trail = [(0, rows.one_block, 0)]

    def of(self, chosen: int, deadline: Deadline) -> Amount:
        with self._lock:
            partition, settled = self._blocks(chosen, deadline)
            loss = kernel.measure(self._room, partition, self._constant, 2**63 - 1)
        amount: Amount = self._amount(settled + loss)
        return amount

    def extended(self, chosen: int, variables: Sequence[int], deadline: Deadline) -> NDArray[Any]:
        columns, losses = np.array(variables, np.int64), np.empty(len(variables), np.int64)
        rows = self._rows
        with self._lock:
            partition, settled = self._blocks(chosen, deadline)
            stride = 1 + _ENTRIES_BETWEEN_POLLS // (1 + partition.length)
            for start in range(0, len(columns), stride):
                deadline.check()
                some = slice(start, start + stride)
                kernel.measure_each(
                    self._room, partition, rows.columns, rows.values, columns[some], losses[some]
                )
        amounts: NDArray[Any] = self._amount(settled + losses)
        return amounts

    def search(self, allowed: Amount, query: Query) -> Listing:
        if self.of(0, query.deadline) <= allowed:
            nothing = to_words([0], self.width)
            yield nothing[query.admits(nothing)]
        elif query.largest:
            most = allowed / self._rows.unit if self._rows.loss == kernel.ENTROPY else allowed
            order = self._strongest_first(query)
            yield from TreeWalk(self._rows, order, int(most) - self._base, query).batches()

    def _strongest_first(self, query: Query) -> Integers:
        allowed = list(members(~query.forbid & (1 << self.width) - 1))
        losses = self.extended(0, allowed, query.deadline)
        return np.array(allowed, np.int64)[np.argsort(losses, kind="stable")]

    def _amount(self, loss: Any) -> Any:
        return loss * self._rows.unit if self._rows.loss == kernel.ENTROPY else loss + self._base

    def _blocks(self, chosen: int, deadline: Deadline) -> tuple[Partition, int]:
        while self._trail[-1][0] & ~chosen:
            self._trail.pop()
        held, partition, settled = self._trail[-1]
        while partition.blocks and held != chosen:
            deadline.check()
            variables, column = self._rows.packed(chosen ^ held, partition.length)
            parts = np.empty((4, partition.length), np.uint32)
            count, blocks, left_out, gained = kernel.split(self._room, partition, column, parts)
            held |= variables
            if gained:
                partition, settled = Partition(parts, count, blocks), settled + left_out
            self._trail.append((held, partition, settled))
        return partition, settled
