import csv
import json
import subprocess
import sys
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

import roughlogic as rl
from roughlogic.analysis.rules import RuleSet, exact, matching, minimal, searching, tally, voting
from tests.oracle import Oracle, random_oracle

RELATIONS = [{}, {"missing": "any"}, {"missing": "any", "similar": Fraction(2, 3)}]


def oracle_for(seed):
    return random_oracle(seed, rows=14, values=4, gaps=0.12, **RELATIONS[seed % 3])


def expected_rules(oracle):
    """Map the conditions of each minimal rule to the rows that match them."""
    found = {}
    for x, row in enumerate(oracle.rows):
        for reduct in oracle.reducts(row=x):
            places = [int(name[1:]) - 1 for name in reduct]
            body = frozenset((f"a{a + 1}", "?" if row[a] is None else str(row[a])) for a in places)
            found[body] = oracle.neighbours(places, x)
    return found


def bodies(rules):
    return [frozenset(rule.conditions.items()) for rule in rules]


def check_figures(oracle, rules, expected):
    for body, rule in zip(bodies(rules), rules, strict=True):
        counts = Counter(str(oracle.decisions[y]) for y in expected[body])
        assert rule.support == counts.total()
        assert rule.shares == {name: rows / counts.total() for name, rows in counts.items()}
        assert list(rule.decisions) == sorted(counts)
        assert rule.coverage == rule.support / sum(str(d) in counts for d in oracle.decisions)


@pytest.fixture(params=["python", "compiled, in small pieces", "by subsets", "by search"])
def either_path(request, monkeypatch):
    def by_subsets(examples, *_):
        return request.param == "by subsets" and examples.relation.partitions()

    monkeypatch.setattr(exact, "subsets_are_quicker", by_subsets)
    if request.param == "by search":
        monkeypatch.setattr(searching, "_EXAMPLES_A_PAIR", 0)
        monkeypatch.setattr(searching, "_RULES_AT_ONCE", 2)
    if request.param != "python":
        monkeypatch.setattr(minimal, "_FEW_EXAMPLES", 0)
        monkeypatch.setattr(minimal, "_EXAMPLES_A_TASK", 2)
        monkeypatch.setattr(exact, "_CELLS_AT_ONCE", 20)
        monkeypatch.setattr(matching, "_FEW_VALUES", 0)


@pytest.mark.parametrize("seed", range(90))
def test_all_minimal_rules_are_the_local_reducts_once_each(seed, either_path):
    oracle = oracle_for(seed)
    expected, table = expected_rules(oracle), oracle.table()
    rules = rl.rules(table, **oracle.options)
    assert rules.complete
    assert Counter(bodies(rules)) == Counter(expected.keys())
    check_figures(oracle, rules, expected)
    order = [(not rule.certain, -rule.support, len(rule.conditions)) for rule in rules]
    assert order == sorted(order)

    some = rl.rules(table, certain=True, max_size=2, **oracle.options)
    wanted = [rule for rule in rules if rule.certain and len(rule.conditions) <= 2]
    assert Counter(map(str, some)) == Counter(map(str, wanted))


@pytest.mark.parametrize("seed", range(90))
def test_a_cover_has_minimal_rules_for_every_row_that_can_have_one_and_none_to_spare(seed):
    oracle = oracle_for(seed)
    expected = expected_rules(oracle)
    certain, most = seed % 4 == 0, [None, None, None, 1, 2][seed % 5]
    cover = rl.rules(oracle.table(), cover=True, certain=certain, max_size=most, **oracle.options)
    assert cover.complete
    check_figures(oracle, cover, expected)

    def own(x):
        return set(oracle.shares(oracle.everything, x))

    covered = [
        {x for x in expected[body] if own(x) == set(map(int, rule.decisions))}
        for body, rule in zip(bodies(cover), cover, strict=True)
    ]
    times = Counter(x for rows in covered for x in rows)
    for x in oracle.universe:
        if min(map(len, oracle.reducts(row=x))) <= (most or 9) and not (
            certain and own(x) - {oracle.decisions[x]}
        ):
            assert times[x]
    assert all(min(times[x] for x in rows) == 1 for rows in covered)
    assert all(len(rule.conditions) <= (most or 9) and rule.certain >= certain for rule in cover)


