import itertools
import math
import os
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import ConvergenceWarning

import roughlogic as rl
from roughlogic.analysis.learning import pruning, scan, scan_kernel
from roughlogic.analysis.learning.bins import Bins
from roughlogic.analysis.learning.wording import round_number
from roughlogic.errors import InputError, TooLargeError
from roughlogic.sklearn import RuleClassifier


def patients(rows, seed=0):
    """Return rows with missing cells, their labels, and each row's true chance of "ill"."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "age": rng.integers(18, 90, rows).astype(float),
            "dose": rng.normal(size=rows).round(3),
            "ward": rng.choice(list("abcdef"), rows),
            "noise": rng.random(rows).round(3),
        }
    )
    X.loc[rng.random(rows) < 0.1, "dose"] = np.nan
    risky = ((X.age >= 60) & X.ward.isin(["a", "b"])) | X.dose.isna() | (X.dose > 1)
    chance = np.where(risky, 0.85, 0.1)
    return X, pd.Series(np.where(rng.random(rows) < chance, "ill", "well"), name="state"), chance


def words(found):
    return [(str(rule), rule.points) for rule in found]


@pytest.mark.parametrize("seed", range(40))
def test_the_scan_finds_the_best_threshold_and_states_its_worth(seed):
    rng = np.random.default_rng(seed)
    sizes, ordered = rng.integers(1, 7, 4), np.array([True, True, False, False])
    cells = np.array([rng.integers(size + 2, size=40) for size in sizes], np.uint8)
    cells[:2] += cells[:2] == sizes[:2, None]  # ordered columns have no "other" bin
    rows, slopes = np.flatnonzero(rng.random(40) < 0.7), rng.random((40, 2)) - [0.45, 0]
    terms = scan.Terms(slopes, slopes[:, 1].sum(), 0.1, 0.4, 0.0, int(rng.integers(1, 6)))

    def worth(column, allowed):
        held = rows[allowed[cells[column, rows]]]
        slope, curve = slopes[held].sum(axis=0)
        if slope <= terms.lasso or not terms.least_rows <= len(held) < len(rows):
            return -math.inf
        return (slope - terms.lasso) ** 2 / 2 / (curve * (1 - curve / terms.curvature) + 0.4)

    for run in scan.scan, scan_kernel.scan:
        space = np.zeros((4, 256), bool), np.zeros((4, 256, 4)), np.zeros(256, np.int64)
        best = scan.Best(np.zeros(4), np.zeros(4), *space)
        run(Bins(cells, sizes, ordered), rows, terms, best)
        for column in np.flatnonzero(best.worth > -math.inf):
            assert best.worth[column] == pytest.approx(worth(column, best.allowed[column]))
        for column, size in enumerate(sizes[:2]):
            own, used = np.arange(size + 2), np.setdiff1d(cells[column, rows], size + 1)
            tests = [own == size + 1, *(own < cut for cut in used[1:])]
            tests += [(cut <= own) & (own < size) for cut in used[1:]]
            assert best.worth[column] == pytest.approx(max(worth(column, t) for t in tests))


def test_probabilities_are_near_the_true_ones_with_few_rules():
    model = RuleClassifier().fit(*patients(2000)[:2])
    X, _, chance = patients(2000, seed=1)
    assert abs(model.predict_proba(X)[:, 0] - chance).mean() < 0.05
    assert len(model.rules_) <= 8


def test_a_clean_concept_comes_back_in_its_own_words():
    X = patients(600)[0]
    found = RuleClassifier().fit(X, np.where((X.age >= 60) & (X.ward == "b"), "ill", "well")).rules_
    assert [str(rule) for rule in found] == ["if age >= 59.5 and ward = b then class = ill"]


def test_figures_are_counted_on_the_real_rows_whatever_their_weights():
    X, y, _ = patients(500)
    found = RuleClassifier(class_weight="balanced").fit(X, y, np.arange(500) % 3).rules_
    rows = found.classify(rl.Table.from_frame(X, decision=None, id=None)).to_json()["rows"]
    assert len(found)
    for number, rule in enumerate(found, 1):
        labels = y[[number in row["fired"] for row in rows]]
        assert rule.support == len(labels)
        assert rule.confidence == pytest.approx((labels == rule.decisions[0]).mean())


def test_the_command_and_the_estimator_give_one_model_on_any_number_of_threads(tmp_path):
    X, y, _ = patients(3000)
    X.assign(state=y).to_csv(tmp_path / "patients.csv", index=False)
    model = RuleClassifier().fit(X, y)
    for threads in "12":
        arguments = "rules", "patients.csv", "--prune", "-o", f"{threads}.json"
        environment = os.environ | {"OPENBLAS_NUM_THREADS": threads}
        command = [sys.executable, "-m", "roughlogic", *arguments]
        subprocess.run(command, cwd=tmp_path, env=environment, check=True)
        saved = rl.RuleSet.load(tmp_path / f"{threads}.json")
        assert (words(saved), saved.base) == (words(model.rules_), model.rules_.base)


def test_shuffled_labels_and_ids_give_almost_no_rules():
    X, y, _ = patients(300)
    X["code"] = [f"p{row}" for row in range(len(X))]
    shuffles = [np.random.default_rng(seed).permutation(y) for seed in range(12)]
    assert np.mean([len(RuleClassifier().fit(X, labels).rules_) for labels in shuffles]) < 0.5


@pytest.mark.parametrize("values", [2, 1000])
def test_columns_that_matter_only_together_are_found(values):
    X = np.random.default_rng(0).integers(values, size=(1200, 20))
    y = (X[:, 7] < values / 2) ^ (X[:, 15] < values / 2)
    assert RuleClassifier().fit(X[:600], y[:600]).score(X[600:], y[600:]) > 0.95


def test_a_rare_class_survives_sampling_and_keeps_its_share(monkeypatch):
    monkeypatch.setattr(pruning, "_MOST_ROWS", 1000)
    rng = np.random.default_rng(0)
    X = rng.random((20_000, 2))
    y = np.where(X[:, 0] > 0.995, "rare", np.where(rng.random(len(X)) < 0.2, "some", "most"))
    shares = RuleClassifier().fit(X, y).predict_proba([[0.5, 0.5], [0.999, 0.5]])
    assert shares[0] == pytest.approx([0.8, 0, 0.2], abs=0.05)
    assert shares[1].argmax() == 1


def test_weights_move_the_answer_but_their_scale_does_not():
    X, y, _ = patients(800)
    weights = np.where(y == "ill", 50.0, 2.0)
    model = RuleClassifier().fit(X, y, weights)
    assert (model.predict(X) == "ill").mean() > 0.8
    assert words(RuleClassifier().fit(X, y, weights / 1024).rules_) == words(model.rules_)
    assert words(RuleClassifier(class_weight={"ill": 25}).fit(X, y).rules_) == words(model.rules_)


def test_the_limits_hold():
    found = RuleClassifier(max_size=1, limit=2, support=200).fit(*patients(1000)[:2]).rules_
    assert found.complete
    assert len(found) == 2
    assert all(len(rule.conditions) == 1 and rule.support >= 200 for rule in found)


def test_a_fit_has_a_time_limit_of_its_own(monkeypatch):
    monkeypatch.setattr(pruning, "DEFAULT_SECONDS", 0)
    X, y, _ = patients(200)
    with pytest.warns(ConvergenceWarning):
        model = RuleClassifier().fit(X, y)
    assert not model.rules_.complete
    assert model.predict_proba(X)[0, 0] == pytest.approx((y == "ill").mean(), abs=0.01)


def test_infinities_and_empty_columns_are_taken():
    X = pd.DataFrame({"x": [1, 2, np.inf] * 20, "empty": np.nan, "same": "a"})
    model = RuleClassifier().fit(X, X.x > 2)
    assert model.predict(X).tolist() == (X.x > 2).tolist()


def test_what_cannot_be_done_is_refused():
    X, y, _ = patients(600)
    with pytest.raises(TooLargeError, match="600 classes"):
        rl.rules(rl.Table.from_arrays(X, range(600)), prune=True)
    with pytest.raises(InputError, match="certain is for exact rules"):
        RuleClassifier(prune=True, certain=True).fit(X, y)
    with pytest.raises(InputError, match="for pruned rules"):
        RuleClassifier(cover=True, class_weight="balanced").fit(X, y)


def test_a_threshold_lies_inside_its_gap():
    numbers = sorted(map(Decimal, ["-1e300", "-3", "0", "1e-300", "0.1", "0.10000001", "7", "1e9"]))
    for low, high in itertools.combinations(numbers, 2):
        assert low < round_number(low, high) < high
