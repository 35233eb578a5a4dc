"""The compiled search against brute force, and against the other engines."""

import random
from collections import Counter

import numpy as np
import pytest

import roughlogic as rl
from roughlogic.logic import families
from roughlogic.logic.clauses.cnf import Cnf
from roughlogic.logic.function import CnfFunction
from roughlogic.logic.query import Query
from roughlogic.logic.search import tree
from roughlogic.logic.search.products import ProductTree, listing_tree
from roughlogic.logic.search.tree import SearchTree, Want
from roughlogic.logic.truth_table import minimal_hitting_sets
from roughlogic.runtime.bitsets import mask_of, members, pack, sizes, to_masks, to_words


def brute_force(clauses, used):
    def hits(chosen):
        return all(chosen & clause for clause in clauses)

    subsets = (mask_of(used[k] for k in members(s)) for s in range(1 << len(used)))
    return {s for s in subsets if hits(s) and not any(hits(s ^ 1 << v) for v in members(s))}


def random_clauses(rng, used, count, shortest, longest):
    return [mask_of(rng.sample(used, rng.randint(shortest, longest))) for _ in range(count)]


def function(clauses, width):
    return CnfFunction([str(k) for k in range(width)], Cnf(to_words(clauses, width), width), {})


def listed(f, **options):
    return [mask for batch in f.batches(**options) for mask in to_masks(batch)]


def run_in_steps(cnf, query, work, make_tree=SearchTree):
    search = make_tree(cnf, query)
    left, found = search.root, []
    while len(left):
        outcome = search.advance(left, Want.REDUCTS, work)
        assert np.array_equal(
            outcome.by_size, np.bincount(sizes(outcome.reducts), None, cnf.width + 1)
        )
        left = outcome.remaining
        found += to_masks(outcome.reducts)
    return found


@pytest.mark.parametrize("seed", range(150))
def test_engines_match_brute_force_under_constraints(seed):
    rng = random.Random(seed)
    width = rng.choice([9, 64, 200])
    used = rng.sample([k for k in range(width) if k < 9 or 58 <= k < 70 or k > 195], 8)
    clauses = random_clauses(rng, used, rng.randint(0, 12), rng.randint(1, 2), 4)
    require, forbid = (mask_of(rng.sample(used, rng.choice([0, 0, 1, 2]))) for _ in range(2))
    largest = rng.choice([width, rng.randint(0, 5)])
    expected = sorted(
        reduct
        for reduct in brute_force(clauses, used)
        if not require & ~reduct and not forbid & reduct and reduct.bit_count() <= largest
    )
    f = function(clauses, width)
    options = {"require": f.names(require), "forbid": f.names(forbid), "max_size": largest}
    for engine in ("search", "sympy", "sat", "auto"):
        assert sorted(listed(f, engine=engine, **options)) == expected
        by_size = f.counts(engine=engine, **options).by_size
        assert by_size == Counter(reduct.bit_count() for reduct in expected)


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("core_size", [0, 55, 130])
def test_long_lists_match_the_truth_table_however_often_stopped(seed, core_size):
    rng = random.Random(seed)
    width = core_size + 18
    variables = rng.sample(range(width), width)
    shortest = rng.randint(2, 8)
    clauses = random_clauses(rng, variables[:18], rng.choice([40, 600]), shortest, shortest + 2)
    cnf = Cnf(to_words(clauses + [1 << v for v in variables[18:]], width), width)
    query = Query(width, max_size=rng.choice([None, core_size + rng.randint(4, 10)]))
    expected = minimal_hitting_sets(cnf)
    expected = sorted(to_masks(expected[query.admits(expected)]))
    for work in (3_000, 10**9):
        assert sorted(run_in_steps(cnf, query, work)) == expected


@pytest.mark.parametrize("seed", range(12))
def test_branches_that_span_words_match_maxsat(seed):
    rng = random.Random(seed)
    width = rng.choice([65, 130, 200])
    clauses = random_clauses(rng, range(width), 30, width - 12, width - 2)
    f = function(clauses + random_clauses(rng, range(width), 2, 2, 3), width)
    assert sorted(listed(f, engine="search")) == sorted(listed(f, engine="sat"))


@pytest.mark.parametrize("copies", [3, 8])
@pytest.mark.parametrize("f", [families.sdth(142), families.sdfp(23)], ids=["sdth", "sdfp"])
def test_self_dual_functions_list_their_own_clauses(f, copies, monkeypatch):
    monkeypatch.setattr(tree, "_LIST_COPIES", copies)
    assert sorted(listed(f, engine="search")) == sorted(f.cnf().masks)


def test_dualizing_twice_gives_the_clauses_back():
    f = function(random_clauses(random.Random(0), range(90), 400, 70, 80), 90)
    dual = function(listed(f, engine="search"), 90)
    rng = random.Random(1)
    assert all(all(r & c for c in f.cnf().masks) for r in rng.sample(dual.cnf().masks, 200))
    small = function(random_clauses(rng, range(70), 7, 3, 12), 70)
    twice = listed(function(listed(small, engine="search"), 70), engine="search")
    assert sorted(twice) == sorted(small.cnf().masks)


