"""Greedy set cover, and dropping the sets that a cover can do without."""

import heapq
from collections.abc import Sequence

import numpy as np

from roughlogic.approximation.relation import Integers
from roughlogic.runtime.deadline import Deadline


def greedy(sets: Sequence[int], deadline: Deadline) -> list[int]:
    """Keep taking the set that covers most of what is left, the earlier one on a tie."""
    heap = [(-rows.bit_count(), k) for k, rows in enumerate(sets)]
    heapq.heapify(heap)
    taken, uncovered = [], -1
    while heap:
        deadline.check()
        known, k = heapq.heappop(heap)
        gain = (sets[k] & uncovered).bit_count()
        if gain and gain == -known:
            taken.append(sets[k])
            uncovered &= ~sets[k]
        elif gain:
            heapq.heappush(heap, (-gain, k))
    return taken


def needed(sets: Sequence[Integers], rows: int) -> list[int]:
    """Return the places of the sets that remain when the smallest needless ones go first."""
    order = np.argsort(list(map(len, sets)), kind="stable").tolist()
    return [order[k] for k in needed_in_turn([sets[k] for k in order], rows)]


def needed_in_turn(sets: Sequence[Integers], rows: int) -> list[int]:
    """Return the places of the sets that remain when each in turn goes if the rest cover it.

    >>> needed_in_turn(np.array([[0, 1], [1, 2], [0, 2]]), rows=3)
    [1, 2]
    """
    times, kept = np.zeros(rows, np.int64), []
    for own in sets:
        times[own] += 1
    for place, own in enumerate(sets):
        if times[own].min() > 1:
            times[own] -= 1
        else:
            kept.append(place)
    return kept
