"""What `CoreSolver` assumes of RC2, which a new release of python-sat could change."""

import random

import pytest
from pysat.examples.genhard import PHP
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF
from pysat.solvers import Solver

from roughlogic.errors import StoppedError
from roughlogic.logic.minimum.cores import _CONFLICTS_AT_ONCE, CoreSolver
from roughlogic.runtime.deadline import Deadline
from tests.logic.test_minimum import Countdown


def cases():
    """Yield soft clauses, and hard ones with many pairs, so that there are cliques to take."""
    for seed in range(40):
        rng, soft = random.Random(seed), WCNF()
        for variable in range(1, 17):
            soft.append([-variable], weight=rng.randint(1, 9 if seed % 2 else 1))
        yield soft, [rng.sample(range(1, 17), rng.choice([2, 2, 3, 4])) for _ in range(40)]


def solved(soft, hard):
    """Return the model, and each bound on the way."""
    solver, bounds = CoreSolver(soft, Deadline()), []
    solver.add_hard(hard)
    solver.take_as_cores(hard)
    while (model := solver.step()) is None or solver.assume_more():
        bounds.append(solver.cost)
    return model, [*bounds, solver.cost]


def test_its_steps_end_where_the_public_call_does():
    for soft, hard in cases():
        whole = soft.copy()
        whole.extend(hard)
        with RC2(whole) as plain:
            plain.compute()
        model, bounds = solved(soft, hard)
        assert bounds == sorted(bounds) and bounds[-1] == plain.cost
        # Variables keep their numbers, and come first in a model.
        assert all(set(clause) & set(model[:16]) for clause in hard)
        assert sum(w for w, v in zip(soft.wght, model, strict=False) if v > 0) == plain.cost


def test_hardening_keeps_just_the_models_within_its_cost():
    for soft, hard in cases():
        least = solved(soft, hard)[1][-1]
        for most in (least - 1, least):
            solver = CoreSolver(soft, Deadline())
            solver.add_hard(hard)
            while not solver.is_unsatisfiable and (solver.step() is None or solver.assume_more()):
                solver.harden(most)
            assert solver.is_unsatisfiable == (most < least)
            assert solver.is_unsatisfiable or solver.cost == least


def test_every_call_to_the_solver_has_a_budget_and_leaves_signals_alone(monkeypatch):
    calls, solve_limited = [], Solver.solve_limited

    def recorded(self, assumptions=(), expect_interrupt=False):
        calls.append(expect_interrupt)
        return solve_limited(self, assumptions, expect_interrupt)

    monkeypatch.setattr(Solver, "solve_limited", recorded)
    monkeypatch.delattr(Solver, "solve")
    steps = sum(len(solved(soft, hard)[1]) for soft, hard in cases())
    assert len(calls) > steps and all(calls)  # the rest minimize cores


def test_a_step_keeps_to_its_budget_of_conflicts():
    """Python can look at the clock only between steps, and pigeonholes take many."""
    pigeons, formula = PHP(11), WCNF()
    formula.nv = pigeons.nv
    solver = CoreSolver(formula, Deadline())
    solver.add_hard(pigeons.clauses)
    for _ in range(30):
        before = solver.oracle.accum_stats()["conflicts"]
        assert solver.step() is None
        assert 0 < solver.oracle.accum_stats()["conflicts"] - before < 1.1 * _CONFLICTS_AT_ONCE


def test_a_large_size_limit_is_built_between_polls():
    formula = WCNF()
    formula.nv = 20_000
    solver = CoreSolver(formula, Countdown(1000))
    with pytest.raises(StoppedError):  # all of it would take gigabytes
        solver.add_at_most(list(range(1, 20_001)), 10_000)
