"""Up to three provers race for the lower bound, while local search lowers the upper one.

MaxSAT is strong where there is structure, plain branching where clauses are long and the optimum
is small, and priced branching where clauses are short or costs differ. Most work goes to whichever
has proved most with the same work. No clock is read, so every run takes the same course.
"""

from bisect import bisect_right
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from fractions import Fraction
from functools import cache
from typing import Literal

from roughlogic.logic.clauses.cnf import Cnf
from roughlogic.logic.clauses.incidence import shortest
from roughlogic.logic.minimum.bounds import Bounds
from roughlogic.logic.minimum.branching import Branching
from roughlogic.logic.minimum.costs import Weights
from roughlogic.logic.minimum.local_search import LocalSearch
from roughlogic.logic.minimum.maxsat import MaxSat
from roughlogic.logic.minimum.numbering import Numbering
from roughlogic.logic.minimum.problem import HittingSetProblem
from roughlogic.logic.query import Query
from roughlogic.runtime import progress
from roughlogic.runtime.bitsets import Words, to_words
from roughlogic.runtime.parallel import wait_for_any

Method = Literal["plain", "priced", "local"]  # each has a kernel

_SHORTEST_ROUND, _LONGEST_ROUND = 500_000, 100_000_000
_MOST_SEED_LITERALS = 400_000
_TRIAL = 4_000_000  # up to this much work, all provers get the same
# The leader gets this many times the work of a prover that is close, behind or far behind.
_LEAD_OVER_CLOSE, _LEAD, _LEAD_OVER_HOPELESS = 4, 12, 64
# A prover, or local search, is stuck at so many times the work that its best bound took.
_PATIENCE, _LOCAL_PATIENCE = 8, 32


class _BoundHistory:
    """The bounds that a prover has reached, and the work that each took."""

    def __init__(self, prover: MaxSat | Branching) -> None:
        self.prover = prover
        self._works, self._bounds = [0], [0]

    def update(self) -> None:
        if self.prover.bound > self._bounds[-1]:
            self._works.append(self.prover.work)
            self._bounds.append(self.prover.bound)

    @property
    def is_stuck(self) -> bool:
        return self.prover.work > _PATIENCE * self._works[-1]

    def outdoes(self, other: "_BoundHistory") -> bool:
        """Whether this prover came further with the work that both have had, or as far sooner."""
        work = min(self.prover.work, other.prover.work)
        return self._merit(work) > other._merit(work)

    def _merit(self, work: int) -> tuple[int, int]:
        reached = bisect_right(self._works, work) - 1
        return self._bounds[reached], -max(self._works[reached], 4 * _TRIAL)  # a start says little


class ProverRace:
    """`entries` has the methods that join MaxSAT, each with the work that the race does first."""

    def __init__(
        self, problem: HittingSetProblem, seed: Words, maxsat: MaxSat, entries: dict[Method, int]
    ) -> None:
        self._seed = shortest(seed, _MOST_SEED_LITERALS)
        self._numbering = Numbering(problem, self._seed)
        self._problem, self._maxsat, self._waiting = problem, maxsat, dict(entries)
        self._has_long_clauses = "plain" in entries
        self._local: LocalSearch | None = None
        self._searches: list[Branching] = []
        self._leader = _BoundHistory(maxsat)
        self._histories = [self._leader]
        self._local_allowance = 0

    def run(self) -> None:
        """Work until the bounds are `finished`, or raise `StoppedError`."""
        bounds = self._problem.bounds
        with ThreadPoolExecutor(bounds.query.threads) as executor:
            while not bounds.finished:
                self._problem.deadline.check()
                bounds.report()
                self._admit()
                self._round(executor if bounds.query.threads > 1 else None)

    def _admit(self) -> None:
        work = max(history.prover.work for history in self._histories)
        for method in [method for method, entry in self._waiting.items() if entry <= work]:
            del self._waiting[method]
            wait_for_any([_load_kernel(method)], self._problem.deadline.check)
            search = _start(method, self._problem, self._numbering, self._seed)
            if isinstance(search, LocalSearch):
                self._local = search
            else:
                self._searches.append(search)
                # In a tie, plain branching leads MaxSAT, and that leads priced branching.
                place = 0 if method == "plain" else len(self._histories)
                self._histories.insert(place, _BoundHistory(search))

    def _round(self, executor: Executor | None) -> None:
        shares = self._shares()
        started = []
        for search in self._searches:
            if shares[search] > 0:
                tasks = search.tasks(shares[search])
                if executor and shares[search] > _TRIAL:
                    tasks = [executor.submit(task).result for task in tasks]
                started.append((search, tasks))
        self._maxsat.run(shares[self._maxsat])
        if self._local:
            self._local_allowance += int(max(shares.values()) * self._local_share(self._local))
            self._local.run(self._local_allowance - self._local.work)
        for search, tasks in started:
            search.take([task() for task in tasks])

    def _shares(self) -> dict[MaxSat | Branching, int]:
        """The work that each prover is due in this round."""
        for history in self._histories:
            history.update()
        self._leader = max(self._histories, key=lambda one: sum(map(one.outdoes, self._histories)))
        leader = self._leader.prover
        size = min(_LONGEST_ROUND, max(_SHORTEST_ROUND, leader.work // 8))
        goal, base = leader.work + size, self._problem.taken_weight
        shares = {}
        for prover in (history.prover for history in self._histories):
            reached = Fraction(prover.bound - base + 1, leader.bound - base + 1)
            lead = _LEAD_OVER_HOPELESS if reached < 0.7 else _LEAD
            # MaxSAT's bound rises slowly and then jumps, so close behind is as good as ahead.
            if reached > 0.9:
                lead = 1 if prover is self._maxsat else _LEAD_OVER_CLOSE
            due = max(min(goal, _TRIAL), goal // lead)
            shares[prover] = size if prover is leader else min(size, due - prover.work)
        return shares

    def _local_share(self, local: LocalSearch) -> float:
        """Local search's work as a share of the leader's: more, the wider the gap to close."""
        bounds = self._problem.bounds
        if bounds.proved:
            return 0
        # A lower bound that rises no more may well be the optimum. On long clauses, each is slow.
        is_stuck = self._leader.is_stuck and not self._has_long_clauses
        if is_stuck and local.work < _LOCAL_PATIENCE * local.work_of_best:
            return 2
        gap = min(bounds.upper - bounds.lower, bounds.lower)
        return max(1 / 8, gap / max(1, bounds.lower))


def _start(
    method: Method, problem: HittingSetProblem, numbering: Numbering, seed: Words
) -> LocalSearch | Branching:
    if method == "local":
        return LocalSearch(problem, numbering, seed)
    return Branching(problem, numbering, seed, priced=method == "priced")


def call_kernel(method: Method) -> None:
    """Try a method on a single clause, so that its kernel is compiled or loaded."""
    cnf = Cnf(to_words([0b11], 2), 2)
    problem = HittingSetProblem(cnf, Bounds(Weights((1, 1)), Query(2), every=False))
    search = _start(method, problem, Numbering(problem, cnf.words), cnf.words)
    if isinstance(search, LocalSearch):
        search.run(1)
    else:
        search.tasks(1)[0]()


@cache
def _load_kernel(method: Method) -> Future[None]:
    """A compile cannot be interrupted, so it gets a thread that a stopped search leaves behind."""
    executor = ThreadPoolExecutor(1)
    progress.compiles.append(method)  # from now, so that no command waits for the thread
    loading = executor.submit(call_kernel, method)
    loading.add_done_callback(lambda _: progress.compiles.pop())
    executor.shutdown(wait=False)
    return loading
