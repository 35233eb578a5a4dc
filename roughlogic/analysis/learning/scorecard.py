"""The points of given rules: a multinomial logistic model, fitted by Newton's method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughlogic.analysis.learning.bins import Flags, Floats, Test
from roughlogic.tables.blocks import block_numbers, first_rows
from roughlogic.tables.columns import Column

# A rule's p points cost LASSO * p + RIDGE * p² / 2, which keeps probabilities from 0 and 1. Past
# `_KNEE` the cost goes on straight, or it would pay to split a strong rule into near copies.
LASSO, RIDGE = 0.5, 0.4
_KNEE = 2.5

_BASE_RIDGE = 1e-3  # only differences of base points matter, and this picks one solution
_CLOSE_ENOUGH = 0.01  # in log-likelihood
_MOST_STEPS = 30


class Candidate(NamedTuple):
    body: frozenset[Test]
    target: int  # the class that gets its points
    fires: Flags  # on each row


class LabelledRows(NamedTuple):
    labels: NDArray[np.intp]  # classes, numbered from 0 with no gaps
    weights: Floats


@dataclass(frozen=True, eq=False)
class Scorecard:
    """A term is a class's base, which fires on every row, or a rule. The bases come first.

    Rows on which the same rules fire are fitted as one *group*, so a fit costs little on many rows.
    """

    rows: LabelledRows
    groups: NDArray[np.intp]  # of the rows
    truth: Floats  # classes by groups: the weight of those rows
    rules: tuple[Candidate, ...]
    fires: Floats  # terms by groups
    points: Floats  # of each term

    @staticmethod
    def without_rules(rows: LabelledRows) -> "Scorecard":
        truth = np.bincount(*rows)[:, None].astype(np.float64)
        base, groups = np.log(truth[:, 0]), np.zeros_like(rows.labels)
        return Scorecard(rows, groups, truth, (), np.ones_like(truth), base - base.mean())

    def plus(self, rule: Candidate, points: float) -> "Scorecard":
        """Add a rule, and fit all points anew, starting from these."""
        classes, count = self.truth.shape
        halves = self.groups + count * rule.fires
        places = 2 * count * self.rows.labels + halves
        parts = np.bincount(places, self.rows.weights, 2 * count * classes).reshape(classes, -1)
        used = np.flatnonzero(parts.any(axis=0))
        fires = np.vstack([self.fires[:, used % count], used >= count])
        # Groups that only a dropped rule told apart are one again.
        patterns = map(Column.of_codes, np.packbits(fires[classes:] > 0, axis=0).astype(np.int16))
        merged = np.zeros(2 * count, np.intp)
        merged[used] = block_numbers(patterns)
        truth = np.array([np.bincount(merged, own) for own in parts], np.float64)
        fires = fires.take(first_rows(merged[used]), axis=1)
        rules, every = (*self.rules, rule), np.append(self.points, points)
        return Scorecard(self.rows, merged[halves], truth, rules, fires, every)._fitted()

    def minus(self, place: int) -> "Scorecard":
        rules, term = self.rules[:place] + self.rules[place + 1 :], len(self.truth) + place
        fires, points = np.delete(self.fires, term, axis=0), np.delete(self.points, term)
        return replace(self, rules=rules, fires=fires, points=points)._fitted()

    def scaled(self, factor: float) -> "Scorecard":
        """Scale the rules' points, and move the bases until each class has its share again."""
        card = replace(self, points=self.points * factor)
        for _ in range(_MOST_STEPS):
            shifts = np.log(self.truth.sum(axis=1) / (card.shares @ self.weights))
            if abs(shifts).max() < 0.005:
                break
            card = replace(card, points=card.points + np.pad(shifts, (0, len(self.rules))))
        return card

    @cached_property
    def weights(self) -> Floats:
        weights: Floats = self.truth.sum(axis=0)
        return weights

    @property
    def rule_points(self) -> Floats:
        return self.points[len(self.truth) :]

    @property
    def shares(self) -> Floats:
        """The probability of each class, in each group."""
        return self._shares_and_loss[0]

    @property
    def loss(self) -> float:
        """The negative log-likelihood, and the cost of the points."""
        return self._shares_and_loss[1]

    @property
    def error(self) -> float:
        """How many rows the model expects to get wrong if it draws by its probabilities."""
        return float(self.weights.sum() - np.vdot(self.truth, self.shares))

    def lone_gain(self, rule: Candidate) -> float:
        """Return the log-likelihood that a rule gains if it is the only one: half the G-test."""
        labels, weights = self.rows
        counts = np.bincount(2 * (labels == rule.target) + rule.fires, weights, 4).reshape(2, 2)
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
        return float(counts[counts > 0] @ np.log(counts[counts > 0] / expected[counts > 0]))

    def promises(self, rules: Sequence[Candidate]) -> tuple[Floats, Floats]:
        """Estimate by how much each of these rules would lower the loss, and with what points.

        This is a score test. It allows for the present terms, so a copy of one gains nothing.
        """
        held, right = np.empty((len(rules), len(self.weights))), np.empty(len(rules))
        for place, rule in enumerate(rules):
            rows = np.flatnonzero(rule.fires)
            weights = self.rows.weights[rows]
            held[place] = np.bincount(self.groups[rows], weights, len(self.weights))
            right[place] = weights @ (self.rows.labels[rows] == rule.target)
        targets = np.array([rule.target for rule in rules])
        expected = held * self.shares[targets]
        overlaps = self._overlaps(targets, expected)
        explained = overlaps @ self._inverse
        slopes = right - expected.sum(axis=1) - explained @ self._slopes
        curves = np.vecdot(expected, 1 - self.shares[targets]) - np.vecdot(explained, overlaps)
        slopes = np.maximum(slopes - LASSO, 0)
        points = slopes / (np.maximum(curves, 1e-9) + RIDGE)
        return points * slopes / 2, points

    def merits(self) -> Floats:
        """Estimate how much the loss would rise without each rule (Wald's test)."""
        variances = self._inverse.diagonal()[len(self.truth) :]
        return self.rule_points**2 / (2 * variances)

    def _fitted(self) -> "Scorecard":
        card = self
        for _ in range(_MOST_STEPS):
            step = card._inverse @ card._slopes
            if step @ card._slopes < 2 * _CLOSE_ENOUGH:
                break
            while (moved := replace(card, points=card.points + step)).loss > card.loss:
                step /= 2
            card = moved
        return card

    @cached_property
    def _targets(self) -> NDArray[np.intp]:
        return np.array([*range(len(self.truth)), *(rule.target for rule in self.rules)])

    @cached_property
    def _penalties(self) -> Floats:
        """The lasso and the ridge of each term."""
        kinds = np.array([[0, LASSO], [_BASE_RIDGE, RIDGE]])
        return kinds.repeat([len(self.truth), len(self.rules)], axis=1)

    @cached_property
    def _shares_and_loss(self) -> tuple[Floats, float]:
        scores = ((self._targets == np.arange(len(self.truth))[:, None]) * self.points) @ self.fires
        scores -= scores.max(axis=0)
        odds = np.exp(scores)
        total, (lasso, ridge) = odds.sum(axis=0), self._penalties
        surprise = self.weights @ np.log(total) - np.vdot(self.truth, scores)
        bent = self.points.clip(-_KNEE, _KNEE)
        cost = lasso @ self.points + (ridge * bent) @ (self.points - bent / 2)
        return odds / total, float(surprise + cost)

    @cached_property
    def _slopes(self) -> Floats:
        """How fast the loss falls with each term's points."""
        lasso, ridge = self._penalties
        residuals = self.truth - self.weights * self.shares
        slopes: Floats = np.vecdot(self.fires, residuals[self._targets])
        slopes -= lasso + ridge * self.points.clip(-_KNEE, _KNEE)
        return slopes

    @cached_property
    def _expected(self) -> Floats:
        return self.fires * self.shares[self._targets]

    def _overlaps(self, targets: NDArray[np.intp], expected: Floats) -> Floats:
        """The second derivatives of the loss, by the points of some terms and of the present."""
        same = targets[:, None] == self._targets
        overlaps: Floats = (expected @ self.fires.T) * same - expected @ self._expected.T
        return overlaps

    @cached_property
    def _inverse(self) -> Floats:
        ridge = self._penalties[1] * _KNEE / np.maximum(_KNEE, abs(self.points))
        hessian = self._overlaps(self._targets, self._expected * self.weights) + np.diag(ridge)
        return np.linalg.inv(hessian).astype(np.float64, copy=False)