def test_a_cover_of_a_long_table_is_grown_from_samples_and_stays_minimal(monkeypatch):
    monkeypatch.setattr("roughlogic.analysis.rules.cover._LONG", 1)
    monkeypatch.setattr("roughlogic.analysis.rules.cover._SAMPLED", 2)
    rng = np.random.default_rng(4)
    table = rl.Table.from_arrays(rng.integers(4, size=(900, 6)), rng.integers(3, size=900))
    cover = rl.rules(table, cover=True)
    assert set(bodies(cover)) <= set(bodies(rl.rules(table)))
    assert not cover.classify(table).unclassified


def test_columns_on_both_sides_of_a_word_boundary():
    oracle = random_oracle(3, rows=20, width=4)
    places = [0, 63, 64, 130][: len(oracle.everything)]
    wide = np.zeros((len(oracle.rows), 140), int)
    wide[:, places] = oracle.rows
    names = [f"c{k}" for k in range(140)]
    for a, place in enumerate(places):
        names[place] = f"a{a + 1}"
    table = rl.Table.from_arrays(wide, oracle.decisions, names)
    assert set(bodies(rl.rules(table))) == set(expected_rules(oracle))
    assert set(bodies(rl.rules(table, cover=True))) <= set(expected_rules(oracle))


def test_many_rows_are_counted_and_classified_in_pieces(monkeypatch):
    monkeypatch.setattr(matching, "_MOST_ROWS", 100)
    monkeypatch.setattr(matching, "_WORDS_AT_ONCE", 16)
    monkeypatch.setattr(voting, "_MOST_VOTES", 3000)
    rng = np.random.default_rng(0)
    X = rng.integers(6, size=(20_000, 6))
    y = (X[:, 0] + X[:, 1] * (X[:, 2] > 2)) % 3
    table = rl.Table.from_arrays(X, y)
    cover = rl.rules(table, cover=True)
    for rule in cover:
        match = np.all([X[:, int(a[1:]) - 1] == int(v) for a, v in rule.conditions.items()], axis=0)
        assert Counter(map(str, y[match])) == {rule.decisions[0]: rule.support}
    assert cover.classify(table).decisions == list(map(str, y))


def test_a_row_outside_the_positive_region_gives_no_certain_rule():
    table = Oracle.parse("0>0 1>0 1>1").table()
    assert list(map(str, rl.rules(table))) == [
        "if a1 = 0 then d = 0",
        "always d = 0 (67%) or 1 (33%)",
    ]
    assert bodies(rl.rules(table, certain=True)) == [{("a1", "0")}]


def test_rules_come_from_the_full_table_not_from_a_reduct():
    table = Oracle.parse("00>0 11>1 21>0").table()
    assert list(rl.discernibility(table).reducts()) == [{"a1"}]
    assert {("a2", "0")} in bodies(rl.rules(table))


@pytest.mark.parametrize("cover", [False, True])
def test_limits_are_labelled_and_threads_change_nothing(cover, either_path):
    rng = np.random.default_rng(1)
    table = rl.Table.from_arrays(rng.integers(3, size=(60, 6)), rng.integers(3, size=60))
    whole = rl.rules(table, cover=cover, threads=1)
    assert list(rl.rules(table, cover=cover, threads=3)) == list(whole)
    assert rl.rules(table, cover=cover, limit=len(whole)).complete

    first, again = (rl.rules(table, cover=cover, limit=9, threads=n) for n in (1, 3))
    assert list(first) == list(again)
    assert len(first) == 9
    assert set(bodies(first)) < set(bodies(whole))
    for partial in (first, rl.rules(table, cover=cover, time_limit=0)):
        assert partial.to_json()["complete"] is False
        assert "incomplete" in repr(partial)
        assert "incomplete" in partial._repr_html_()


