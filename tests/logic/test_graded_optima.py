"""Greedy, the minimum and the trade-off over made-up losses, against all subsets."""

import random
from fractions import Fraction
from functools import partial

import pytest

from roughlogic.errors import NoReductError, TooLargeError
from roughlogic.logic.graded import tradeoff as tradeoffs
from roughlogic.logic.graded.greedy import greedy
from roughlogic.logic.graded.minimum import solve
from roughlogic.logic.losses import Loss
from roughlogic.logic.minimum.finding import find_minimum
from roughlogic.logic.query import Query
from roughlogic.runtime.bitsets import mask_of, members, to_words
from roughlogic.runtime.deadline import Deadline

NAMES = [f"v{k}" for k in range(60)]


class Faults(Loss):
    """Each fault has a weight, and is cured by any one of its sets."""

    tolerance = 1e-9

    def __init__(self, width, faults, scale=1):
        super().__init__(width)
        self.faults, self.scale, self.calls = faults, scale, 0
        self.submodular = all(cure.bit_count() == 1 for _, cures in faults for cure in cures)

    def of(self, chosen, deadline=None):
        self.calls += 1
        left = (weight for weight, cures in self.faults if all(c & ~chosen for c in cures))
        return sum((weight * self.scale for weight in left), 0 * self.scale)


class Searching(Faults):
    def search(self, allowed, query):
        for chosen in reducts(self, allowed, query):
            yield to_words([], self.width)
            yield to_words([chosen], self.width)


class Overflowing(Faults):
    def search(self, allowed, query):
        yield to_words([], self.width)
        raise TooLargeError


class Ticking(Deadline):
    """Expires once it has been asked so many times."""

    def __init__(self, ticks):
        super().__init__()
        self.ticks = ticks

    @property
    def remaining(self):
        self.ticks -= 1
        return 1.0 if self.ticks > 0 else 0.0


def made_up(rng, width, kind=Faults):
    together = rng.choice([1, 1, 2, 3])

    def cure():
        return mask_of(rng.choices(range(width), k=rng.randint(1, together)))

    faults = [
        (rng.randint(1, 9), [cure() for _ in range(rng.randint(1, 3))])
        for _ in range(rng.randint(0, 3 * width))
    ]
    return kind(width, faults, rng.choice([1, 1, 0.1]))


def case(seed, **options):
    rng = random.Random(seed)
    width = rng.randint(1, 8)
    loss = made_up(rng, width, rng.choice([Faults, Searching, Overflowing]))
    some = [mask_of(rng.choices(range(width), k=rng.choice([0, 0, 0, 1, 2]))) for _ in "rf"]
    query = Query(width, *some, rng.choice([None, None, rng.randint(0, width)]), **options)
    costs = rng.choice([None, [rng.choice([0, 1, 2, 3, 50]) for _ in range(width)]])
    return loss, Fraction(rng.choice([0, 1, 2, 5]), 10), query, costs


def admitted(query):
    sets = (s for s in range(1 << query.width) if s.bit_count() <= query.largest)
    return [s for s in sets if not query.require & ~s and not query.forbid & s]


def is_reduct(loss, allowed, chosen):
    smaller = (chosen ^ 1 << v for v in members(chosen))
    return loss.of(chosen) <= allowed and all(loss.of(s) > allowed for s in smaller)


def reducts(loss, allowed, query):
    return [chosen for chosen in admitted(query) if is_reduct(loss, allowed, chosen)]


def priced_reducts(loss, epsilon, query, costs):
    whole = Faults(loss.width, loss.faults)
    found = reducts(whole, epsilon * whole.of(0), query)
    return {s: sum(costs[v] if costs else 1 for v in members(s)) for s in found}


def mask(names):
    return mask_of(map(NAMES.index, names))


def minimum(solver, loss, epsilon, query, costs=None, every=False):
    names = NAMES[: loss.width]
    return find_minimum(names, partial(solver, loss, epsilon), query, costs, every=every)


def tradeoff(loss, epsilon, query):
    deadline = query.deadline.or_default(tradeoffs.DEFAULT_SECONDS)
    return tradeoffs.tradeoff(NAMES[: loss.width], loss, epsilon, query, deadline)


@pytest.mark.parametrize("solver", [greedy, solve])
def test_the_answer_is_a_reduct_and_the_bound_holds(solver):
    for seed in range(500):
        if not (truth := priced_reducts(*case(seed))):
            with pytest.raises(NoReductError):
                minimum(solver, *case(seed))
            continue
        found = minimum(solver, *case(seed))
        assert found.lower_bound <= min(truth.values()) <= truth[mask(found.reduct)] == found.cost
        assert found.optimal == (found.lower_bound == found.cost)
        assert found.optimal or solver is greedy


