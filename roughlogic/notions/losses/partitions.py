"""The rows of a table as the partition kernel takes them, and the room that it works in."""

from math import isqrt, log

import numpy as np

from roughlogic.approximation.relation import Relation
from roughlogic.notions.losses import partition_kernel as kernel
from roughlogic.notions.losses.partition_kernel import Integers, Partition, Splitter

_MOST_PACKED = 256  # values of several columns together
_ROWS_A_CALL, _ROWS_AN_ENTRY = 30_000, 6  # that are packed in the time of a split


class Rows:
    """Sorted by class. The kernel's losses are whole numbers: the entropy counts in `unit`."""

    def __init__(self, relation: Relation, loss: int) -> None:
        self.loss, self.count = loss, len(relation)
        classes = relation.classes * (loss != kernel.PAIRS)
        classes = classes.astype(np.min_scalar_type(classes.max()))  # small ones sort faster
        order, sizes = np.argsort(classes, kind="stable"), np.bincount(classes)
        columns = np.empty((len(relation.scales), self.count), np.int32)
        for codes, scale in zip(columns, relation.scales, strict=True):
            codes[:] = scale.codes.take(order)
        columns -= columns.min(axis=1, keepdims=True)  # the code of a missing value is negative
        self.columns, self.values = (
            columns.view(np.uint32),
            columns.max(axis=1).astype(np.int64) + 1,
        )
        entries = np.zeros((4, self.count), np.uint32)
        entries[kernel.ROW], entries[kernel.WEIGHT] = np.arange(self.count), 1
        entries[kernel.CLASS] = np.repeat(np.cumsum(sizes) - sizes, sizes)
        self.one_block = Partition(entries, self.count, 1)
        self.unit = 2.0 ** (int(self.count * log(self.count)).bit_length() - 62)
        self._terms = _entropy_terms(self.count * (loss == kernel.ENTROPY), self.unit)

    def packed(self, variables: int, entries: int) -> tuple[int, Splitter]:
        """Return the first few `variables`, and one column for them, to split `entries` by."""
        first = (variables & -variables).bit_length() - 1
        taken, codes, values = 1 << first, self.columns[first], int(self.values[first])
        while (rest := variables ^ taken) and self.count < _ROWS_A_CALL + _ROWS_AN_ENTRY * entries:
            more = int(self.values[at := (rest & -rest).bit_length() - 1])
            if values * more > _MOST_PACKED:
                break
            taken, codes, values = taken | 1 << at, codes * more + self.columns[at], values * more
        return taken, Splitter(codes, values)

    def room(self) -> kernel.Room:
        tallies = np.empty(3 * kernel.CELLS_AN_ENTRY * self.count, np.uint32)
        return kernel.Room(self.loss, self._terms, np.empty(self.count, np.uint32), tallies)


def _entropy_terms(most: int, unit: float) -> Integers:
    """Return n log n up to `most`. Only the logarithms of primes are rounded, so that entropies
    which are equal come out equal."""
    numbers = np.arange(most + 1)
    factors = numbers.copy()
    for factor in range(isqrt(most), 1, -1):  # the least factor is written last
        factors[factor * factor :: factor] = factor
    logs, start = np.zeros(most + 1, np.int64), 2
    while start <= most:
        some = slice(start, start := 2 * start)
        logs[some] = np.rint(np.log(factors[some]) / unit)
        logs[some] += logs[numbers[some] // factors[some]]
    return numbers * logs
