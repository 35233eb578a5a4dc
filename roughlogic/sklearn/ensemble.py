"""Many approximate reducts vote, and rank the columns."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.validation import check_is_fitted, check_random_state

from roughlogic.approximation.thresholds import Threshold
from roughlogic.errors import whole_number
from roughlogic.notions.discernibility import discernibility
from roughlogic.runtime.deadline import Deadline
from roughlogic.runtime.parallel import ordered_map, thread_count
from roughlogic.sklearn.base import OnTables, warn_of_time
from roughlogic.sklearn.merit import in_own_order
from roughlogic.tables.columns import Spelled
from roughlogic.tables.options import Case
from roughlogic.tables.table import Column, Table
from roughlogic.tables.values.measurements import floats_of
from roughlogic.tables.values.numerals import INFINITE, PLAIN

_CUTS = 64  # drawn for each reduct or, on a wide table, `_CUTS_A_ROOT` times the root of its width
_CUTS_A_ROOT = 8
_ROWS_A_REDUCT, _ROWS_A_TREE = 4000, 50_000
_MOST_LABELS = 32  # of a column; the rarer ones are not told apart
_SHARE_A_SPLIT = 0.3  # of a tree's features


class _Member(NamedTuple):
    used: NDArray[np.intp]  # the features of its reduct's columns
    rows: NDArray[np.intp]
    tree: DecisionTreeClassifier  # still to be grown


class ReductEnsemble(ClassifierMixin, OnTables):  # type: ignore[misc]
    """A vote of `n_estimators` approximate reducts.

    Each is a greedy `epsilon`-reduct, by entropy, of random cuts of the columns. It votes through
    a randomized tree on its columns alone, so that it also has a say on rows that it never saw.
    After `time_limit` seconds the reducts so far are kept, with a `ConvergenceWarning`. The trees
    grow on up to `threads` threads.

    Fitting sets `classes_`, `reducts_` (lists of names) and `feature_importances_`.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        epsilon: Threshold = 0.001,
        random_state: Any = 0,
        time_limit: float | None = 30,
        threads: int | None = None,
        case: Case | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.epsilon = epsilon
        self.random_state = random_state
        self.time_limit = time_limit
        self.threads = threads
        self.case = case

    def fit(self, X: Any, y: Any) -> Self:
        whole_number(self.n_estimators, "n_estimators", least=1)
        table = self._classified(X, y)
        deadline, rng = Deadline(self.time_limit), check_random_state(self.random_state)
        self._schema = table.schema.only(table.attributes)
        self._encoders = [_Encoder(column) for column in in_own_order(table).columns]
        places = {name: place for place, name in enumerate(table.attributes)}
        owners = np.array([places[e.name] for e in self._encoders for _ in range(e.width)])
        features, decision = self._features(table), table.decision_column
        assert decision is not None

        def members() -> Iterator[_Member]:
            for number in range(self.n_estimators):
                if number and deadline.expired:
                    return
                rows = rng.permutation(len(table))[:_ROWS_A_TREE]
                columns = self._reduct(features, owners, table, rows[:_ROWS_A_REDUCT], rng)
                # Random splits suit clean tables, and resampled rows noisy ones: they alternate.
                tree = DecisionTreeClassifier(max_features=_SHARE_A_SPLIT, splitter="random")
                if number % 2:
                    tree.splitter, rows = "best", rng.choice(rows, len(rows))
                tree.random_state = rng.randint(2**31)
                yield _Member(np.flatnonzero(np.isin(owners, columns)), rows, tree)

        def grown(member: _Member) -> tuple[NDArray[np.intp], DecisionTreeClassifier]:
            rows, times = np.unique(member.rows, return_counts=True)
            cells = features.T.take(member.used[:, None] * len(features) + rows).T
            return member.used, member.tree.fit(cells, decision.codes[rows], sample_weight=times)

        self._voters = list(ordered_map(grown, members(), thread_count(self.threads)))
        self.reducts_ = [
            [table.attributes[place] for place in np.unique(owners[used])]
            for used, _ in self._voters
        ]
        importances = np.zeros(len(places))
        for used, tree in self._voters:
            np.add.at(importances, owners[used], tree.feature_importances_)
        if len(self._voters) < self.n_estimators:
            warn_of_time(f"only {len(self._voters):,} of {self.n_estimators:,} reducts vote")
        self.feature_importances_ = importances / (importances.sum() or 1)
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Return each class's share of the votes."""
        check_is_fitted(self)
        features = self._features(self._table(X, schema=self._schema))
        votes = np.zeros((len(features), len(self.classes_)))
        for used, tree in self._voters:
            votes[:, tree.classes_] += tree.predict_proba(features[:, used])
        return votes / len(self._voters)

    def predict(self, X: Any) -> Any:
        shares = self.predict_proba(X)
        return self.classes_[shares.argmax(axis=1)]

    def _features(self, table: Table) -> NDArray[np.float32]:
        return np.vstack([encoder(table.column(encoder.name)) for encoder in self._encoders]).T

    def _reduct(
        self,
        features: NDArray[np.float32],
        owners: NDArray[np.intp],
        table: Table,
        rows: NDArray[np.intp],
        rng: np.random.RandomState,
    ) -> NDArray[np.intp]:
        """Return the columns of a reduct of random cuts, or any one if the reduct is empty."""
        count = max(_CUTS, int(_CUTS_A_ROOT * len(table.columns) ** 0.5))
        chances = 1 / np.bincount(owners)[owners]  # the same for each column
        drawn = rng.choice(len(owners), count, p=chances / chances.sum())
        cells = features.T.take(drawn[:, None] * len(features) + rows)
        cuts = cells[np.arange(count), rng.randint(len(rows), size=count), None]
        above = (cells > cuts) | (cells == cells.max(axis=1, keepdims=True))
        sides = tuple(Column(str(k), flags.view(np.int8), "01") for k, flags in enumerate(above))
        decision = table.decision_column and table.decision_column.take(rows)
        cut = replace(table, columns=sides, decision_column=decision, labels=Spelled(rows))
        function = discernibility(cut, notion="distribution", epsilon=self.epsilon)
        reduct = function.minimum(engine="greedy").reduct or "0"
        return np.unique(owners[drawn[list(map(int, reduct))]])