def test_too_many_rules_are_refused_with_a_way_out(monkeypatch):
    monkeypatch.setattr(tally, "MOST_RULES", 1)
    with pytest.raises(rl.TooLargeError, match="--cover"):
        rl.rules(Oracle.parse("0>0 1>1").table())


def test_rules_need_a_decision_but_no_attribute():
    with pytest.raises(rl.InputError, match="need a decision"):
        rl.rules(rl.Table.from_arrays([[1], [2]]))
    table = Oracle.parse("0>0 1>1").table().select([])
    for cover in (False, True):
        assert bodies(rl.rules(table, cover=cover)) == [set()]


def test_a_small_table_does_not_load_the_compiler():
    script = (
        "import sys, roughlogic as rl; t = rl.read_table('examples/weather.csv');"
        "rl.rules(t).classify(t); rl.rules(t, cover=True); rl.compare(t);"
        "sys.exit('llvmlite' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=rl.__path__[0] + "/..")


@pytest.mark.parametrize("seed", range(60))
def test_new_rows_go_by_the_vote_of_the_narrowest_matching_rules(seed):
    oracle, rng = oracle_for(seed), np.random.default_rng(seed)
    rules = rl.rules(oracle.table(), cover=seed % 2 == 0, **oracle.options)
    fresh = rng.choice([None, -1, 0, 1, 2, 3, 4], (30, len(oracle.everything))).tolist()

    def meets(row, name, value):
        a = int(name[1:]) - 1
        if row[a] is None or value == "?":
            return oracle.missing == "any" or (row[a] is None and value == "?")
        cells = [other[a] for other in oracle.rows if other[a] is not None]
        return abs(row[a] - int(value)) <= (1 - (oracle.similar or 1)) * (max(cells) - min(cells))

    expected = []
    for row in fresh:
        matching = [r for r in rules if all(meets(row, *c) for c in r.conditions.items())]
        votes = Counter()
        for rule in matching:
            if len(rule.decisions) == min(len(other.decisions) for other in matching):
                votes.update({d: round(share * rule.support) for d, share in rule.shares.items()})
        ranked = sorted(votes, key=lambda d: (-votes[d], -oracle.decisions.count(int(d)), d))
        expected.append(ranked[0] if ranked else None)
    assert rules.classify(Oracle(fresh, None).table()).decisions == expected


def test_an_uncertain_rule_does_not_outvote_a_certain_one():
    table = Oracle.parse("0>0 0>0 0>0 0>1 1>1").table()
    assert rl.rules(table).classify(table).decisions == ["0", "0", "0", "0", "1"]


def new_rows(header, *rows, **options):
    return rl.Table.from_rows(header, rows, **{"decision": None} | options)


def test_new_rows_may_be_spelled_and_ordered_otherwise():
    rows = [["Red", 1, "2024-01-31", "a"], ["Blue", 2, "2024-02-20", "b"]]
    rules = rl.rules(rl.Table.from_rows(["colour", "size", "day", "d"], rows))
    fresh = new_rows(
        ["day", "d", "size", "colour"],
        ["31/01/2024", "A", "1.0", "RED"],
        ["01/03/2024", "b", "3", "green"],
    )
    result = rules.classify(fresh)
    assert (result.decisions, result.unclassified, result.accuracy) == (["a", None], ["2"], 1)
    assert result.to_json()["rows"] == [
        {"row": "1", "decision": "a", "share": 1, "rules": 3, "fired": [1, 2, 3]},
        {"row": "2", "decision": None, "share": None, "rules": 0, "fired": []},
    ]
    assert "no rule applies" in repr(result)
    assert result.to_frame("polars")["decision"].to_list() == ["a", None]


def test_spellings_that_were_kept_apart_stay_apart():
    table = rl.Table.from_rows(["gene", "d"], [["Aa", 0], ["aa", 1], ["aa", 0]], case="keep")
    result = rl.rules(table, certain=True).classify(new_rows(["gene"], ["aa"]))
    assert result.decisions == [None]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (lambda: new_rows(["a"], [1]), "the table lacks: unknown column 'a1'"),
        (lambda: new_rows(["a1"], [1], ["many"]), "row 2, column 'a1': 'many' is no number"),
    ],
)
def test_new_rows_that_do_not_fit(table, message):
    rules = rl.rules(Oracle.parse("0>0 9>1").table(), similar=0.8)
    with pytest.raises(rl.InputError, match=message):
        rules.classify(table())


