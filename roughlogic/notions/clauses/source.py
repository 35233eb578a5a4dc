"""A problem's clauses, all at once or on demand."""

import time
from contextlib import suppress
from typing import TYPE_CHECKING

from roughlogic.errors import StoppedError, TooLargeError
from roughlogic.logic import truth_table
from roughlogic.logic.clauses.cnf import ClauseSource, Cnf
from roughlogic.notions.clauses.matrix import discernibility_matrix, matrix_cells
from roughlogic.notions.problem import Problem
from roughlogic.runtime.bitsets import Words, union
from roughlogic.runtime.deadline import Deadline

if TYPE_CHECKING:
    from roughlogic.notions.clauses.walks import Pairs

# Up to this size of matrix, numpy is done before the compiled builder would have loaded.
NUMPY_CELLS = 40_000_000


class TableClauses(ClauseSource):
    """The `ClauseSource` of a problem that has a CNF."""

    def __init__(self, problem: Problem) -> None:
        self.width = len(problem.table.columns)
        self._problem = problem
        cells = matrix_cells(problem) if problem.row is None else 0
        self._is_small = cells <= NUMPY_CELLS
        # Half of loading the builder is loading LLVM, which a wide table's search does anyway.
        is_wide = self.width > truth_table.MOST_VARIABLES
        self._suits_numpy = cells * (2 if is_wide else 1) <= NUMPY_CELLS
        self._whole: Cnf | None = None
        self._packed: Pairs | None = None
        self._walking = self._last_attempt = 0.0  # seconds, for `is_hit_by`

    def whole(self, deadline: Deadline, threads: int) -> Cnf:
        if self._whole is None:
            if self._suits_numpy:
                clauses = discernibility_matrix(self._problem, deadline).clauses
            else:
                from roughlogic.notions.clauses.builder import all_clauses

                clauses = all_clauses(self._pairs(deadline), self.width, deadline, threads)
            self._whole = Cnf(clauses, self.width, deadline, threads)
        return self._whole

    def is_hit_by(self, chosen: int) -> bool:
        # A scan of the clauses is far quicker than a walk through the rows. So whenever the walks
        # have taken twice as long in all, building the clauses gets as much time.
        if self._whole is None and self._walking > 2 * self._last_attempt:
            self._last_attempt = self._walking
            with suppress(StoppedError, TooLargeError):
                self.whole(Deadline(self._walking), 1)
        if self._whole is not None:
            return self._whole.is_hit_by(chosen)
        started = time.monotonic()
        is_hit = super().is_hit_by(chosen)
        self._walking += time.monotonic() - started
        return is_hit

    def missed_by(self, chosen: int, most: int, deadline: Deadline) -> Words:
        # A large table never answers from `_whole`: no query may change the answer to another.
        if self._is_small:
            return self.whole(deadline, 1).missed_by(chosen, most, deadline)
        from roughlogic.notions.clauses.builder import sample_clauses

        return sample_clauses(self._pairs(deadline), chosen, most, deadline)

    def core(self, deadline: Deadline) -> int:
        if self._is_small or self._whole is not None:
            return self.whole(deadline, 1).core()
        from roughlogic.notions.clauses.builder import all_clauses

        return union(all_clauses(self._pairs(deadline), 1, deadline, threads=1))

    def _pairs(self, deadline: Deadline) -> "Pairs":
        from roughlogic.notions.clauses.walks import Pairs

        if self._packed is None:
            relation, demands = self._problem.relation, self._problem.demands(deadline)
            if relation.partitions():
                demands = demands.by_blocks()
            self._packed = Pairs.of(relation, demands, deadline)
        return self._packed