@pytest.mark.parametrize("seed", range(20))
def test_sparse_clauses_match_the_truth_table(seed):
    rng = random.Random(seed)
    core_size = rng.choice([0, 60])
    width = core_size + 20
    variables = rng.sample(range(width), width)
    clauses = random_clauses(rng, variables[:20], rng.randint(8, 24), 2, rng.randint(2, 3))
    cnf = Cnf(to_words(clauses + [1 << v for v in variables[20:]], width), width)
    query = Query(width, max_size=rng.choice([None, core_size + rng.randint(6, 10)]))
    expected = minimal_hitting_sets(cnf)
    assert sorted(run_in_steps(cnf, query, 10**9)) == sorted(
        to_masks(expected[query.admits(expected)])
    )


@pytest.mark.parametrize("seed", range(30))
def test_components_that_are_set_aside_match_the_truth_table(seed):
    rng = random.Random(seed)
    width = rng.choice([20, 100])
    variables = rng.sample(range(width), 20)
    clauses = [mask_of(variables[:2]), *random_clauses(rng, variables[2:7], 4, 1, 3)]
    clauses += random_clauses(rng, variables[7:], 20, 2, 4)
    cnf = Cnf(to_words(clauses, width), width)
    require, forbid = (mask_of(rng.sample(variables[2:], rng.randint(0, 1))) for _ in range(2))
    query = Query(width, require=require, forbid=forbid & ~require)
    assert isinstance(listing_tree(cnf, query), ProductTree)
    expected = minimal_hitting_sets(cnf)
    expected = sorted(to_masks(expected[query.admits(expected)]))
    for work in (1, 10**9):
        assert sorted(run_in_steps(cnf, query, work, listing_tree)) == expected


def test_a_product_goes_on_from_where_the_plain_search_stopped():
    cnf, query = families.matching(16).cnf(), Query(16)
    plain = SearchTree(cnf, query)
    first = plain.advance(plain.root, Want.REDUCTS, 1)
    rest = listing_tree(cnf, query).advance(first.remaining, Want.REDUCTS, 10**9)
    found = to_masks(first.reducts) + to_masks(rest.reducts)
    assert sorted(found) == sorted(to_masks(minimal_hitting_sets(cnf)))


@pytest.mark.parametrize("seed", range(8))
def test_matrices_of_many_bands_match_the_truth_table(seed):
    rng = random.Random(seed)
    width = rng.choice([20, 90])
    shortest = rng.randint(9, 13)
    clauses = random_clauses(rng, rng.sample(range(width), 20), 12_000, shortest, shortest)
    cnf = Cnf(to_words(clauses, width), width)
    query = Query(width, max_size=rng.choice([None, 19 - shortest]))
    expected = minimal_hitting_sets(cnf)
    expected = sorted(to_masks(expected[query.admits(expected)]))
    assert sorted(run_in_steps(cnf, query, 10**9)) == expected


def test_the_children_of_a_branch_hold_what_remains():
    f = families.random(24, 400, 0.4, seed=2)
    search = SearchTree(f.cnf(), Query(24))
    first = search.advance(search.root, Want.REDUCTS, 1)
    children = search.children(first)
    assert len(children) > len(first.remaining)
    rest = search.advance(children, Want.REDUCTS, 10**9)
    assert sorted(to_masks(first.reducts) + to_masks(rest.reducts)) == sorted(listed(f))


def test_tiny_buffers_lose_nothing(monkeypatch):
    cnf = families.ring(24).cnf()
    expected = sorted(run_in_steps(cnf, Query(24), 10**9))
    monkeypatch.setattr(tree, "_BATCH_WORDS", 0)
    monkeypatch.setattr(tree, "_STACK_NODES", 10)
    assert sorted(run_in_steps(cnf, Query(24), 10**9)) == expected
    assert sorted(run_in_steps(cnf, Query(24), 1)) == expected
    assert len(set(expected)) == 853  # the 24th Perrin number


def test_order_and_limit_do_not_depend_on_threads():
    f = families.ring(50)
    runs = [np.concatenate(list(f.batches(threads=n, limit=900_000))) for n in (1, 2, 5)]
    assert len(runs[0]) == 900_000
    assert all(np.array_equal(run, runs[0]) for run in runs)


def test_a_stream_says_whether_it_was_whole():
    f = families.matching(44)
    for options in ({"limit": 10}, {"time_limit": 0}):
        reducts = f.reducts(**options)
        assert len(list(reducts)) <= 10
        assert not reducts.complete
        with pytest.raises(rl.StoppedError):
            f.count(engine="search", **options)
    exact = families.matching(6).reducts(limit=8)
    assert len(list(exact)) == 8
    assert exact.complete


@pytest.mark.parametrize("seed", range(3))
def test_pairs_among_a_thousand_variables_match_brute_force(seed):
    rng = np.random.default_rng(seed)
    holds = rng.random((100, 1100)) < 0.75  # by clause and variable
    lacks = (~holds).astype(np.float32)
    pairs = np.argwhere(np.triu(lacks.T @ lacks == 0, 1)).tolist()
    assert len(pairs) > 100
    found = run_in_steps(Cnf(pack(holds), 1100), Query(1100, max_size=2), 10**7)
    assert sorted(found) == sorted(map(mask_of, pairs))
