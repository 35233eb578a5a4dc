"""The compiled helpers of `minimum`, each alone against brute force and together against Hitman."""

import random

import pytest
from pysat.examples.hitman import Hitman

import roughlogic as rl
from roughlogic.logic.minimum import branching, finding, portfolio, prover_race
from roughlogic.logic.minimum.local_search import LocalSearch
from roughlogic.logic.minimum.numbering import Numbering
from roughlogic.runtime.bitsets import mask_of, members
from tests.logic.hitting import is_minimal_hitting_set
from tests.logic.test_minimum import Case, Countdown, function_of, mask


def hard_case(seed):
    """Clauses and costs of a kind that takes Hitman a few milliseconds."""
    rng = random.Random(seed)
    width, count, shortest, longest = rng.choice(
        [(30, 60, 2, 4), (70, 90, 2, 2), (150, 90, 1, 3), (24, 300, 7, 14), (140, 50, 40, 80)]
    )
    sizes = [rng.randint(shortest, longest) for _ in range(count)]
    clauses = [mask_of(rng.sample(range(width), size)) for size in sizes]
    weights = {v: rng.randint(1, 30 if seed % 2 else 1) for v in range(width)}
    with Hitman([list(members(clause)) for clause in clauses], weights=weights) as hitman:
        least = sum(weights[v] for v in hitman.get())
    return clauses, width, {str(v): weight for v, weight in weights.items()}, least


@pytest.fixture
def racing(monkeypatch):
    """Start the race at once, in rounds so short that every task is paused and split."""
    monkeypatch.setattr(portfolio, "_OPENING_WORK", 0)
    monkeypatch.setattr(portfolio, "_FEW_VARIABLES", 0)
    monkeypatch.setattr(portfolio, "_LONG_CLAUSE", 3)
    monkeypatch.setattr(portfolio, "_HEAD_START", 1_000_000)
    monkeypatch.setattr(prover_race, "_TRIAL", 0)
    monkeypatch.setattr(branching, "_LEAST_QUOTA", 20_000)


