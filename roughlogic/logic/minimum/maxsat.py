"""The MaxSAT engine, which is given clauses as its models miss them.

Variable k is the literal k + 1. Clauses are hard, and leaving a variable out is soft, with the
variable's weight.
"""

from pysat.formula import WCNF

from roughlogic.errors import TooLargeError
from roughlogic.logic.clauses.cnf import ClauseSource, Cnf
from roughlogic.logic.clauses.incidence import as_lists, shortest
from roughlogic.logic.minimum.bounds import Bounds
from roughlogic.logic.minimum.cores import CoreSolver
from roughlogic.logic.minimum.costs import Weights
from roughlogic.logic.minimum.problem import ClausePool, HittingSetProblem
from roughlogic.logic.query import Query
from roughlogic.logic.streams import Listing
from roughlogic.runtime.bitsets import Words, mask_of, members, sizes, to_words

_SEED_LITERALS_A_VARIABLE, _MOST_SEED_LITERALS = 30, 100_000
_MISSES_BEFORE_ALL_CLAUSES = 200
_MOST_WITNESS_LITERALS = 2_000_000
_SMALL_TOTALIZER = 100_000  # clauses; a larger size limit waits until an optimum breaks it


class MaxSat:
    """Each reduct that it finds is recorded and then blocked. `bound` holds for all the others."""

    def __init__(self, problem: HittingSetProblem, seed: Words) -> None:
        self._problem = problem
        self._free = to_words([problem.free], problem.width)
        self._known = ClausePool(problem.width)
        self._asking_work = 0
        # How many more reducts may lack a required attribute before we demand witnesses.
        self._patience = 1 if isinstance(problem.source, Cnf) else _MISSES_BEFORE_ALL_CLAUSES

        formula = WCNF()
        for variable in members(problem.free):
            if problem.units[variable]:  # a weight of 0 would make the clause hard
                formula.append([-variable - 1], weight=problem.units[variable])
        formula.nv = problem.width
        self._solver = CoreSolver(formula, problem.deadline)
        self._solver.is_unsatisfiable = problem.picks < 0
        # With equal weights, the least weight is also the least size.
        free = problem.free.bit_count()
        self._size_limit_pending = 0 <= problem.picks < free and set(problem.units) != {1}
        if self._size_limit_pending and free * problem.picks <= _SMALL_TOTALIZER:
            self._limit_size()
        literals = min(_SEED_LITERALS_A_VARIABLE * problem.width, _MOST_SEED_LITERALS)
        self._solver.take_as_cores(self._add(shortest(seed, literals)))

    @property
    def bound(self) -> int:
        if self._solver.is_unsatisfiable:
            return sum(self._problem.units) + 1
        return self._problem.taken_weight + int(self._solver.cost)

    @property
    def work(self) -> int:
        return self._solver.work + self._asking_work

    def run(self, work: int) -> None:
        bounds, goal = self._problem.bounds, self.work + work
        bounds.raise_lower(self.bound)
        while self.work < goal and not bounds.finished:
            self._solver.harden(bounds.upper - (not bounds.every) - self._problem.taken_weight)
            self.step()
            bounds.raise_lower(self.bound)

    def step(self) -> int | None:
        """Make one short call to the solver. Return the reduct that it led to, if any."""
        model, problem = self._solver.step(), self._problem
        if model is None:
            return None
        chosen = mask_of(literal - 1 for literal in model[: problem.width] if literal > 0)
        asked = problem.work
        reduct = self._check(chosen & problem.free | problem.taken)
        self._asking_work += problem.work - asked
        return reduct

    def _check(self, chosen: int) -> int | None:
        """Add the clauses that a model misses or, if there are none, block the reduct in it."""
        problem, solver = self._problem, self._solver
        missed = problem.missed_by(chosen, 16 + len(self._known) // 8)
        if len(missed):
            self._add(missed)
            return None
        bounds = problem.bounds
        if solver.assume_more():
            if bounds.weights.of(chosen) >= bounds.upper:
                return None
        elif self._size_limit_pending and chosen.bit_count() > bounds.query.largest:
            self._limit_size()
        reduct = problem.offer(chosen, self._known.words)
        # No other reduct contains this one.
        solver.add_hard([[-variable - 1 for variable in members(reduct & ~problem.taken)]])
        if bounds.query.require & ~reduct:
            self._patience -= 1
            if self._patience == 0:
                self._demand_witnesses()
        return reduct

    def _add(self, clauses: Words) -> list[list[int]]:
        self._known.add(clauses)
        added = as_lists(clauses & self._free, first=1)
        self._solver.add_hard(added)
        return added

    def _limit_size(self) -> None:
        problem = self._problem
        self._solver.add_at_most(
            [variable + 1 for variable in members(problem.free)], problem.picks
        )
        self._size_limit_pending = False

    def _demand_witnesses(self) -> None:
        """Give each required attribute a clause that it alone hits.

        This takes all clauses, but without it an attribute that is seldom or never needed would
        have us block the other reducts one by one.
        """
        problem, query, solver = self._problem, self._problem.bounds.query, self._solver
        try:
            clauses = problem.source.whole(problem.deadline, query.threads).words
        except TooLargeError:
            return
        required = clauses & to_words([query.require], problem.width)
        for alone in to_words((1 << v for v in members(query.require)), problem.width):
            witnesses = clauses[(required == alone).all(axis=1)] & self._free
            if sizes(witnesses).sum() <= _MOST_WITNESS_LITERALS:
                selectors = [solver.pool.id() for _ in witnesses]
                solver.add_hard(
                    [-selector, -variable - 1]
                    for selector, others in zip(selectors, as_lists(witnesses), strict=True)
                    for variable in others
                )
                solver.add_hard([selectors])


def smallest_first(source: ClauseSource, query: Query) -> Listing:
    """Yield the reducts that `query` admits, by size. Its limit is the caller's to apply."""
    bounds = Bounds(Weights((1,) * source.width), query, every=True)
    problem = HittingSetProblem(source, bounds)
    solver = MaxSat(problem, problem.missed_by(problem.taken, 1024))
    while solver.bound <= query.largest:
        reduct = solver.step()
        if reduct is not None and bounds.admits(reduct):
            yield to_words([reduct], source.width)
