"""Graded reducts: every notion with a loss, under every relation, against brute force."""

import random
from collections import Counter
from itertools import combinations

import pytest

import roughlogic as rl
from tests.notions.cases import WITH_LOSS, random_case
from tests.oracle import BY_SHARES, Oracle, names, random_oracle, subsets

EPSILONS = (0, "0.05", "0.2", "1/3", "0.5", "0.9")


def graded_cases(notion, relation, count):
    """Yield an oracle, the package's keywords, and the oracle's: all ε, and some single rows."""
    for seed in range(count):
        oracle, options = random_case(notion, relation, seed, rows=14)
        own = {"epsilon": EPSILONS[seed % len(EPSILONS)]}
        options |= own
        if seed % 5 == 4 and notion not in ("distribution", "majority"):
            own["row"], options["row"] = 1, 2
        yield oracle, options, own


@pytest.mark.parametrize(("notion", "relation"), WITH_LOSS)
def test_every_verb_equals_brute_force(notion, relation):
    rng = random.Random(0)
    for oracle, options, own in graded_cases(notion, relation, 12):
        function = rl.discernibility(oracle.table(), **options)
        reducts = oracle.reducts(notion, **own)
        assert set(function.reducts()) == set(function.reducts(engine="sat")) == reducts
        assert function.core() == frozenset.intersection(*reducts)
        stats = function.stats()
        assert stats.by_size == Counter(map(len, reducts))
        assert stats.frequency == {a: sum(a in r for r in reducts) for a in function.attributes}
        assert reducts >= {*function.sample(2, seed=1), function.minimum(engine="greedy").reduct}

        wanted, unwanted = rng.sample(function.attributes, 2)
        assert set(function.reducts(require=wanted, forbid=unwanted, max_size=3)) == {
            r for r in reducts if wanted in r and unwanted not in r and len(r) <= 3
        }
        costs = {name: rng.randrange(4) for name in function.attributes}
        prices = sorted(sum(map(costs.get, reduct)) for reduct in reducts)
        best, top = function.minimum(costs), function.minimum(costs, top=3)
        assert (best.cost, best.optimal, top.complete) == (prices[0], True, True)
        assert list(top.costs) == prices[:3] and reducts >= {best.reduct, *top.reducts}
        positions = [function.attributes.index(name) for name in best.reduct]
        assert best.kept == pytest.approx(oracle.share_kept(notion, positions, own.get("row")))


@pytest.mark.parametrize(("notion", "relation"), WITH_LOSS)
def test_kept_check_and_explain_equal_brute_force(notion, relation):
    for oracle, options, own in graded_cases(notion, relation, 8):
        table, reducts = oracle.table(), oracle.reducts(notion, **own)
        function = rl.discernibility(table, **options)
        assert set(map(frozenset, rl.explain(table, **options).to_json()["reducts"])) == reducts

        def is_enough(chosen, reducts=reducts):
            return any(reduct <= chosen for reduct in reducts)

        for number, subset in enumerate(subsets(oracle.everything)):
            if (chosen := names(subset)) not in reducts and number % 6:
                continue
            share = pytest.approx(oracle.share_kept(notion, subset, own.get("row")))
            found = rl.check(table, chosen, **options)
            assert function.kept(chosen) == share and found.kept == share and str(found)
            assert (found.sufficient, bool(found)) == (is_enough(chosen), chosen in reducts)
            assert set(found.redundant) == {a for a in chosen if is_enough(chosen - {a})}
            if found.witness and notion != "dominance" and not oracle.fuzzy:
                x, y = (int(label) - 1 for label in found.witness)
                assert y in oracle.neighbours(subset, x) - oracle.neighbours(oracle.everything, x)
            if found:
                assert found.minimum[0] == min(map(len, reducts)) and len(found.needs) == len(
                    chosen
                )
            for need in found.needs:
                rest, others = chosen - {need.attribute}, set(table.attributes) - chosen
                assert set(need.replacements) == {a for a in others if is_enough(rest | {a})}
                assert need.core == all(need.attribute in reduct for reduct in reducts)


@pytest.mark.parametrize("notion", BY_SHARES)
@pytest.mark.parametrize("relation", ["radius", "lost"])
def test_notions_of_shares_are_searched_under_every_relation(notion, relation):
    for seed in range(8):
        oracle, options = random_case(notion, relation, seed)
        assert set(rl.discernibility(oracle.table(), **options).reducts()) == oracle.reducts(notion)


@pytest.mark.parametrize(
    ("rows", "options", "advice"),
    [
        ("0>0 1>1 8>0 9>1", {"similar": 0.15}, "similar 0.85"),
        ("0>0 1>1 8>0 9>1", {"radius": 0.15, "epsilon": 0.1}, "smaller"),
        ("0>0 0>1 1>0 1>1", {"fuzzy": 1}, "equals one of another class"),
        ("0>0 0>1 1>0 1>2", {"notion": "positive-region"}, "'distribution'"),
        ("0>1 1>0", {"notion": "dominance"}, "--minimize"),
        ("0>0 0>1 1>0 1>2", {}, None),
        ("0>0 1>0", {"similar": 0.15}, None),
    ],
)
def test_an_empty_reduct_for_want_of_a_positive_region_is_explained(rows, options, advice):
    table = Oracle.parse(rows).table()
    f = rl.discernibility(table, **options)
    for answer in (f.core(), f.reducts(), f.counts(), f.minimum(), rl.check(table, [], **options)):
        note = answer.to_json()["assumptions"].get("note")
        assert note is None if advice is None else advice in note and note in str(answer)