@pytest.fixture(params=["plain", "priced"])
def branching_alone(request, monkeypatch):
    """With no greedy start and no seed, it must find its own clauses and reducts."""
    monkeypatch.setattr(branching, "_LEAST_QUOTA", 100)

    def solve(problem):
        if problem.picks < 0:
            problem.bounds.raise_lower(problem.bounds.upper)
        seed = problem.missed_by(problem.taken, 0)
        search = branching.Branching(
            problem, Numbering(problem, seed), seed, request.param == "priced"
        )
        while not problem.bounds.finished:
            search.take([task() for task in search.tasks(400 + search.work // 50)])

    monkeypatch.setattr(finding, "solve", solve)
    return request.param


def test_branching_agrees_with_brute_force(branching_alone):
    for seed in range(150):
        case = Case(seed)
        case.check_function(function_of(case.clauses, case.width, on_demand=seed % 2))


def test_branching_agrees_with_hitman(branching_alone):
    for seed in range(30):
        clauses, width, costs, least = hard_case(seed)
        if branching_alone == "priced" or width in (24, 30, 140):
            answer = function_of(clauses, width, on_demand=seed % 3).minimum(costs)
            assert (answer.cost, answer.optimal) == (least, True)
            assert is_minimal_hitting_set(mask(answer.reduct), clauses)


def test_local_search_finds_optima_from_nothing(monkeypatch):
    def solve(problem):
        seed = problem.missed_by(0, 0)
        search = LocalSearch(problem, Numbering(problem, seed), seed)
        while problem.bounds.upper * problem.bounds.weights.unit > least and search.work < 1e8:
            search.run(100_000)

    monkeypatch.setattr(finding, "solve", solve)
    for seed in range(20):
        clauses, width, costs, least = hard_case(seed)
        answer = function_of(clauses, width).minimum(costs)
        assert answer.cost == least and not answer.optimal
        assert is_minimal_hitting_set(mask(answer.reduct), clauses)


def test_the_race_agrees_with_brute_force(racing):
    for seed in range(150):
        case = Case(seed)
        case.check_function(function_of(case.clauses, case.width, on_demand=seed % 2), threads=1)


def test_threads_change_no_answer(racing):
    for seed in range(20):
        clauses, width, costs, least = hard_case(seed)
        function = function_of(clauses, width)
        for options in ({}, {"all": True, "limit": 5}):
            answer = function.minimum(costs, threads=1, **options)
            assert (answer.cost, answer.optimal) == (least, True)
            assert answer == function.minimum(costs, threads=3, **options)


@pytest.mark.parametrize(
    ("width", "count", "length", "methods"),
    [(50, 2000, 30, {"plain"}), (50, 220, 3, {"priced", "local"})],
)
def test_a_race_loads_only_the_kernels_that_suit_it(monkeypatch, width, count, length, methods):
    loaded, load, rng = set(), prover_race._load_kernel, random.Random(1)
    monkeypatch.setattr(prover_race, "_load_kernel", lambda one: loaded.add(one) or load(one))
    clauses = [mask_of(rng.sample(range(width), length)) for _ in range(count)]
    assert function_of(clauses, width).minimum().optimal and loaded == methods


def test_thousands_of_variables_on_demand():
    rng, width = random.Random(1), 3000
    planted = rng.sample(range(width), 12)
    others = [variable for variable in range(width) if variable not in planted]
    # Twelve of the clauses share nothing, so no smaller set than the planted one will do.
    clauses = [mask_of([variable, *others[k::12]]) for k, variable in enumerate(planted)]
    clauses += [mask_of([rng.choice(planted), *rng.sample(others, 40)]) for _ in range(400)]
    answer = function_of(clauses, width, on_demand=True).minimum(time_limit=30)
    assert (answer.cost, answer.optimal) == (12, True)
    assert is_minimal_hitting_set(mask(answer.reduct), clauses)


@pytest.mark.parametrize(("name", "size", "count"), [("student-por", 7, 3), ("letter", 11, 11)])
def test_all_optima_of_real_tables(shared, name, size, count):
    function = rl.discernibility(rl.read_table(shared / f"data/tables/{name}.csv"))
    answer = function.minimum(all=True)
    assert (answer.cost, len(answer.reducts), answer.complete) == (size, count, True)


def test_a_stopped_race_has_true_bounds(racing):
    gaps = 0
    for seed in range(20):
        clauses, width, costs, least = hard_case(seed)
        function = function_of(clauses, width)
        for polls in (0, *(int(40 * 1.4**k) for k in range(10))):
            answer = function.minimum(costs, time_limit=Countdown(polls))
            assert answer.lower_bound <= least <= answer.cost
            assert answer.optimal == (answer.lower_bound == answer.cost)
            assert is_minimal_hitting_set(mask(answer.reduct), clauses)
            gaps += 0 < answer.lower_bound < answer.cost
    assert gaps > 5


@pytest.mark.parametrize("digits", [17, 400])
def test_costs_of_any_precision(racing, digits):
    for seed in range(1, 12, 2):
        clauses, width, costs, least = hard_case(seed)
        rng = random.Random(seed)
        fine = {name: f"{cost}.000{rng.randrange(10**digits)}" for name, cost in costs.items()}
        answer = function_of(clauses, width).minimum(fine, threads=1, time_limit=Countdown(10**6))
        assert answer.optimal and sum(costs[name] for name in answer.reduct) == least


def test_long_decimal_costs_under_all_constraints(shared):
    lines = (shared / "cases/slow_minimum_costs.csv").read_text().split()
    answer = rl.read_clauses(shared / "cases/slow_minimum.cnf").minimum(
        dict(line.split(",") for line in lines),
        require=["61", "96"],
        forbid=["142", "154", "52"],
        max_size=44,
        time_limit=60,
    )
    assert answer.optimal and answer.cost == pytest.approx(13.25506346347)
