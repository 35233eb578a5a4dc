"""Upper bounds by local search, on a pool that grows by the clauses that its finds miss."""

import numpy as np

from roughlogic.logic.minimum.local_search_kernel import BLOCK, LocalState, improve
from roughlogic.logic.minimum.numbering import Numbering
from roughlogic.logic.minimum.problem import HittingSetProblem
from roughlogic.logic.minimum.relaxation import Relaxation
from roughlogic.runtime.bitsets import Words, pack, to_words, unpack, word_count
from roughlogic.runtime.intrinsics import LANES

_WORK_BETWEEN_POLLS = 20_000_000


class LocalSearch:
    def __init__(self, problem: HittingSetProblem, numbering: Numbering, seed: Words) -> None:
        self._problem, self._numbering = problem, numbering
        self._relaxation = Relaxation(problem, numbering, seed)
        self._taken_in = self._open_count = self._steps = 0
        self.work = self.work_of_best = 0
        start = to_words(list(problem.bounds.best)[:1] or [0], problem.width)
        self._state = LocalState(
            chosen=numbering.renumbered(start)[0],
            scores=np.zeros(numbering.width, np.int64),
            flipped=np.zeros(numbering.width, np.int64),
            columns=np.zeros((numbering.width, 0), np.uint64),
            digits=np.zeros((numbering.width.bit_length(), 0), np.uint64),
            weights=np.zeros(0, np.int64),
            open=np.zeros(0, np.int64),
            places=np.zeros(0, np.int64),
            scratch=np.empty(2 * LANES, np.uint64),
        )

    def run(self, work: int) -> None:
        problem, numbering, bounds = self._problem, self._numbering, self._problem.bounds
        goal = self.work + work
        while self.work < goal and not bounds.proved:
            problem.deadline.check()
            pool = self._relaxation.pool.words
            if not pool[self._taken_in :].any(axis=1).all():  # no free variable hits some clause
                return
            self._make_room(len(pool))
            limits = numbering.costs, numbering.budget(bounds.upper - 1), problem.picks
            position = self._taken_in, self._state, self._open_count, self._steps
            hits_all, self._open_count, self._steps, spent = improve(
                pool, *position, *limits, min(goal - self.work, _WORK_BETWEEN_POLLS)
            )
            self._taken_in = len(pool)
            asked = problem.work
            if hits_all:
                self._check()
            self.work += 20_000 + spent + problem.work - asked

    def _check(self) -> None:
        bounds, chosen = self._problem.bounds, self._state.chosen
        upper = bounds.upper
        accepted = self._relaxation.accepts(chosen)
        if bounds.upper < upper:
            self.work_of_best = self.work
        elif accepted:
            # The set hits all clauses and yet is no better: a required attribute is redundant in
            # it, or only rounding made it look cheaper. A clause of all other variables forces the
            # search away. That clause may be false, which is safe since no bound uses this pool.
            self._relaxation.pool.add(pack(~unpack(chosen[None], self._numbering.width)))

    def _make_room(self, clauses: int) -> None:
        state = self._state
        if clauses > len(state.weights):
            more = BLOCK * (clauses // BLOCK + 1)
            words = (0, 0), (0, word_count(more))
            self._state = state._replace(
                columns=np.pad(state.columns, words),
                digits=np.pad(state.digits, words),
                weights=np.pad(state.weights, (0, more)),
                open=np.pad(state.open, (0, more)),
                places=np.pad(state.places, (0, more)),
            )
