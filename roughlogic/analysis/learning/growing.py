"""Candidate rules: a beam search for the tests that best correct a scorecard."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughlogic.analysis.learning import scorecard
from roughlogic.analysis.learning.bins import MOST_BINS, Bins, Flags, Floats, Test
from roughlogic.analysis.learning.scan import COLUMNS_AT_ONCE, Best, Terms, scan
from roughlogic.analysis.learning.scorecard import Candidate, Scorecard
from roughlogic.runtime.deadline import Deadline

Body = frozenset[Test]

BEAM = 3
_MOST_HALVES = 64
_INTERPRETED_CELLS = 400


class Prices(NamedTuple):
    """The log-likelihood that a rule must gain: for itself, each test, and the tests' choices."""

    rule: float
    test: float
    choice: float

    def of(self, body: Body) -> float:
        return self.rule + math.fsum(self.test + self.choice * test.choices for test in body)


def ranked(worths: Floats) -> list[int]:
    """Return the places of the best first. Rounding keeps noise in the last bits from mattering."""
    return np.argsort(-worths.round(6), kind="stable").tolist()  # type: ignore[no-any-return]


class Grower:
    """Finds rules of at most `max_size` tests that hold on at least `support` rows."""

    def __init__(self, bins: Bins, max_size: int, support: int, deadline: Deadline) -> None:
        self._bins, self._max_size, self._support = bins, max_size, support
        self._deadline, self._scan = deadline, scan
        if bins.cells.size > _INTERPRETED_CELLS:
            from roughlogic.analysis.learning import scan_kernel

            self._scan = scan_kernel.scan
        width, room = len(bins.sizes), MOST_BINS + 2
        allowed, order = np.empty((width, room), np.bool_), np.empty(room, np.int64)
        sums = np.empty((COLUMNS_AT_ONCE, room + 6, 4))  # padded, or they would clash in the cache
        self._best = Best(np.empty(width), np.empty(width), allowed, sums, order)

    def halves(self) -> list[Body]:
        """Return starts that split a column blindly, for columns that matter only together."""
        bodies = []
        for column in np.flatnonzero(self._bins.sizes > 1)[:_MOST_HALVES].tolist():
            size, ordered = int(self._bins.sizes[column]), self._bins.ordered[column]
            allowed = np.arange(size + 2) < (size // 2 if ordered else 1)
            bodies.append(frozenset([Test(column, allowed.tobytes(), math.log(size - 1) / 2)]))
        return bodies

    def grown(
        self, card: Scorecard, target: int, prices: Prices, starts: Iterable[Body], steps: int
    ) -> list[Candidate]:
        """Return `starts`, and the best rules for `target` that are up to `steps` tests longer."""
        shares, (labels, weights) = card.shares[target][card.groups], card.rows
        curves = weights * np.maximum(shares * (1 - shares), 1e-9)
        slopes = np.column_stack([weights * ((labels == target) - shares), curves])
        penalties = scorecard.LASSO, scorecard.RIDGE
        terms = Terms(slopes, float(curves.sum()), *penalties, prices.choice, self._support)
        beam = [Candidate(body, target, self._fires(body)) for body in starts]
        found, record = [rule for rule in beam if rule.body], -math.inf
        for step in range(steps):
            beam, worth = self._longer(beam, terms, prices)
            found += beam
            if worth < record - prices.test * (step < 2):
                break
            record = max(record, worth)
        # A rule must be true on its face: its class is more frequent where it fires.
        prior = card.truth[target].sum() / card.weights.sum()
        lifts = weights * ((labels == target) - prior)
        # A copy of a rule would pay only by dodging the ridge on its points.
        present = {rule.fires.tobytes() for rule in card.rules if rule.target == target}
        if len(card.truth) == 2:
            present |= {(~rule.fires).tobytes() for rule in card.rules if rule.target != target}
        return [
            rule
            for rule in found
            if len(rule.body) <= self._max_size
            and np.count_nonzero(rule.fires) >= self._support
            and rule.fires.tobytes() not in present
            and lifts @ rule.fires > 1e-6
        ]

    def _longer(
        self, beam: Sequence[Candidate], terms: Terms, prices: Prices
    ) -> tuple[list[Candidate], float]:
        """Return the best rules with one test more, and the worth of the first."""
        best, options, worths = self._best, [], []
        for rule in beam:
            self._deadline.check()
            if len(rule.body) >= self._max_size:
                continue
            rows: NDArray[np.intp] = rule.fires.nonzero()[0]
            self._scan(self._bins, rows, terms, best)
            price = prices.of(rule.body) + prices.test
            for column in ranked(best.worth)[:BEAM]:
                if best.worth[column] > -math.inf:
                    allowed = best.allowed[column, : self._bins.sizes[column] + 2].tobytes()
                    options.append((rule, Test(column, allowed, float(best.choices[column]))))
                    worths.append(best.worth[column] - price)
        longer: dict[bytes, Candidate] = {}
        for place in ranked(np.array(worths)):
            rule, test = options[place]
            fires = rule.fires & test.passed(self._bins)
            longer.setdefault(fires.tobytes(), Candidate(rule.body | {test}, rule.target, fires))
            if len(longer) == BEAM:
                break
        return list(longer.values()), max(worths, default=-math.inf)

    def _fires(self, body: Body) -> Flags:
        fires = np.ones(self._bins.cells.shape[1], np.bool_)
        for test in body:
            fires &= test.passed(self._bins)
        return fires