@pytest.mark.parametrize(
    ("closed", "wording"),
    [
        ("left", ["x < 3", "3 <= x < 6", "x >= 6", "x is missing"]),
        ("right", ["x <= 3", "3 < x <= 6", "x > 6", "x is missing"]),
    ],
)
def test_rules_read_in_the_units_of_the_table(closed, wording):
    table = rl.Table.from_rows(["x", "d"], [[0, "a"], [4, "b"], [9, "c"], ["?", "d"]])
    binned = rl.discretize(table, "width:3", closed=closed).table
    rules = rl.rules(binned)
    assert list(map(str, rules)) == [
        f"if {w} then d = {d}" for w, d in zip(wording, "abcd", strict=True)
    ]
    on_cuts = rules.classify(new_rows(["x"], [3], [6], [-50], ["?"])).decisions
    assert on_cuts == list("bcad" if closed == "left" else "abad")
    assert rules.classify(binned).accuracy == 1


def test_a_unit_is_shown_and_new_rows_may_not_have_another(tmp_path):
    binned = rl.discretize(rl.Table.from_rows(["price", "d"], [["$1", "a"], ["$9", "b"]]), "naive")
    binned.cuts.save(tmp_path / "cuts.json")
    rl.rules(binned.table).save(tmp_path / "rules.csv")
    cuts, rules = binned.cuts.load(tmp_path / "cuts.json"), RuleSet.load(tmp_path / "rules.csv")
    assert str(rules[0]) == "if price ($) < 5 then d = a"
    assert rules.classify(new_rows(["price"], [7])).decisions == ["b"]
    for use in (cuts.apply, rules.classify):
        with pytest.raises(rl.InputError, match="is in € here"):
            use(new_rows(["price"], ["€7"]))


def awkward_table():
    rows = [
        ["=1+1", 0, "a,b", 0.1, "x | y"],
        ["<b>", 1, 'say "hi"', 0.2, "-z\\"],
        ["<b>", 1, 'say "hi"', 0.2, "x | y"],
        ["<b>", 1, 'say "hi"', 0.2, "x | y"],
        ["颜色", 10, "?", 0.9, "@w"],
        ["two\nlines", 4, "\x1b[0m", 0.5, "x | y"],
    ]
    return rl.Table.from_rows(["=name", "support", "conditions", "roughlogic", "shares"], rows)


@pytest.mark.parametrize("ending", ["csv", "json"])
@pytest.mark.parametrize("options", [{}, {"similar": "2/3"}, {"limit": 0}, {"cover": True}])
def test_saved_rules_load_again_whole(ending, options, tmp_path):
    raw = awkward_table()
    rules = rl.rules(rl.discretize(raw, "width:3", columns=["support"]).table, **options)
    rules.save(tmp_path / f"rules.{ending}")
    loaded = RuleSet.load(tmp_path / f"rules.{ending}")
    assert list(loaded) == list(rules)
    assert loaded.to_json() == rules.to_json()
    assert loaded.vocabulary == rules.vocabulary
    assert loaded.classify(raw).to_json() == rules.classify(raw).to_json()
    assert len(loaded.to_frame()) == len(loaded.to_frame("polars")) == len(rules)


