"""Rules with a confidence, dominance rules, LEM2 and the fewest rules, against brute force."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

import roughlogic as rl
from roughlogic.analysis.rules import finding, lem2_goal, search_loop, searching
from roughlogic.analysis.rules.lem2_steps import explain_lem2

GAPS = [
    {},
    {"missing": "any"},
    {"missing": "lost"},
    {"missing": "lost", "wildcard": "*"},
    {"wildcard": "*"},
]


class Case:
    """A random table. A body is a tuple with a value for each attribute, or None."""

    def __init__(self, seed, options, rows=14, width=3):
        rng = np.random.default_rng(seed)
        pool = [0, 1, 2, 3][: 2 + seed % 3] * 4 + ["?"] + ["*"] * ("wildcard" in options)
        self.rows = [[pool[k] for k in row] for row in rng.integers(len(pool), size=(rows, width))]
        trend = [sum(cell for cell in row if isinstance(cell, int)) for row in self.rows]
        self.classes = np.clip((trend + rng.integers(-2, 2, rows)) // 2, 0, 2).tolist()
        self.options, self.names = options, [f"a{k}" for k in range(width)]
        self.ordered = options.get("notion") == "dominance"
        self.missing = options.get("missing", "any" if self.ordered else "value")
        self.universe = set(range(rows))

    def table(self, **options):
        cells = [[*row, d] for row, d in zip(self.rows, self.classes, strict=True)]
        return rl.Table.from_rows([*self.names, "d"], cells, id=None, **options)

    def rules(self, **options):
        return rl.rules(self.table(), **self.options, **options)

    def values(self, at):
        cells = dict.fromkeys(row[at] for row in self.rows)
        return [v for v in cells if v != "*" and (v != "?" or self.missing == "value")]

    def block(self, at, value, sign=0):
        def meets(cell):
            if cell == "*" or (cell == "?" and self.missing == "any"):
                return True
            return sign * (cell - value) >= 0 if sign else cell == value

        return {x for x in self.universe if meets(self.rows[x][at])}

    def matching(self, body, sign=0):
        blocks = [self.block(at, v, sign) for at, v in enumerate(body) if v is not None]
        return self.universe.intersection(*blocks)

    def body_of(self, x):
        return tuple(v if v in self.values(at) else None for at, v in enumerate(self.rows[x]))

    def concept(self, decision, sign=0):
        return {
            x
            for x, d in enumerate(self.classes)
            if (sign * (d - decision) >= 0 if sign else d == decision)
        }

    def minimal(self, confidence, support, most=9):
        """Map (body, decision, sign) of each minimal rule to its rows, and to the right ones."""
        found = {}
        bodies = list(product(*([None, *self.values(at)] for at in range(len(self.names)))))
        for sign in (1, -1) if self.ordered else (0,):
            good, matched = {}, {body: self.matching(body, sign) for body in bodies}
            for decision in set(self.classes):
                concept = self.concept(decision, sign)
                for body, rows in matched.items() if not sign or concept != self.universe else ():
                    if len(rows) >= support and len(rows & concept) >= confidence * len(rows):
                        good[body, decision, sign] = rows, rows & concept

            def as_weak(one, other, sign=sign):
                if one is None or other is None:
                    return one is None
                return sign * (other - one) >= 0 if sign else one == other

            for rule, rows in good.items():
                if sum(v is not None for v in rule[0]) <= most and not any(
                    o != rule and as_weak(rule[1], o[1]) and all(map(as_weak, o[0], rule[0]))
                    for o in good
                ):
                    found[rule] = rows
        return found

    def key(self, rule):
        def parsed(text):
            return text if text in (None, "?") else int(text.split()[-1])

        sign = {">": 1, "<": -1}.get(rule.decisions[0][0], 0)
        assert all(v[0] == rule.decisions[0][0] for v in rule.conditions.values() if sign)
        body = tuple(parsed(rule.conditions.get(name)) for name in self.names)
        return body, parsed(rule.decisions[0]), sign


def graded_case(seed):
    kinds = [*GAPS, *[{"notion": "dominance"}] * 3]
    case = Case(seed, kinds[seed % len(kinds)], rows=16, width=3 + (seed % 3 < 2))
    confidence = [1, Fraction(4, 5), 1, Fraction(2, 3), Fraction(9, 10)][seed // 2 % 5]
    return case, {"confidence": confidence, "support": [1, 1, 1, 1, 2, 3, 5][seed % 7]}


@pytest.mark.parametrize("seed", range(120))
def test_all_minimal_rules_that_meet_a_confidence_and_a_support(seed, monkeypatch):
    run = searching._run
    monkeypatch.setattr(searching, "_run", lambda *state, compiled: run(*state, seed % 11 < 5))
    monkeypatch.setattr(searching, "_RULES_AT_ONCE", 3)
    monkeypatch.setattr(search_loop, "_ROWS_AT_ONCE", 64 if seed % 11 < 5 else 1)  # 64 is compiled
    case, least = graded_case(seed)
    most = [None, 2, None, 0, None, None, 1, None, None, None, None, None, None][seed % 13]
    expected = case.minimal(**least, most=9 if most is None else most)
    rules = case.rules(**least, max_size=most)
    assert rules.complete
    assert Counter(map(case.key, rules)) == Counter(expected.keys())
    for rule in rules:
        (_, *conclusion), (rows, right) = case.key(rule), expected[case.key(rule)]
        assert (rule.support, rule.confidence) == (len(rows), len(right) / len(rows))
        assert rule.coverage == len(right) / len(case.concept(*conclusion))
    if len(rules) > 2:
        some = case.rules(**least, max_size=most, limit=2)
        assert (len(some), some.complete) == (2, False)
        assert case.rules(**least, max_size=most, limit=len(rules)).complete


@pytest.mark.parametrize("seed", range(40))
def test_exact_rules_with_gaps_are_local_reducts_and_match_new_rows_alike(seed, tmp_path):
    case, fresh = (Case(seed + shift, GAPS[seed % len(GAPS)], width=4) for shift in (0, 99))

    def decisions(body):
        return {case.classes[y] for y in case.matching(body)}

    expected = set()
    for whole in map(case.body_of, case.universe):
        enough = {
            b for b in product(*({None, v} for v in whole)) if decisions(b) == decisions(whole)
        }
        for body in enough:
            if not any((*body[:at], None, *body[at + 1 :]) in enough - {body} for at in range(4)):
                expected.add(body)
    rules = case.rules()
    assert Counter(case.key(rule)[0] for rule in rules) == Counter(expected)
    assert all(rule.support == len(case.matching(case.key(rule)[0])) for rule in rules)
    cover = case.rules(cover=True)
    assert set(map(str, cover)) <= set(map(str, rules))
    assert not cover.classify(case.table()).unclassified

    rules.save(tmp_path / "rules.csv")
    fresh.table().save(tmp_path / "new.csv")
    loaded = rl.RuleSet.load(tmp_path / "rules.csv")
    for table in (fresh.table(), rl.read_table(tmp_path / "new.csv", schema=loaded.schema)):
        supports, _ = loaded.classify(table).by_rule()
        assert supports == [len(fresh.matching(case.key(rule)[0])) for rule in rules]


def fewest(sets):
    sets = {frozenset(rows) for rows in sets}
    union, widest = set().union(*sets), [a for a in sets if not any(a < b for b in sets)]
    sizes = range(len(widest) + 1)
    return next(k for k in sizes if any(set().union(*c) == union for c in combinations(widest, k)))


@pytest.mark.parametrize("seed", range(60))
def test_covers_give_each_row_its_strongest_conclusion(seed):
    case, least = graded_case(seed)
    every, demands = case.minimal(**least), {}
    for (_, decision, sign), (_, right) in sorted(every.items(), key=lambda r: r[0][1] * r[0][2]):
        demands.update({(x, sign): decision for x in right})
    serves = {
        rule: {(x, rule[2]) for x in right if demands[x, rule[2]] == rule[1]}
        for rule, (_, right) in every.items()
    }
    for method in ("greedy", "smallest"):
        cover = case.rules(**least, cover=True, method=method)
        served = [serves[case.key(rule)] for rule in cover]
        times = Counter(demand for own in served for demand in own)
        assert cover.complete
        assert times.keys() == demands.keys()
        assert all(min(map(times.get, own)) == 1 for own in served)
    conclusions = {rule[1:] for rule in every}
    size = sum(fewest(serves[r] for r in every if r[1:] == own) for own in conclusions)
    assert (len(cover), cover.lower_bound, cover.optimal) == (size, size, True)


@pytest.mark.parametrize("seed", range(30))
def test_the_fewest_exact_rules(seed):
    case = Case(seed, GAPS[seed % len(GAPS)], rows=22, width=4)
    own = [{str(case.classes[y]) for y in case.matching(case.body_of(x))} for x in range(22)]

    def covered(rule):
        return {x for x in case.matching(case.key(rule)[0]) if own[x] == set(rule.decisions)}

    every, cover = case.rules(), case.rules(cover=True, method="smallest")
    conclusions = {rule.decisions for rule in every}
    size = sum(fewest(covered(r) for r in every if r.decisions == c) for c in conclusions)
    assert set().union(*map(covered, cover)) == case.universe
    assert set(map(str, cover)) <= set(map(str, every))
    assert (len(cover), cover.to_json()["lower_bound"], cover.optimal) == (size, size, True)


def test_a_cover_that_is_not_proved_smallest_says_so(monkeypatch, tmp_path):
    monkeypatch.setattr(finding, "_LARGEST_POOL", 3)
    case = Case(1, {}, rows=30, width=5)
    cover = case.rules(cover=True, method="smallest")
    assert (cover.complete, cover.optimal) == (True, False)
    assert "not proved fewest (stopped by too many minimal rules)" in cover.summary
    cover.save(tmp_path / "rules.csv")
    assert rl.RuleSet.load(tmp_path / "rules.csv").to_json() == cover.to_json()
    with pytest.raises(rl.TooLargeError, match="--support"):
        case.rules(cover=True, support=1)


def lem2(case, approximation):
    """Return the bodies, or None if the pairs run out, which the textbook does not foresee."""
    pairs = [(at, v) for at in range(len(case.names)) for v in case.values(at)]

    def rows(chosen):
        return case.universe.intersection(*(case.block(*pair) for pair in chosen))

    found, goal = [], set(approximation)
    while goal:
        chosen = []
        while not rows(chosen) <= approximation:
            free = [p for p in pairs if p[0] not in dict(chosen) and rows([p]) & goal]
            if not free:
                return None
            chosen.append(min(free, key=lambda p: (-len(rows([p]) & goal), len(rows([p])))))
            goal &= rows(chosen)
        for pair in list(chosen):
            if rows(set(chosen) - {pair}) <= approximation:
                chosen.remove(pair)
        found.append(chosen)
        goal = approximation.difference(*map(rows, found))
    for chosen in list(found):
        if set().union(*(rows(other) for other in found if other != chosen)) == approximation:
            found.remove(chosen)
    return {tuple(map(dict(chosen).get, range(len(case.names)))) for chosen in found}


@pytest.mark.parametrize("seed", range(80))
def test_lem2_follows_the_textbook(seed):
    case, certain = Case(seed, GAPS[seed % len(GAPS)], width=4), seed % 5 == 0
    rules = case.rules(cover=True, method="lem2", certain=certain)
    for decision in set(case.classes):
        concept = case.concept(decision)
        near = [case.matching(case.body_of(x)) for x in concept]
        lower = set().union(*(rows for rows in near if rows <= concept))
        wanted = [lower] if certain else [lower, set().union(*near)]
        own = [body for body, d, _ in map(case.key, rules) if d == decision]
        assert set().union(*map(case.matching, own)) == wanted[-1]
        if None not in (expected := [lem2(case, rows) for rows in wanted]):
            assert Counter(own) == Counter(set().union(*expected))
    steps = explain_lem2(case.table(), **case.options)
    assert steps.complete
    assert set(map(str, rules)) <= set(map(str, steps.rules))
    assert str(steps).count("The goal is {") == sum(
        len(covering["steps"]) for covering in steps.to_json()["coverings"]
    )


@pytest.mark.parametrize("seed", range(10))
def test_lem2s_shortcuts_for_large_tables_change_no_rule(seed, monkeypatch):
    monkeypatch.setattr(lem2_goal, "_SHORT", 4)
    monkeypatch.setattr(lem2_goal, "_FEW_ROWS", 1)
    monkeypatch.setattr(lem2_goal, "_FEW_ITEMS", 20 * (seed % 2))
    case = Case(seed, {}, rows=120, width=6)
    rules = case.rules(cover=True, method="lem2", certain=True)
    for decision in set(case.classes):
        concept = case.concept(decision)
        lower = {x for x in concept if case.matching(case.body_of(x)) <= concept}
        assert {body for body, d, _ in map(case.key, rules) if d == decision} == lem2(case, lower)


@pytest.mark.parametrize("seed", range(20))
def test_dominance_rules_are_saved_and_classify_between_their_bounds(seed, tmp_path):
    case, fresh = (Case(seed + shift, {"notion": "dominance"}) for shift in (0, 101))
    case.rules(confidence=[1, 0.8][seed % 2]).save(
        path := tmp_path / f"r.{['csv', 'json'][seed % 3 % 2]}"
    )
    rules, expected = rl.RuleSet.load(path), []
    for x in fresh.universe:
        fired = [r for r in rules if x in fresh.matching(*case.key(r)[::2])]
        fired = [r for r in fired if r.conditions] or fired
        claims = [(*case.key(r)[1:], round(r.support * r.confidence)) for r in fired]
        ends = [
            sign * max(sign * d for d, s, _ in claims if s == sign)
            for sign in {s for _, s, _ in claims}
        ]

        def merit(d, claims=claims):
            return sum(n for end, s, n in claims if s * (d - end) >= 0), case.classes.count(d), -d

        between = [d for d in set(case.classes) if ends and min(ends) <= d <= max(ends)]
        expected.append(str(max(between, key=merit)) if ends else None)
    assert rules.classify(fresh.table()).decisions == expected


def test_dominance_rules_speak_of_labels_costs_and_raw_numbers():
    rows = [["low", 9, "bad"], ["high", 9, "good"], ["low", 2, "good"], ["mid", 9, "bad"]]
    order = {"size": ["low", "mid", "high"], "d": ["bad", "good"]}
    table = rl.Table.from_rows(["size", "price", "d"], rows, order=order, minimize=["price"])
    rules = rl.rules(table, notion="dominance")
    assert set(map(str, rules)) == {
        "if size >= high then d >= good",
        "if price <= 2 then d >= good",
        "if size <= mid and price >= 9 then d <= bad",
    }
    fresh = [["MID", 1.5], ["low", 5], ["low", 20]]
    fresh = rl.Table.from_rows(["size", "price"], fresh, decision=None)
    assert rules.classify(fresh).decisions == ["good", None, "bad"]
    cut = rl.rules(rl.Cuts({"price": [4]}).apply(table), notion="dominance")
    assert "if price < 4 then d >= good" in set(map(str, cut))
    assert cut.classify(fresh).decisions == ["good", "bad", "bad"]
    with pytest.raises(rl.InputError, match="row 1, column 'size': 'huge' has no place"):
        rules.classify(rl.Table.from_rows(["size", "price"], [["huge", 1]], decision=None))


@pytest.mark.parametrize(
    "options",
    [
        {"support": 1},
        {"notion": "dominance"},
        {"notion": "dominance", "cover": True},
        {"cover": True, "confidence": 0.9},
        {"cover": True, "method": "lem2"},
        {"cover": True, "method": "smallest"},
    ],
)
def test_limits_are_labelled_and_no_attribute_is_needed(options):
    table = Case(2, {}).table()
    for limit in ({"time_limit": 0}, {"limit": 1}):
        found = rl.rules(table, **options, **limit)
        assert (found.complete, found.optimal, len(found) <= 1) == (False, False, True)
        assert "incomplete" in str(found)
    assert not any(rule.conditions for rule in rl.rules(table.select([]), **options))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "lem2"}, "--method needs --cover"),
        ({"cover": True, "method": "lem3"}, "did you mean 'lem2'"),
        ({"cover": True, "method": "lem2", "max_size": 0}, "lem2 does not go with --max-size"),
        ({"confidence": 0.9, "certain": True}, "--confidence does not go with --certain"),
        ({"prune": True, "cover": True}, "--prune does not go with --cover"),
        ({"confidence": 90}, "such as 0.9 or 90%"),
        ({"support": 0}, "the support must be a whole number, 1 or more"),
        ({"notion": "majority"}, "unknown notion of rules"),
    ],
)
def test_options_that_do_not_go_together(options, message):
    with pytest.raises(rl.InputError, match=message):
        rl.rules(Case(0, {}).table(), **options)
