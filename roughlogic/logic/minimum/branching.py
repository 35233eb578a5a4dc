"""Lower bounds by branch and bound: show that no hitting set fits a budget, then raise it.

The search sees only a pool of clauses. A set that hits them all is checked on the source, and what
it misses joins the pool. Work comes in rounds of a fixed number of tasks with a fixed quota each,
so the course of the search does not depend on how many threads run them.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughlogic.logic.minimum import branching_kernel as kernel
from roughlogic.logic.minimum.numbering import Numbering
from roughlogic.logic.minimum.problem import HittingSetProblem
from roughlogic.logic.minimum.relaxation import Relaxation
from roughlogic.runtime.bitsets import Words, pack, sizes

_MOST_TASKS = 16
_LEAST_QUOTA = 2_000_000
_FINDS_AT_ONCE = 4
_STRIDES_A_VARIABLE = 64


class _Stack(NamedTuple):
    frames: Words
    prices: NDArray[np.int64]  # the clauses' Lagrange multipliers, as last adjusted


class _Explored(NamedTuple):
    stack: _Stack
    finds: Words
    work: int


class Branching:
    """`bound` is what this search alone has proved, and `_target` the budget that it is trying."""

    def __init__(
        self, problem: HittingSetProblem, numbering: Numbering, seed: Words, priced: bool
    ) -> None:
        self._problem, self._numbering, self._priced = problem, numbering, priced
        self._relaxation = Relaxation(problem, numbering, seed)
        self._pool = self._relaxation.pool
        self._order = np.empty(0, np.int64)
        self._stacks: list[_Stack] = []
        self._prices = np.empty(0, np.int64)
        self.bound = self._target = problem.taken_weight
        self.work = 0
        # Each budget is a stride above the bound. With finely divided costs, strides of one unit
        # would need dozens of doublings to get anywhere.
        self._stride = self._least_stride = max(1, numbering.median_weight // _STRIDES_A_VARIABLE)
        self._work_before = self._work_of_last_budget = 0

    def tasks(self, work: int) -> list[Callable[[], _Explored]]:
        """Return calls that any threads may make, and whose outcomes go to `take`, in order."""
        budget = self._problem.bounds.budget
        # A budget that takes far longer than the last one is given up for a lower one.
        patience = max(_LEAST_QUOTA, 16 * self._work_of_last_budget)
        reach = self._target - self.bound
        if (
            self._stacks
            and reach >= self._least_stride
            and self.work - self._work_before > patience
        ):
            self._stacks, self._stride = [], max(self._least_stride, reach // 4)
        if not self._stacks:
            self._target = self.bound + self._stride - 1
            if budget - self._target <= self._stride // 2:  # or the last would repeat most of this
                self._target = budget
            self._work_before = self.work
            everything = pack(np.ones((1, self._numbering.width), np.bool_))
            root = np.hstack([np.zeros_like(everything), everything, np.array([[kernel.ALL]])])
            self._stacks = [_Stack(root, self._prices)]
        self._target = min(self._target, budget)
        if len(self._order) < len(self._pool):
            self._order = np.argsort(sizes(self._pool.words), kind="stable")

        count = max(1, min(_MOST_TASKS, work // _LEAST_QUOTA))
        self._split(count)
        running, self._stacks = self._stacks[:count], self._stacks[count:]
        return [partial(self._explore, stack, work // count) for stack in running]

    def take(self, outcomes: list[_Explored]) -> None:
        problem, words = self._problem, self._pool.words.shape[1]
        asked, learned_from = problem.work, len(self._pool)
        unfinished = []
        for (frames, prices), finds, work in outcomes:
            self.work += work
            self._prices = prices
            # A find that misses some clause is not a leaf after all, so it goes back on the stack.
            reopened = [self._misses_a_clause(find[:words], learned_from) for find in finds]
            frames = np.vstack([frames, finds[reopened][::-1]]) if any(reopened) else frames
            if len(frames):
                unfinished.append(_Stack(frames, prices))
        self._stacks = unfinished + self._stacks
        self.work += problem.work - asked
        if not self._stacks:
            self._raise_bound()

    def _explore(self, stack: _Stack, quota: int) -> _Explored:
        self._problem.deadline.check()
        pool, numbering, depth = self._pool.words, self._numbering, len(stack.frames)
        frames = np.empty((depth + numbering.width + 1, stack.frames.shape[1]), np.uint64)
        frames[:depth] = stack.frames
        prices = np.zeros(len(pool), np.int64)
        prices[: len(stack.prices)] = stack.prices
        finds = np.empty((_FINDS_AT_ONCE, frames.shape[1]), np.uint64)
        limits = numbering.costs, numbering.budget(self._target), self._problem.picks
        memory = kernel.memory_for(pool, len(frames))
        pricing = kernel.pricing_for(pool, prices, numbering.width) if self._priced else ()
        explore = kernel.explore_with_prices if self._priced else kernel.explore_plainly
        depth, found, work = explore(
            pool, self._order, *limits, frames, depth, finds, quota, memory, pricing
        )
        return _Explored(
            _Stack(frames[:depth], prices), finds[:found], work + 40_000 + 3 * pool.size
        )

    def _misses_a_clause(self, find: Words, learned_from: int) -> bool:
        """Check a set that hit the pool's first `learned_from` clauses, and record its reduct."""
        is_outdated = not (self._pool.words[learned_from:] & find).any(axis=1).all()
        return is_outdated or not self._relaxation.accepts(find)

    def _split(self, count: int) -> None:
        """Give tasks of their own to the bottom frames, which have the most work under them."""
        stacks, words = self._stacks, self._pool.words.shape[1]
        while len(stacks) < count:
            divisible = [k for k, stack in enumerate(stacks) if len(stack.frames) > 1]
            if not divisible:
                return
            k = min(divisible, key=lambda k: sizes(stacks[k].frames[:1, :words])[0])
            frames, prices = stacks[k]
            stacks[k : k + 1] = [_Stack(frames[1:], prices), _Stack(frames[:1], prices)]

    def _raise_bound(self) -> None:
        """No set fits the budget. Pick the next so that it takes a few times as much work."""
        self.bound = max(self.bound, self._target + 1)
        work = self.work - self._work_before
        if work < 2 * self._work_of_last_budget:
            self._stride *= 2
        elif work > 8 * self._work_of_last_budget:
            self._stride //= 2
        longest = (self.bound - self._problem.taken_weight) // 2
        self._stride = max(self._least_stride, min(self._stride, longest))
        self._work_of_last_budget = work
        self._problem.bounds.raise_lower(self.bound)
