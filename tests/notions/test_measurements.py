"""A radius and fuzzy similarity against brute force, by numpy and by the compiled trees."""

from fractions import Fraction

import numpy as np
import pytest

from roughlogic.approximation import nearness
from roughlogic.approximation.approximate import approximate
from roughlogic.approximation.relation import Relation
from roughlogic.approximation.space import search
from roughlogic.errors import InputError, StoppedError
from roughlogic.logic.clauses.cnf import Cnf
from roughlogic.notions.clauses import source, walks
from roughlogic.notions.clauses.matrix import discernibility_matrix
from roughlogic.notions.discernibility import discernibility
from roughlogic.notions.measurements.losses import measured_loss, similarity_loss
from roughlogic.notions.problem import Problem
from roughlogic.runtime.bitsets import mask_of
from roughlogic.runtime.deadline import Deadline
from roughlogic.tables.table import Table
from tests.notions.cases import random_case
from tests.oracle import MONOTONE, subsets

NEVER = Deadline()
CASES = [*((notion, "radius") for notion in MONOTONE), ("positive-region", "fuzzy")]


@pytest.fixture(params=["numpy", "compiled", "crowded"])
def path(request, monkeypatch):
    if request.param == "crowded":
        monkeypatch.setattr(search, "_CELLS_A_PAIR", 10**6)
    if request.param != "numpy":
        monkeypatch.setattr(search, "NUMPY_CELLS", 0)
        monkeypatch.setattr(search, "_LEAF", 2)
        monkeypatch.setattr(search, "_MOST_COLUMNS_CUT", 3)
        monkeypatch.setattr(search, "_MANY_ROWS", 2)
        monkeypatch.setattr(search, "_CELLS_HELD", 300)
        monkeypatch.setattr(search, "_CELLS_COMPARED", 50)
        monkeypatch.setattr(source, "NUMPY_CELLS", 0)
        monkeypatch.setattr(walks, "_LEAF_SCANS", 2)


def loss_of(table, **options):
    problem = Problem(table, **options)
    return measured_loss(problem.notion, problem.full(NEVER))


@pytest.mark.parametrize(("notion", "relation"), CASES)
def test_losses_equal_the_definitions(notion, relation, path):
    for seed in range(8):
        oracle, options = random_case(notion, relation, seed, rows=20, width=4)
        row = 1 if seed % 4 == 3 else None
        loss = loss_of(oracle.table(), row=row and row + 1, **options)
        expected = {mask_of(s): oracle.loss(notion, s, row) for s in subsets(oracle.everything)}
        for chosen, amount in expected.items():
            assert loss.of(chosen, NEVER) == pytest.approx(amount, abs=1e-12)
            others = [a for a in oracle.everything if not chosen >> a & 1]
            wanted = [expected[chosen | 1 << a] for a in others]
            assert loss.extended(chosen, others, NEVER).tolist() == pytest.approx(wanted, abs=1e-12)


@pytest.mark.parametrize("notion", ["positive-region", "generalized-decision"])
def test_the_loss_under_similarity_equals_its_definition(notion, path):
    for seed in range(8):
        oracle, options = random_case(notion, "similarity", seed, rows=20, width=4)
        problem = Problem(oracle.table(), **options)
        loss = similarity_loss(problem.notion, problem.full(NEVER))
        for chosen in subsets(oracle.everything):
            assert loss.of(mask_of(chosen), NEVER) == oracle.loss(notion, chosen, None)
            others = [a for a in oracle.everything if a not in chosen]
            wanted = [oracle.loss(notion, sorted({*chosen, a}), None) for a in others]
            assert loss.extended(mask_of(chosen), others, NEVER).tolist() == wanted


@pytest.mark.parametrize("fuzzy", [0.5, 3])
def test_the_builder_gives_the_fuzzy_matrix(fuzzy, monkeypatch):
    monkeypatch.setattr(source, "NUMPY_CELLS", 0)
    monkeypatch.setattr(walks, "_LEAF_SCANS", 2)
    rng = np.random.default_rng(0)
    cells = (rng.normal(size=(600, 9)) * rng.choice([0.5, 3, 50], 9)).round()
    cells[rng.random(cells.shape) < 0.02] = np.nan
    table = Table.from_arrays(cells, (cells[:, :3] > 0).sum(axis=1))
    problem = Problem(table, notion="positive-region", fuzzy=fuzzy)
    expected = Cnf(discernibility_matrix(problem).clauses, 9)
    assert source.TableClauses(problem).whole(NEVER, 2).masks == expected.masks