def test_the_note_on_an_empty_reduct_is_sought_within_the_time_limit():
    f = rl.discernibility(Oracle.parse("0>0 1>1 8>0 9>1").table(), similar=0.15)
    assert "note" not in f.counts(time_limit=0).assumptions
    assert "note" in f.counts().assumptions


def test_majority_is_no_matter_of_pairs_where_three_classes_tie():
    table = Oracle.parse("00>0 00>1 01>1 01>2 10>2 10>0").table()
    function = rl.discernibility(table, notion="majority")
    assert set(function.reducts()) == {frozenset({"a1"}), frozenset({"a2"})}
    assert list(rl.discernibility(table, notion="max-distribution").reducts()) == [{"a1", "a2"}]


def test_rounding_makes_no_information_out_of_independent_columns():
    rows = [[a, b] for a in range(7) for b in range(3) for _ in range(3 * (a + 1))]
    table = rl.Table.from_arrays(rows, [0, 0, 1] * (len(rows) // 3))
    function = rl.discernibility(table, notion="distribution", epsilon=0.1)
    assert list(function.reducts()) == [set()] and function.kept([]) == 1


def test_explain_shows_what_each_subset_keeps():
    derivation = rl.explain(rl.example("weather"), notion="positive-region", epsilon=0.3)
    outlook = derivation.to_json()["subsets"][1]
    assert outlook == {
        "attributes": ["outlook"],
        "sufficient": False,
        "shows": "10",
        "kept": 4 / 14,
    }
    assert "28.6%" in str(derivation)


def test_plain_clauses_keep_the_share_that_is_hit():
    function = rl.from_clauses([["a", "b"], ["b", "c"], ["d"], ["d", "e"]])
    assert [function.kept(names) for names in ([], ["b"], ["b", "d"])] == [0, 2 / 3, 1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"epsilon": 1}, "below 1"),
        ({"epsilon": -0.1}, "at least 0"),
        ({"epsilon": 0.1, "notion": "max-distribution"}, "no monotone loss, so"),
        ({"epsilon": 0.1, "notion": "bireduct"}, "no monotone loss, so"),
        ({"epsilon": 0.1, "notion": "distribution", "row": 1}, "loss for a single row"),
        ({"epsilon": 0.1, "notion": "distribution", "similar": 0.5}, "neighbourhoods overlap"),
        ({"notion": "majority", "similar": 0.5}, "needs equality"),
        ({"radius": 0.1, "similar": 0.9}, "give only one"),
        ({"fuzzy": 1, "notion": "distribution"}, "takes the notion 'positive-region'"),
        ({"radius": 0.1, "notion": "bireduct"}, "no radius"),
        ({"notion": "majority", "row": 1}, "single row"),
        ({"notion": "bireduct", "row": 1}, "single row"),
    ],
)
def test_a_problem_with_no_meaning_is_refused(options, cause):
    with pytest.raises(rl.InputError, match=cause):
        rl.discernibility(Oracle.parse("00>0 11>1 23>0").table(), **options)


def test_a_question_with_no_meaning_is_refused():
    function = rl.families.ring(5)
    shares = rl.discernibility(rl.example("weather"), notion="beta-quality", precision=0.8)
    for ask, cause in [
        (lambda: function.count(engine="greedy"), "only minimum"),
        (lambda: function.minimum(engine="greedy", top=2), "one reduct"),
        (lambda: function.minimum(all=True, top=2), "not both"),
        (lambda: function.minimum(top=2, limit=1), "own number"),
        (lambda: function.minimum(top=0), "top must be"),
        (lambda: shares.minimum(engine="greedy"), "needs a monotone loss"),
        (lambda: shares.kept([]), "needs a monotone loss"),
        (lambda: rl.explain(rl.example("weather"), notion="bireduct"), "does not derive"),
    ]:
        with pytest.raises(rl.InputError, match=cause):
            ask()


@pytest.mark.parametrize("missing", ["value", "any"])
def test_bireducts_equal_brute_force(missing):
    for seed in range(12):
        oracle = random_oracle(seed, rows=6, width=3, gaps=0.1, missing=missing)
        found = set()
        for kept in subsets(oracle.everything):
            for gone in subsets(oracle.universe):
                chosen = names(kept) | {f"row {x + 1}" for x in gone}
                if not any(other <= chosen for other in found) and not any(
                    oracle.decisions[x] != oracle.decisions[y] and y in oracle.neighbours(kept, x)
                    for x, y in combinations(set(oracle.universe) - set(gone), 2)
                ):
                    found.add(chosen)
        options = {"notion": "bireduct", "missing": missing}
        assert set(rl.discernibility(oracle.table(), **options).reducts()) == found
        assert rl.check(oracle.table(), min(found, key=sorted), **options)


def test_the_weather_has_69_bireducts():
    assert rl.discernibility(rl.example("weather"), notion="bireduct").count() == 69


def test_rows_that_cannot_be_variables_are_refused():
    with pytest.raises(rl.InputError, match="both a column and a row"):
        rl.discernibility(rl.Table.from_arrays([[0], [1]], [0, 1], ["row 2"]), notion="bireduct")
    with pytest.raises(rl.TooLargeError, match="5,000 rows"):
        rl.discernibility(rl.random_table(5001, 1), notion="bireduct")