class _Encoder:
    """Turns a column into features: a number into its rank, a label into one flag for each value.

    A missing number, or a word in place of one, ranks lowest. A new label has no flag.
    """

    def __init__(self, column: Column) -> None:
        self.name = column.name
        self._numbers = floats_of(column.values) if column.numeric and column.values else None
        self._labels: list[Hashable] = []
        if self._numbers is None:
            keys = _identities(column)
            commonest = np.argsort(-column.counts, kind="stable")[:_MOST_LABELS]
            self._labels = [keys[code] for code in commonest]
            self._labels += [None] * bool(column.missing_cells or not keys)
        self.width = len(self._labels) or 1

    def __call__(self, column: Column) -> NDArray[np.float32]:
        if self._numbers is None:
            places = {key: place for place, key in enumerate(self._labels)}
            codes = np.array([places.get(key, -1) for key in [*_identities(column), None]])
            return np.array(np.arange(self.width)[:, None] == codes[column.codes], np.float32)
        values = column.values
        if not column.numeric:
            values = [v if PLAIN.fullmatch(v) or INFINITE.fullmatch(v) else "nan" for v in values]
        numbers = floats_of(values)
        ranks = np.interp(numbers, self._numbers, np.arange(len(self._numbers)))
        ranks = np.append(np.where(np.isnan(numbers), -1, ranks), -1)
        return ranks[None, column.codes].astype(np.float32)


def _identities(column: Column) -> list[Hashable]:
    return column.schema.identities(column.values) if column.schema else list(column.values)
