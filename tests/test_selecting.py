"""`ReductSelector` and `ReductEnsemble`."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import estimator_checks

import roughlogic as rl
from roughlogic.sklearn import ReductEnsemble, ReductSelector
from roughlogic.sklearn.merit import HeldOutLoss


@pytest.fixture(scope="module")
def noisy():
    """The class follows from `size` and `colour`, but for one row in twenty."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(300, 5)), columns=["n1", "n2", "size", "n3", "n4"])
    X["colour"], X["serial"] = rng.choice(["red", "green"], 300), [f"r{k}" for k in range(300)]
    y = ((X["size"] > 0) & (X["colour"] == "red")) ^ (rng.random(300) < 0.05)
    return X.assign(flat=1.0, n1=X["n1"].where(rng.random(300) < 0.9)), y


def chosen(X, y, **options):
    return set(ReductSelector(**options).fit(X, y).get_feature_names_out())


@pytest.mark.filterwarnings("ignore::UserWarning")
@estimator_checks.parametrize_with_checks([ReductEnsemble(4)])
def test_scikit_learn_accepts(estimator, check):
    check(estimator)


def test_the_held_out_loss_follows_its_definition():
    rng = np.random.default_rng(1)
    X, y = rng.normal(size=(30, 4)), rng.integers(3, size=30)
    loss = HeldOutLoss(rl.Table.from_arrays(X, y))

    def defined(columns):
        Z, truth = (X / X.std(axis=0))[:, columns], np.eye(3)[y]
        likeness = np.exp(-1.5 / len(columns) ** 0.5 * abs(Z[:, None] - Z).sum(axis=2))
        np.fill_diagonal(likeness, 0)
        return ((likeness @ truth / likeness.sum(axis=1)[:, None] - truth) ** 2).sum() / 30

    assert loss.of(0b1110) == pytest.approx(defined([1, 2, 3]), rel=1e-4)
    assert loss.changed(0b0011, [0, 3]) == pytest.approx([defined([1]), defined([0, 1, 3])], 1e-4)


def test_the_default_finds_what_matters_among_noise(noisy):
    assert chosen(*noisy) == {"size", "colour"}
    assert len(chosen(noisy[0].assign(copy=noisy[0]["size"]), noisy[1])) == 2
    assert len(chosen(*noisy, epsilon=0.9)) == 1
    assert chosen(*noisy, require=["n2"]) >= {"n2", "size", "colour"}
    assert "size" not in chosen(*noisy, forbid=["size"])


def test_the_default_finds_columns_that_matter_only_together():
    X = np.random.default_rng(0).normal(size=(400, 20))
    assert chosen(X, (X[:, 7] > 0) ^ (X[:, 13] > 0)) == {"x7", "x13"}


@pytest.mark.parametrize("options", [{}, {"notion": "majority"}])
@pytest.mark.parametrize("size", [1, 3, 8])
def test_the_number_of_columns_is_as_asked(noisy, size, options):
    assert len(chosen(*noisy, n_features_to_select=size, **options)) == size


@pytest.mark.parametrize(
    "options",
    [{"notion": "majority", "epsilon": 0.3}, {"fuzzy": 2, "epsilon": 0.2}, {"radius": 0.1}],
)
def test_a_notion_or_a_relation_gives_a_smallest_reduct(noisy, options):
    X, y = noisy[0].iloc[:60, 1:6].round(), noisy[1][:60]
    function = rl.discernibility(rl.Table.from_arrays(X, y, X.columns), **options)
    names = chosen(X, y, **options)
    assert function.holds(names) and not any(map(function.holds, combinations(X, len(names) - 1)))


@pytest.mark.parametrize("options", [{}, {"notion": "positive-region"}])
def test_the_order_of_the_columns_changes_nothing(options):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(2, size=(12, 6)), columns=list("abcdef"))
    X, y = X.assign(g=X["a"], h=1 - X["b"]), X["a"] & X["b"]
    found = {frozenset(chosen(X[rng.permutation(X.columns)], y, **options)) for _ in range(6)}
    assert len(found) == 1


def test_a_tie_among_smallest_reducts_goes_by_merit(noisy):
    assert chosen(noisy[0][["n2", "size", "n3"]], noisy[1], notion="positive-region") == {"size"}


def test_what_cannot_be_meant_is_refused(noisy):
    X, y = noisy
    for estimator in ReductSelector(), ReductSelector("majority"), ReductEnsemble():
        with pytest.raises(ValueError, match="continuous"):
            estimator.fit(X, X["size"])
    with pytest.raises(ValueError, match="continuous"):
        ReductSelector().fit(*load_diabetes(return_X_y=True))
    with pytest.raises(ValueError, match="from 1 to 8"):
        chosen(X, y, n_features_to_select=9)
    with pytest.raises(ValueError, match="no epsilon"):
        chosen(X, y, n_features_to_select=2, epsilon=0.1)
    with pytest.raises(ValueError, match="below 1"):
        chosen(X, y, epsilon=1)


def test_running_out_of_time_leaves_an_answer_and_a_warning(noisy):
    with pytest.warns(ConvergenceWarning):
        assert len(chosen(*noisy, time_limit=0, n_features_to_select=3)) == 3
    with pytest.warns(ConvergenceWarning):
        assert len(ReductEnsemble(time_limit=0).fit(*noisy).reducts_) == 1


def test_the_ensemble_predicts_and_ranks(noisy):
    X, y = noisy
    ensemble = ReductEnsemble(20).fit(X[:200], y[:200])
    assert ensemble.score(X[200:], y[200:]) > 0.85
    assert set(X.columns[np.argsort(ensemble.feature_importances_)[-2:]]) == {"size", "colour"}
    assert not any("flat" in reduct for reduct in ensemble.reducts_)
    backward = ReductEnsemble(20).fit(X.iloc[:200, ::-1], y[:200])
    assert (backward.predict_proba(X.iloc[:, ::-1]) == ensemble.predict_proba(X)).all()


def test_the_ensemble_codes_each_new_row_by_the_schema():
    X = pd.DataFrame({"dose": [1.5, 2.5, 8, 9] * 2, "kind": ["Red"] * 4 + ["Blue"] * 4})
    ensemble = ReductEnsemble(10).fit(X, list("aabbccdd"))
    new = pd.DataFrame(
        {"dose": ["1.50", "100", "unknown", None], "kind": ["red", "BLUE", "x", None]}
    )
    shares = ensemble.predict_proba(new)
    assert ensemble.predict(new)[:2].tolist() == ["a", "d"]
    for row in range(4):
        assert (ensemble.predict_proba(new[row : row + 1]) == shares[row]).all()


def test_the_ensemble_is_the_same_on_any_number_of_threads(noisy):
    X, y = noisy
    one, three = (ReductEnsemble(8, threads=k).fit(X[:200], y[:200]) for k in (1, 3))
    assert one.reducts_ == three.reducts_
    assert (one.predict_proba(X[200:]) == three.predict_proba(X[200:])).all()
