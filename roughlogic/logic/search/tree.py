"""The compiled search as a pure function: subproblems in, results and what is left out."""

from enum import Enum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughlogic.logic.clauses.cnf import Cnf
from roughlogic.logic.query import Query
from roughlogic.logic.search.rows_kernel import add_occurrences
from roughlogic.logic.search.search_kernel import advance, fill_columns
from roughlogic.logic.search.workspace import (
    BARE,
    BATCH_TRIES,
    FOUND,
    MOST_PENDING,
    MOST_SLOTS,
    NODES,
    SETS,
    SETTLED,
    STATE,
    TALLIES,
    WORK_LEFT,
    Results,
    SearchInput,
    new_matrix,
)
from roughlogic.runtime.bitsets import Words, set_bits, sizes, to_words, word_count
from roughlogic.runtime.intrinsics import LANES

# Shape (n, 2, words): the variables chosen, then the candidates; all others are barred.
# A subproblem stands for the reducts that hold its chosen variables and none that is barred.
Subproblems = NDArray[np.uint64]

WORK_PER_MILLISECOND = 1_000_000  # roughly; work is counted in words, and is the same on any CPU

_BATCH_WORDS = 1 << 20  # enough for numpy to ask for huge pages, which halves the cost of output
_SLOT_WORDS = 1 << 19  # each slot of a matrix needs room on the stack for a set of variables
_SHORT_CLAUSE = 6  # variables, on average
_STACK_NODES = 2048
_LIST_COPIES = 8  # room for lists, in copies of the clauses


class Want(Enum):
    """What a search gathers besides the counts by size."""

    COUNTS = "counts"
    FREQUENCY = "frequency"
    REDUCTS = "reducts"


class Outcome(NamedTuple):
    by_size: NDArray[np.int64]
    frequency: NDArray[np.int64]  # by variable; zeros unless wanted
    reducts: Words  # no rows unless wanted
    remaining: Subproblems  # disjoint; they hold exactly the reducts that were not reached
    nodes: int
    work: int  # that was spent
    branches: Words  # for each that remains, the clause that it branches on; empty if none yet


class SearchTree:
    """A CNF and constraints, prepared for the kernel. Shared by threads, and can be pickled."""

    def __init__(self, cnf: Cnf, query: Query) -> None:
        self.width, self.batch_words = cnf.width, _BATCH_WORDS
        words = word_count(cnf.width)
        height = -(-len(cnf) // (64 * LANES)) * LANES
        rows, columns = cnf.words.reshape(-1), np.empty(64 * words * height, np.uint64)
        fill_columns(rows, len(cnf), words, columns, np.empty(128, np.uint64))
        occurrences = sizes(columns.reshape(64 * words, height))
        most_slots = min(MOST_SLOTS, cnf.width, _SLOT_WORDS // words)
        self._problem = SearchInput(
            rows=rows,
            columns=columns,
            occurrences=occurrences,
            by_frequency=np.argsort(-occurrences, kind="stable"),
            clauses=len(cnf),
            words=words,
            height=height,
            variables=int(np.count_nonzero(occurrences)),
            largest=min(query.largest, cnf.width),
            is_often_forced=bool(occurrences.sum() < _SHORT_CLAUSE * len(cnf)),
            most_slots=most_slots,
            most_pending=MOST_PENDING + BATCH_TRIES + 2 * most_slots,
        )

        usable = cnf.support & ~query.forbid
        root = to_words([query.require, usable & ~query.require], cnf.width)[np.newaxis]
        self.root: Subproblems = root[:0] if query.require & ~usable else root

    def advance(self, subproblems: Subproblems, want: Want, work: int) -> Outcome:
        """Search `subproblems`, last first, until about `work` is spent or a batch is full.

        The outcome depends on the arguments alone. Any positive `work` makes progress.
        """
        problem, depth = self._problem, len(subproblems)
        words = problem.words
        room = depth + problem.most_pending + _STACK_NODES
        stack = np.empty((room, SETS + 3 * words), np.uint64)
        stack[:depth, :SETS] = BARE
        stack[:depth, SETS : SETS + 2 * words] = subproblems.reshape(depth, 2 * words)
        # An odd number of cache lines keeps the planes from evicting one another.
        plane = (_LIST_COPIES * (problem.clauses + problem.variables) // LANES + 64 | 1) * LANES
        lists, marks = np.empty(words * plane, np.uint64), np.empty(4 * problem.height, np.uint64)
        results = self._results(want)
        matrix = new_matrix(problem)

        depth = advance(problem, matrix, results, lists, marks, stack.reshape(-1), depth, work)

        found = results.found[: results.tallies[FOUND]].reshape(-1, words)
        frequency = np.zeros(self.width, np.int64)
        if want is Want.FREQUENCY:
            add_occurrences(found, frequency)
            found = found[:0]
        return Outcome(
            by_size=results.by_size[: self.width + 1],
            frequency=frequency,
            # A view would keep the whole buffer alive.
            reducts=found if 4 * found.size > results.found.size else found.copy(),
            remaining=stack[:depth, SETS : SETS + 2 * words].reshape(depth, 2, words).copy(),
            nodes=int(results.tallies[NODES]),
            work=work - int(results.tallies[WORK_LEFT]),
            branches=stack[:depth, SETS + 2 * words :] * (stack[:depth, [STATE]] == SETTLED),
        )

    def children(self, outcome: Outcome) -> Subproblems:
        """What remains, with each subproblem that has a branch replaced by all its children."""
        divided = outcome.branches.any(axis=1)
        parts = [outcome.remaining[~divided]]
        for subproblem, branch in zip(
            outcome.remaining[divided], outcome.branches[divided], strict=True
        ):
            variables = set_bits(branch[np.newaxis])[1]
            order = np.argsort(self._problem.occurrences[variables], kind="stable")[::-1]
            added = to_words((1 << variable for variable in variables[order].tolist()), self.width)
            barred = np.bitwise_or.accumulate(added)
            parts.append(np.stack([subproblem[0] | added, subproblem[1] ^ barred], axis=1))
        return np.concatenate(parts)

    def work_to_resume(self, chosen: int) -> int:
        """What a subproblem with `chosen` members costs more than it would in a running search."""
        return (chosen + 1) * self._problem.height

    def _results(self, want: Want) -> Results:
        problem = self._problem
        # A node, or a batch of a matrix, may add to the reducts when they are all but full.
        room = self.batch_words + (problem.variables + BATCH_TRIES + LANES) * problem.words
        return Results(
            found=np.empty(0 if want is Want.COUNTS else room, np.uint64),
            full=self.batch_words,
            by_size=np.zeros(self.width + 3, np.int64),
            tallies=np.zeros(TALLIES, np.int64),
        )
