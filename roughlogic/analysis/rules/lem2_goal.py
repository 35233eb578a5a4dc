"""The rows that LEM2 has still to cover, and the items that most of them meet."""

from collections.abc import Iterator
from heapq import heappop, heapreplace

import numpy as np

from roughlogic.analysis.rules.items import Items, as_mask
from roughlogic.approximation.relation import Integers
from roughlogic.runtime.bitsets import mask_of

_FEW_ROWS = 8  # the heap of so few is seldom needed again
_SHORT = 1000  # rows, of which the covered ones may keep their bits
_FEW_ITEMS = 300  # of more, counting all at once is quicker than one by one
_MOST_REMEMBERED = 2**20  # items, in all heaps


class Uncovered:
    """A set of rows is an `int`, with a bit for each of `_rows`.

    Items wait in a heap, as their rank less `len(items)` for each row that they had when last
    counted. Rows only leave, so the first is the best once its own count is up to date. Many rules
    begin alike, so the heaps after their first items are kept.
    """

    def __init__(self, items: Items, by_rank: Integers, rows: Integers) -> None:
        self._items, self._by_rank = items.among(rows), by_rank
        self._ranked = np.column_stack([by_rank, items.attribute_of[by_rank]]).tolist()
        self._rows, self._open = rows, (1 << len(rows)) - 1
        self._is_open = np.ones(len(items.cells), np.bool_)
        self._heaps, self._remembered = {frozenset[int](): self._heap(self._open)}, 0

    def __len__(self) -> int:
        return self._open.bit_count()

    def best_items(self) -> Iterator[int]:
        """Yield the item with the most rows, then the one with the most of those, and so on."""
        rows, heap, size = self._open, self._heaps[frozenset()], len(self._items)
        added, taken, ranked, block = frozenset[int](), set[int](), self._ranked, self._items.block
        while heap:
            rank = heap[0] % size
            item, attribute = ranked[rank]
            if attribute in taken or not (kept := rows & block(item)):
                heappop(heap)
            elif (key := rank - (count := kept.bit_count()) * size) > heap[0]:
                heapreplace(heap, key)
            else:
                yield item
                rows, added = kept, added | {item}
                taken.add(attribute)
                if added in self._heaps:
                    heap = self._heaps[added]
                    continue
                heap = heap.copy() if len(heap) <= _FEW_ITEMS else self._heap(rows)
                if count > _FEW_ROWS and self._remembered < _MOST_REMEMBERED:
                    self._heaps[added] = heap
                    self._remembered += len(heap)

    def remove(self, rows: Integers) -> None:
        self._is_open[rows] = False
        flags = self._is_open.take(self._rows)
        self._open = as_mask(flags)
        if len(flags) > _SHORT and 3 * len(self) < 2 * len(flags):  # shorter sets are quicker
            self._items, self._rows = self._items.among(np.flatnonzero(flags)), self._rows[flags]
            self._open = (1 << len(self._rows)) - 1

    def in_table(self) -> int:
        """Return the rows in the numbering of the whole table."""
        return mask_of(self._rows[self._items.rows_in(self._open)].tolist())

    def _heap(self, rows: int) -> list[int]:
        hits = self._items.hits(self._items.rows_in(rows))[self._by_rank]
        ranks = np.flatnonzero(hits)
        heap: list[int] = np.sort(ranks - hits[ranks] * len(hits)).tolist()
        return heap
