"""Which variables are in which clauses, at a cost that suits sparse and dense clauses alike."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from roughlogic.runtime.bitsets import (
    Words,
    members,
    pack,
    set_bits,
    sizes,
    to_masks,
    to_words,
    union,
    unpack,
)
from roughlogic.runtime.deadline import Deadline

_WORDS_AT_ONCE = 2**16
_BITS = (1 << np.arange(8, dtype=np.uint8))[:, np.newaxis]
_SPARSE = 12  # clauses that hold the average variable


class Incidence:
    """The clauses of each variable. A set of clauses, like one of variables, is a mask."""

    def __init__(self, clauses: Words, deadline: Deadline) -> None:
        self.columns = list(columns(clauses, deadline))
        self._clauses, self._deadline = clauses, deadline

    def clauses_of(self, variables: int) -> int:
        clauses = 0
        for variable in members(variables):
            clauses |= self.columns[variable]
        return clauses

    def rows(self, clauses: int) -> Words:
        count = len(self._clauses)
        rows: Words = self._clauses[unpack(to_words([clauses], count), count)[0]]
        return rows

    def components(self, unplaced: int) -> Iterator[int]:
        """Yield the variables of each group of linked clauses that holds one of `unplaced`."""
        while unplaced:
            component = fresh = unplaced & -unplaced
            clauses = 0
            while fresh:
                self._deadline.check()
                reached = self.clauses_of(fresh) & ~clauses
                fresh = union(self.rows(reached)) & ~component
                clauses, component = clauses | reached, component | fresh
            unplaced &= ~component
            yield component


def is_sparse(clauses: Words, width: int) -> bool:
    return len(clauses) <= _SPARSE * width and int(sizes(clauses).sum()) <= _SPARSE * width


def degrees(clauses: Words, width: int) -> NDArray[np.intp]:
    """How many clauses hold each variable."""
    return np.bincount(set_bits(clauses)[1], minlength=width)


def as_lists(clauses: Words, first: int = 0) -> list[list[int]]:
    """Each clause as a list of its variables, numbered from `first`."""
    variables = (set_bits(clauses)[1] + first).tolist()
    return [variables[start:end] for start, end in pairwise([0, *sizes(clauses).cumsum().tolist()])]


def holding(clauses: Words, variable: int) -> NDArray[np.bool_]:
    """For each clause, whether it holds `variable`."""
    holds: NDArray[np.bool_] = clauses[:, variable >> 6] & np.uint64(1 << (variable & 63)) != 0
    return holds


def columns(clauses: Words, deadline: Deadline) -> Iterator[int]:
    """Yield for each variable, and for the spare bits of a row, the clauses that hold it."""
    for words in clauses.T:
        deadline.check()
        octets = np.ascontiguousarray(words).view(np.uint8).reshape(-1, 8).T.copy()
        for octet in octets:
            yield from to_masks(pack(octet & _BITS != 0)) if octet.any() else [0] * 8


def restricted(clauses: Words, variables: NDArray[np.intp], deadline: Deadline) -> Words:
    """The clauses over `variables` alone, variable k being what was `variables[k]`."""
    blocks = []
    for block in np.array_split(clauses, clauses.size // _WORDS_AT_ONCE + 1):
        deadline.check()
        blocks.append(pack(unpack(block, 64 * block.shape[1]).take(variables, axis=1)))
    return np.concatenate(blocks)


def shortest(clauses: Words, literals: int) -> Words:
    """The shortest clauses, up to so many literals in all."""
    lengths = sizes(clauses)
    order = np.argsort(lengths, kind="stable")
    return clauses[order[lengths[order].cumsum() <= literals]]
