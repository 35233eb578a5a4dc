"""Running the compiled walk: in slices, on any number of threads, and always in the same order.

Threads share the sets out by their *head*, the members among the first few columns. A head waits
for those with one member less, since a set needs what its faces have learnt.
"""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from itertools import count

import numpy as np

from roughlogic.errors import TooLargeError
from roughlogic.logic.query import Query
from roughlogic.logic.streams import Listing
from roughlogic.notions.losses import walk_kernel as kernel
from roughlogic.notions.losses.partition_kernel import CLASS, Integers, Room
from roughlogic.notions.losses.partitions import Rows
from roughlogic.runtime import progress
from roughlogic.runtime.bitsets import Words, members, word_count
from roughlogic.runtime.parallel import thread_pool, wait_for_any

MOST_SLOTS = 2**28  # one for each set that is tried; each takes 4 bytes, once it is used
_SLOTS_A_LEASE = 2**16
WORK_A_SLICE = 10_000_000
_SETS_A_SLICE = 2**14
_HEAD_COLUMNS = 5  # and one more each time that the threads double

Worker = tuple[Room, kernel.Walk]


class TreeWalk:
    """The minimal sets of `variables` with a loss of at most `most`, which the empty set lacks."""

    def __init__(self, rows: Rows, variables: Integers, most: int, query: Query) -> None:
        self._rows, self._most, self._query = rows, most, query
        self._width = width = len(variables)
        self._lease = min(_SLOTS_A_LEASE, 1 << width) + 2 * width
        self._root = width + kernel.OPEN  # the slot of the empty set, after those of base 0
        self._leases = count(2 * self._root, self._lease)
        enough = (4 << width) + 4 * query.threads * self._lease + 8  # for every set there is
        slots = np.empty(min(MOST_SLOTS, enough), np.int32)
        slots[: self._root], slots[self._root] = kernel.HOPELESS, kernel.OPEN
        columns = np.empty((width, rows.count), np.uint32)
        tails = np.zeros((width + 1, rows.count), np.uint32)
        values = np.append(rows.values[variables], np.ones(width + 1, np.int64))
        largest = min(width, query.largest)
        self._tree = kernel.Tree(columns, values, tails, variables, largest, slots)
        orders = np.tile(np.arange(rows.count, dtype=np.uint32), (2, 1))
        starts = np.empty(rows.values.max(initial=rows.count), np.uint32)
        kernel.arrange(rows.columns, rows.one_block.entries[CLASS], self._tree, orders, starts)
        self._idle: list[Worker] = []
        self._head_columns = 0
        if query.threads > 1:
            self._head_columns = max(
                0, min(_HEAD_COLUMNS + query.threads.bit_length() - 1, width - 2)
            )

    def batches(self) -> Listing:
        found = 0
        for batch in self._on_threads() if self._head_columns else self._alone():
            found += len(batch)
            progress.report("testing sets", f"{found:,} reducts")
            yield batch[self._query.admits(batch)] if self._query.require else batch

    def _alone(self) -> Iterator[Words]:
        worker = self._start(0)
        while not _is_done(worker):
            yield self._advance(worker)

    def _on_threads(self) -> Iterator[Words]:
        threads = self._query.threads
        waiting = list(range(1 << self._head_columns))  # the first column is the highest bit
        unread = {head: deque[Words]() for head in waiting}
        running: dict[Future[Words], tuple[int, Worker]] = {}
        done: set[int] = set()
        with thread_pool(threads) as pool:
            for read in list(unread):
                while read not in done or unread[read]:
                    ready = (h for h in waiting if all(h ^ 1 << bit in done for bit in members(h)))
                    if len(running) < threads and (head := next(ready, None)) is not None:
                        waiting.remove(head)
                        worker = self._start(head)
                        running[pool.submit(self._advance, worker)] = head, worker
                    elif unread[read]:
                        yield unread[read].popleft()
                    else:
                        for future in wait_for_any(running):
                            head, worker = running.pop(future)
                            unread[head].append(future.result())
                            if _is_done(worker):
                                done.add(head)
                                self._idle.append(worker)
                            else:
                                running[pool.submit(self._advance, worker)] = head, worker

    def _start(self, head: int) -> Worker:
        _, walk = worker = self._idle.pop() if self._idle else self._new_worker()
        walk.head[::-1] = [head >> bit & 1 for bit in range(self._head_columns)]
        walk.place[kernel.DEPTH], walk.lines[0, kernel.NEXT] = 0, kernel.UNVISITED
        return worker

    def _new_worker(self) -> Worker:
        depths = self._tree.largest + 2
        walk = kernel.Walk(
            head=np.zeros(self._head_columns, np.bool_),
            place=np.zeros(16, np.int64),  # padded: threads share no cache line
            lines=np.zeros((depths, kernel.SAVED + 1), np.int64),
            faces=np.zeros((depths, depths), np.uint32),
            entries=np.empty((depths, 4, self._rows.count), np.uint32),
            found=np.empty((_SETS_A_SLICE + self._width, word_count(self._query.width)), np.uint64),
        )
        walk.entries[0] = self._rows.one_block.entries
        walk.lines[0, kernel.COLUMN], walk.lines[0, kernel.SLOT] = -1, self._root
        walk.lines[-1, kernel.ENTRIES : kernel.ROUGH] = self._rows.count, 1, self._most
        return self._rows.room(), walk

    def _advance(self, worker: Worker) -> Words:
        self._query.deadline.check()
        room, walk = worker
        if walk.place[kernel.FREE] + self._width > walk.place[kernel.END]:
            walk.place[kernel.FREE] = start = next(self._leases)
            walk.place[kernel.END] = start + self._lease
            if start + self._lease > len(self._tree.slots):
                raise TooLargeError(
                    f"too many sets to remember (over {MOST_SLOTS:,}); "
                    "a maximum size, fewer attributes or a larger epsilon may work"
                )
        return walk.found[: kernel.advance(self._tree, room, walk, WORK_A_SLICE)].copy()


def _is_done(worker: Worker) -> bool:
    return bool(worker[1].place[kernel.DEPTH] < 0)