@pytest.mark.parametrize(
    "cells",
    [
        ["0", "0.1", "0.2", "0.3", "0.7", "0.8", "0.9", "1"],
        ["1000000000.1", "1000000000.2", "1000000000.3", "1000000001.1"],
        ["1e20", "100000000000000000001", "100000000000000000003", "100000000000000000010"],
        ["-1.7e308", "0", "1e307", "1.7e308"],
        ["0", "1e-320", "2e-320", "1e-319"],
    ],
)
@pytest.mark.parametrize("radius", ["0", "0.1", "0.2", "0.5", "1"])
def test_a_distance_equal_to_the_radius_is_within_it(cells, radius):
    relation = Relation(Table.from_rows(["a"], zip(cells), decision=None), radius=radius)
    numbers = list(map(Fraction, cells))
    for row, x in enumerate(numbers):
        expected = [abs(x - y) / (numbers[-1] - numbers[0]) <= Fraction(radius) for y in numbers]
        assert relation.neighbours([0], row).tolist() == expected


def test_text_is_at_distance_0_or_1(path):
    table = Table.from_rows(["a", "b", "d"], ["x0n", "y0y", "z1y", "?9n"])
    assert [loss_of(table, notion="discernibility", radius=r).of(1, NEVER) for r in (0.9, 1)] == [
        4,
        8,
    ]
    assert loss_of(table.take([0, 1, 2]), notion="positive-region", fuzzy=100).of(1, NEVER) == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"radius": 0.1, "fuzzy": 1}, "radius and fuzzy are different relations"),
        ({"radius": 0.1, "similar": 0.9}, "similar and radius"),
        ({"fuzzy": 1, "dominance": True}, "dominance and fuzzy"),
        ({"radius": -1}, "the radius must be from 0"),
        ({"radius": "nan"}, "the radius must be a number"),
        ({"fuzzy": 0}, "must be above 0"),
        ({"fuzzy": 1, "missing": "value"}, "has no size"),
    ],
)
def test_what_has_no_meaning_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        Relation(Table.from_arrays([[0], [1]], [0, 1]), **options)


@pytest.mark.parametrize("options", [{"radius": 0.5}, {"fuzzy": 3}])
def test_trees_agree_with_numpy_on_more_columns_than_they_cut(options, monkeypatch):
    rng = np.random.default_rng(0)
    cells = (rng.normal(size=(150, 1)) + 0.2 * rng.normal(size=(150, 90))).round(1)
    table, chosen = Table.from_arrays(cells, (cells[:, 0] > 0).astype(int)), 2**85 - 1
    found = []
    for most in (10**12, 0):
        monkeypatch.setattr(search, "NUMPY_CELLS", most)
        loss = loss_of(table, notion="positive-region", **options)
        found.append([loss.of(chosen, NEVER), *loss.extended(chosen, range(85, 90), NEVER)])
    assert 0 < found[0][0] < 150 and found[1] == pytest.approx(found[0])


def test_a_loss_heeds_its_deadline(path):
    with pytest.raises(StoppedError):
        loss_of(Table.from_arrays([[0], [1]], [0, 1]), radius=0.1).of(1, Deadline(0))


@pytest.mark.parametrize(("notion", "relation"), CASES)
def test_reducts_equal_brute_force(notion, relation, path):
    for seed in range(6):
        oracle, options = random_case(notion, relation, seed, rows=14)
        epsilon = [0, 0.2][seed % 2]
        function = discernibility(oracle.table(), epsilon=epsilon, **options)
        expected = oracle.reducts(notion, None, epsilon)
        assert set(function.reducts()) == expected
        assert len(function.minimum().reduct) == min(map(len, expected))


def test_approximations_equal_the_definitions(path):
    for seed in range(6):
        oracle, _ = random_case("positive-region", "radius", seed)
        found = approximate(oracle.table(), **oracle.options)
        for decision in set(oracle.decisions):
            target = {x for x in oracle.universe if oracle.decisions[x] == decision}
            regions = found.classes[str(decision)]
            assert set(regions.lower_rows) == oracle.lower(oracle.everything, target)
            assert set(regions.upper_rows) == oracle.upper(oracle.everything, target)

        oracle, _ = random_case("positive-region", "fuzzy", seed, classes=2)
        found = approximate(oracle.table(), ["a1", "a2"], **oracle.options)
        degrees = [float(oracle.squared_degree((0, 1), x)) ** 0.5 for x in oracle.universe]
        assert found.gamma == pytest.approx(np.mean(degrees))
        for decision, sides in found.memberships.items():
            inside, own = np.equal(oracle.decisions, int(decision)), np.array(degrees)
            assert list(sides["lower"].values()) == pytest.approx(np.where(inside, own, 0))
            assert list(sides["upper"].values()) == pytest.approx(np.where(inside, 1, 1 - own))


@pytest.mark.parametrize(
    "case", [("generalized-decision", "similarity"), ("dominance", "tolerance")]
)
def test_trees_find_the_classes_under_other_relations(case, path, monkeypatch):
    monkeypatch.setattr(nearness, "SMALL_ROWS", 0)
    for seed in range(10):
        oracle, options = random_case(*case, seed, rows=25)
        assert set(discernibility(oracle.table(), **options).reducts()) == oracle.reducts(case[0])