def test_all_of_the_cheapest_and_the_top_few():
    for seed in range(300):
        if truth := priced_reducts(*case(seed)):
            found = minimum(solve, *case(seed), every=True)
            cheapest = {chosen for chosen, cost in truth.items() if cost == min(truth.values())}
            assert found.complete and set(map(mask, found.reducts)) == cheapest
            found = minimum(solve, *case(seed, top=3))
            assert [truth[mask(names)] for names in found.reducts] == sorted(truth.values())[:3]


def test_greedy_takes_the_greatest_gain_for_the_price():
    loss = Faults(3, [(3, [1, 2]), (3, [1, 4]), (1, [2]), (1, [4]), (0, [1])])
    quarter = Fraction(1, 4)
    assert minimum(greedy, loss, quarter, Query(3)).reduct == {"v0"}
    assert minimum(greedy, loss, quarter, Query(3), [9, 1, 1]).reduct == {"v1", "v2"}


def test_greedy_crosses_a_plateau_without_taking_every_variable():
    loss = Faults(60, [(1, [1 << 41 | 1 << 57])])
    assert minimum(greedy, loss, Fraction(0), Query(60)).reduct == {"v41", "v57"}
    assert loss.calls < 4 * 60


def test_greedy_obeys_the_exact_test_where_the_loss_is_too_small_to_see():
    loss = Faults(3, [(1, [1]), (1e-14, [4])], scale=1.0)
    exact = partial(greedy, holds=lambda chosen: chosen & 5 == 5)
    assert minimum(exact, loss, Fraction(0), Query(3)).reduct == {"v0", "v2"}


def test_a_stopped_minimum_has_a_reduct_and_a_bound():
    loss, epsilon = made_up(random.Random(5), 30), Fraction(1, 10)
    first = minimum(greedy, loss, epsilon, Query(30))
    for ticks in (0, 100, 1000):
        found = minimum(solve, loss, epsilon, Query(30, deadline=Ticking(ticks)))
        assert is_reduct(loss, loss.allowed(epsilon, None), mask(found.reduct))
        assert 2 <= found.lower_bound < found.cost <= first.cost and not found.optimal


def test_a_minimum_that_is_stopped_before_any_reduct_has_a_sufficient_set(monkeypatch):
    monkeypatch.setattr("roughlogic.logic.minimum.greedy._GRACE_SECONDS", 0)
    loss, epsilon = made_up(random.Random(5), 30), Fraction(1, 10)
    found = minimum(solve, loss, epsilon, Query(30, forbid=1, deadline=Ticking(6)))
    assert found.reduct is None and "v0" not in found.sufficient
    assert loss.of(mask(found.sufficient)) <= loss.allowed(epsilon, None)


def test_each_size_has_the_set_that_keeps_most():
    for seed in range(400):
        loss, epsilon, query, _ = case(seed)
        if not (sets := [chosen for chosen in admitted(query) if chosen]):
            with pytest.raises(NoReductError):
                tradeoff(loss, epsilon, query)
            continue
        whole, wanted = Faults(loss.width, loss.faults), {}
        enough = max(epsilon * whole.of(0), whole.of(~query.forbid))
        for size in sorted({chosen.bit_count() for chosen in sets}):
            wanted[size] = min(whole.of(chosen) for chosen in sets if chosen.bit_count() == size)
            if wanted[size] <= enough:
                break
        found = tradeoff(loss, epsilon, query)
        assert found.complete
        assert {best.size: whole.of(mask(best.attributes)) for best in found.sizes} == wanted
        for best in found.sizes:
            assert best.optimal and mask(best.attributes) in sets
            assert len(best.attributes) == best.size
            assert best.kept == pytest.approx(1 - wanted[best.size] / (whole.of(0) or 1))


def test_a_stopped_or_greedy_tradeoff_claims_no_more_than_it_proved():
    loss, beaten = made_up(random.Random(5), 12), 0
    truth = {best.size: best.kept for best in tradeoff(loss, 0, Query(12)).sizes}
    stopped = [Query(12, deadline=Ticking(ticks)) for ticks in (0, 5, 20, 60, 100)]
    for query in [*stopped, Query(12, engine="greedy")]:
        found = tradeoff(loss, 0, query)
        kept = [best.kept for best in found.sizes]
        assert not found.complete and kept == sorted(kept)
        assert ("greedy" if query.engine == "greedy" else "incomplete") in str(found)
        for best in found.sizes:
            is_best = best.kept == pytest.approx(truth.get(best.size, 1))
            assert is_best or not best.optimal
            beaten += not is_best
    assert beaten


def test_a_tradeoff_has_a_time_limit_of_its_own(monkeypatch):
    monkeypatch.setattr(tradeoffs, "DEFAULT_SECONDS", 0.2)
    found = tradeoff(made_up(random.Random(5), 60), 0, Query(60))
    assert not found.complete and "a time limit gives it more" in str(found)