def test_names_stay_text(tmp_path):
    rules = rl.rules(awkward_table())
    rules.save(tmp_path / "rules.csv")
    with (tmp_path / "rules.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert "'=1+1" in cells
    assert not any(cell.startswith(("=", "@", "-")) for cell in cells)
    assert "&lt;b&gt;" in rules._repr_html_()
    assert "<b>" not in rules._repr_html_()
    assert "\\x1b" in repr(rules)
    assert "\x1b" not in repr(rules)


def test_a_frame_has_a_row_for_each_rule():
    frame = rl.rules(Oracle.parse("00>0 10>0 10>1").table()).to_frame("polars")
    assert frame.columns == ["rule", "a1", "d", "shares", "support", "coverage", "confidence"]
    assert frame.rows() == [
        ("1", "0", "0", "1", 1, 0.5, 1),
        ("2", None, "0 | 1", "0.6667 | 0.3333", 3, 1, 1),
    ]


ABOUT = (
    '"format": "roughlogic-rules", "version": 1, "count": 2, "complete": true, "decision": "d", '
    '"classes": {"no": 3, "yes": 1}, "vocabulary": {"attributes": ["x"], "missing": "value", '
    '"closed": "left", "cuts": {"x": ["2.5"]}, "within": {}, "spelled": []}, "assumptions": {}'
)
VERSION_1 = {
    "json": "{"
    + ABOUT
    + """, "rules": [
{"conditions": {"x": "(-inf, 2.5)"}, "decisions": ["no"], "shares": {"no": 1.0}, "support": 2},
{"conditions": {}, "decisions": ["no", "yes"], "shares": {"no": 0.75, "yes": 0.25}, "support": 4}
]}""",
    "csv": 'x,d,shares,support,coverage,roughlogic\n"(-inf, 2.5)",no,1,2,0.67,"{'
    + ABOUT.replace('"', '""')
    + '}"\n,no | yes,0.75 | 0.25,4,1.0,\n',
}


@pytest.mark.parametrize("ending", VERSION_1)
def test_version_1_loads(ending, tmp_path):
    (path := tmp_path / f"rules.{ending}").write_text(VERSION_1[ending])
    assert list(map(str, RuleSet.load(path))) == [
        "if x < 2.5 then d = no",
        "always d = no (75%) or yes (25%)",
    ]


@pytest.mark.parametrize("ending", VERSION_1)
def test_a_damaged_file_loads_or_is_refused_by_name(ending, tmp_path):
    text, path = VERSION_1[ending], tmp_path / f"rules.{ending}"
    damaged = [text[:end] for end in range(0, len(text), 7)]
    damaged += [text[:at] + text[at + 1 :] for at in range(len(text))]
    if ending == "json":
        damaged += map(json.dumps, each_value_replaced(json.loads(text)))
    refused = 0
    for variant in damaged:
        path.write_text(variant)
        try:
            rules = RuleSet.load(path)
        except rl.InputError as error:
            assert str(error).startswith(str(path))
            refused += 1
        else:
            assert len(rules.to_json()["rules"]) == len(list(rules)) == len(rules.to_frame())
            assert len(rules.classify(new_rows(["x", ""], ["?", "?"])).decisions) == 1
    assert refused > len(damaged) / 2


def each_value_replaced(content):
    yield from (None, -1, 1e308, "text", [], [[]], {}, {"x": {}})
    if isinstance(content, dict):
        for key, value in content.items():
            yield from (content | {key: other} for other in each_value_replaced(value))
    elif isinstance(content, list):
        for k, value in enumerate(content):
            yield from ([*content[:k], v, *content[k + 1 :]] for v in each_value_replaced(value))


def test_a_later_version_is_refused(tmp_path):
    (path := tmp_path / "rules.json").write_text(VERSION_1["json"].replace(": 1,", ": 3,"))
    with pytest.raises(rl.InputError, match="version 3"):
        RuleSet.load(path)


def test_a_tall_table_has_the_same_rules_by_any_way_and_a_limit_leaves_no_class_out(monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.integers(3, size=(1500, 10))
    table = rl.Table.from_arrays(X, (X[:, :3].sum(axis=1) + rng.integers(2, size=1500)) > 3)
    searched = sorted(map(repr, rl.rules(table)))
    assert {rule.decisions for rule in rl.rules(table, limit=20)} >= {("False",), ("True",)}
    monkeypatch.setattr(searching, "_MOST_CONCLUSIONS", 0)
    assert searched == sorted(map(repr, rl.rules(table)))
