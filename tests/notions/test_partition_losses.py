"""The compiled losses and their walk, against the definitions."""

from fractions import Fraction

import numpy as np
import pytest

import roughlogic as rl
from roughlogic.approximation import relation
from roughlogic.errors import TooLargeError
from roughlogic.notions.losses import walk
from roughlogic.notions.losses.by_partition import PartitionLoss
from roughlogic.notions.problem import Problem
from roughlogic.runtime.bitsets import members, to_masks
from roughlogic.runtime.deadline import Deadline
from tests.oracle import GRADED, random_oracle

NOTIONS = [notion for notion in GRADED if notion != "dominance"]


@pytest.fixture(autouse=True)
def no_table_is_small(monkeypatch):
    monkeypatch.setattr(relation, "SMALL_ROWS", 0)


def noisy_table(seed, rows, width):
    """Columns of a few skewed values, some of them copies or constant, and one of many values."""
    rng = np.random.default_rng(seed)
    cells = (rng.integers(1, 6, width) * rng.random((rows, width)) ** 2).astype(int)
    cells[:, -1] = cells[:, 1] // (1 + seed % 2)
    cells[:, -2] = rng.integers(0, rows // 2, rows)
    decision = (cells[:, :4].sum(axis=1) + (rng.random(rows) < 0.2)) % (2 + seed % 3)
    return rl.Table.from_arrays(cells, decision)


def listed(function, **options):
    return [mask for batch in function.batches(**options) for mask in to_masks(batch)]


@pytest.mark.parametrize("notion", NOTIONS)
def test_reducts_equal_the_oracles(notion):
    for seed in range(12):
        oracle = random_oracle(seed, rows=1 + 2 * seed, values=2 + seed % 2, gaps=0.1 * (seed % 2))
        for epsilon in (Fraction(1, 100), Fraction(1, 4), Fraction(1, 2)):
            function = rl.discernibility(oracle.table(), notion=notion, epsilon=epsilon)
            assert isinstance(function.loss, PartitionLoss)
            assert set(function.reducts()) == set(oracle.reducts(notion, epsilon=epsilon))


@pytest.mark.parametrize("notion", NOTIONS)
def test_losses_equal_the_defined_ones(notion):
    table, rng, never = noisy_table(1, 300, 70), np.random.default_rng(0), Deadline()
    loss = rl.discernibility(table, notion=notion).loss
    defined = Problem(table, notion=notion).loss
    chosen = 0
    for variable in rng.choice([0, 1, 2, 3, 30, 63, 64, 68, 69], 25).tolist():
        chosen ^= 1 << variable
        assert loss.of(chosen, never) == pytest.approx(defined.of(chosen, never), rel=1e-12)
        some = [0, 5, 64, 68, 69]
        expected = defined.extended(chosen, some, never)
        assert loss.extended(chosen, some, never) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("notion", NOTIONS)
@pytest.mark.parametrize("seed", range(3))
def test_the_walk_equals_a_test_of_every_set(notion, seed, monkeypatch):
    """Ten columns on both sides of a word's end are open, and slices and leases are short."""
    monkeypatch.setattr(walk, "WORK_A_SLICE", 3000)
    monkeypatch.setattr(walk, "_SLOTS_A_LEASE", 16)
    table, never = noisy_table(seed, 60 * 3**seed, 10 + 60 * (seed == 0)), Deadline()
    names = table.attributes
    masks = [0]
    for variable in [*range(4), *range(len(names) - 6, len(names))]:
        masks += [mask | 1 << variable for mask in masks]
    forbid = [name for at, name in enumerate(names) if not masks[-1] >> at & 1]
    for epsilon in (0.001, 0.05, 0.3):
        function = rl.discernibility(table, notion=notion, epsilon=epsilon)
        allowed = function.loss.allowed(function.epsilon, never)
        passing = {mask for mask in masks if function.loss.of(mask, never) <= allowed}
        expected = [m for m in passing if all(m ^ 1 << v not in passing for v in members(m))]
        found = listed(function, forbid=forbid, threads=1)
        assert sorted(found) == sorted(expected)
        assert listed(function, forbid=forbid, threads=3) == found
        for size in (0, 1, 4, 6):
            few = listed(
                function, forbid=forbid, require=names[0], max_size=size, threads=1 + size % 4
            )
            assert few == [mask for mask in found if mask & 1 and mask.bit_count() <= size]


def test_a_decision_that_no_column_tells_of_has_the_empty_reduct():
    blocks = [value for value, copies in enumerate([3, 7, 11, 30]) for _ in range(3 * copies)]
    table = rl.Table.from_arrays(np.array(blocks)[:, None], [0, 1, 1] * 51)
    assert listed(rl.discernibility(table, notion="distribution", epsilon=0.01)) == [0]


def test_limits_stop_the_walk(monkeypatch):
    function = rl.discernibility(noisy_table(2, 500, 80), epsilon=0.01)
    for threads in (1, 2):
        reducts = function.reducts(limit=5, threads=threads)
        assert len(list(reducts)) == 5
        assert not reducts.complete
        assert not function.counts(time_limit=0.05, threads=threads).complete
    monkeypatch.setattr(walk, "MOST_SLOTS", 100_000)
    with pytest.raises(TooLargeError, match="too many sets"):
        function.count()
