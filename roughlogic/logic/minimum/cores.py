"""python-sat's RC2, driven one short call to the SAT solver at a time.

`RC2.compute` cannot be paused, and a second thread would make the outcome depend on timing. So
this runs the same loop under a budget of conflicts, with stratification: only heavy soft literals
are assumed until they can all hold. No core is exhausted, so hard clauses may be added at any time
and `cost` is always a lower bound.

It calls RC2's documented steps, but also sets their attributes and overrides `_call_oracle`.
tests/logic/test_cores.py holds what that assumes of python-sat.
"""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pysat.card import ITotalizer
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

from roughlogic.runtime.deadline import Deadline

# MiniSat looks at its budgets after each conflict. Glucose, RC2's default, looks at them and at
# an interrupt only when it restarts, which it may put off for many seconds.
_SOLVER = "minisat22"
_CONFLICTS_AT_ONCE, _PROPAGATIONS_AT_ONCE = 500, 2_000_000
_TOTALIZER_CLAUSES_AT_ONCE = 100_000
# Minimizing a core takes a call for each literal, and each call sets every variable. With many
# variables, that pays only once cores are hard to find.
_FEW_VARIABLES = 500
_LONGEST_CORE_TO_MINIMIZE = 200


class CoreSolver(RC2):  # type: ignore[misc]
    sels: list[int]
    sums: list[int]
    core_sums: list[int]

    def __init__(self, formula: WCNF, deadline: Deadline) -> None:
        super().__init__(formula, _SOLVER, minz=True)
        self.is_unsatisfiable = False
        self._deadline = deadline
        self._heaviest = max(formula.wght, default=0)
        self._stratum = self._heaviest // 2
        self._literals = self._work = 0

    @property
    def work(self) -> int:
        """A model of the nanoseconds spent, from counts that are the same on every run."""
        counts = self.oracle.accum_stats()
        per_conflict = 3_000 + self._literals // 4
        solving: int = 60 * counts["propagations"] + per_conflict * counts["conflicts"]
        return solving + self._work

    def add_hard(self, clauses: Iterable[list[int]]) -> None:
        for clause in clauses:
            self._deadline.check()
            self.oracle.add_clause(clause)
            self._literals += len(clause)
            self._work += 3_000 + 30 * len(clause)

    def add_at_most(self, literals: list[int], most: int) -> None:
        """Allow at most so many of `literals` to be true. The totalizer grows in short steps."""
        stride = _TOTALIZER_CLAUSES_AT_ONCE // len(literals) + 1
        with ITotalizer(literals, min(stride, most), self.pool.top) as totalizer:
            while totalizer.ubound < most:
                self.add_hard(totalizer.cnf.clauses)
                totalizer.cnf.clauses.clear()
                totalizer.increase(min(totalizer.ubound + stride, most))
            self.pool.top = totalizer.top_id
            self.add_hard([*totalizer.cnf.clauses, [-totalizer.rhs[most]]])

    def take_as_cores(self, clauses: list[list[int]]) -> None:
        """Take disjoint hard clauses as cores, which spares a call each. Call it before `step`."""
        if sum(len(clause) == 2 for clause in clauses) > 2:
            self._take_cliques()
        soft, sums = self.sels, list[int]()
        cores = [[-literal for literal in clause] for clause in clauses]
        cores = [core for core in cores if core and self.sels_set.issuperset(core)]
        cores.sort(key=lambda core: (len(core), -min(map(self.wght.__getitem__, core))))
        for core in cores:
            self._deadline.check()
            if self.sels_set.issuperset(core):
                self.sels, self.sums = [], []  # or RC2 would filter both after each core
                self.core_sels, self.core_sums = core, []
                self.minw = min(self.wght[literal] for literal in core)
                self.process_core()
                sums += self.sums
        self.sels, self.sums = [literal for literal in soft if literal in self.sels_set], sums

    def harden(self, most: int) -> None:
        """Give up the models that cost more than `most`, by making hard what they must violate.

        A learnt clause names each assumption that it rests on, so this shortens them all.
        """
        if (room := most - self.cost) < self._heaviest:
            dear = [literal for literal in self.sels + self.sums if self.wght[literal] > room]
            self.add_hard([literal] for literal in dear)
            self.garbage.update(dear)
            self.filter_assumps()

    def step(self) -> list[int] | None:
        """Return a model of the hard clauses, or else find a core or come nearer to either."""
        weights, stratum = self.wght, self._stratum
        assumed = self.sels + self.sums
        self._work += 20_000 + 100 * len(assumed)
        if stratum > 1:
            assumed = [literal for literal in assumed if weights[literal] >= stratum]
        self.oracle.conf_budget(_CONFLICTS_AT_ONCE)
        satisfiable = self._call_oracle(assumed)
        if satisfiable:
            model: list[int] = self.oracle.get_model()
            return model
        if satisfiable is not None:
            self.get_core()
            if self.core:
                self._work += 5_000 * len(self.core)
                self.process_core()
            else:
                self.is_unsatisfiable = True
        return None

    def assume_more(self) -> bool:
        """Go on to the next stratum, if there is one. In the last, every model is optimal."""
        lighter = [weight for weight in self.wght.values() if weight < self._stratum]
        self._stratum = max(lighter, default=0) // 2
        return bool(lighter)

    def minimize_core(self) -> None:
        pays = len(self.sall) <= max(_FEW_VARIABLES, self.oracle.accum_stats()["conflicts"])
        if pays and len(self.core) <= _LONGEST_CORE_TO_MINIMIZE:
            super().minimize_core()

    def process_am1(self, clique: list[int]) -> None:
        self._deadline.check()
        super().process_am1(clique)

    def _take_cliques(self) -> None:
        """Where clauses of two join each pair of some variables, all but one must be chosen."""
        # On the main thread, the solver would turn Ctrl-C into an error of its own.
        with ThreadPoolExecutor(1) as executor:
            executor.submit(self.adapt_am1).result()

    def _call_oracle(self, assumptions: list[int], expect_interrupt: bool = True) -> Any:
        self._deadline.check()
        self._work += 5_000 + 30 * len(assumptions)
        # A model takes a propagation for each variable, so the budget must exceed their number.
        self.oracle.prop_budget(_PROPAGATIONS_AT_ONCE + 4 * self.pool.top)
        # Without `expect_interrupt` the solver turns Ctrl-C into its own error, and holds the GIL.
        return self.oracle.solve_limited(assumptions, expect_interrupt=True)
