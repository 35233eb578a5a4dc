"""Choosing the rules: add, drop and revise them for as long as the gain exceeds their price."""

import math
from collections.abc import Sequence

import numpy as np

from roughlogic.analysis.learning.bins import Floats
from roughlogic.analysis.learning.growing import Body, Grower, Prices, ranked
from roughlogic.analysis.learning.scorecard import Candidate, Scorecard
from roughlogic.runtime import progress
from roughlogic.runtime.deadline import Deadline

# Prices, in log-likelihood. They were chosen by held-out accuracy on public tables.
_TEST_PRICE = 1.8  # a rule's first test is spared it
_COLUMN_PRICE, _CHOICE_PRICE = 0.25, 0.4  # times the logarithm of how many there are
_RULE_SHARE, _TEST_SHARE = 0.001, 0.0005  # of the loss with no rules
_LEAST_EVIDENCE, _CLEAR_EVIDENCE = 0.5, 3.0
_SHRINKAGE = 0.7

_REVISIONS = 2
_MOST_REVISION_WORK = 2**32  # multiplications, for one Newton step for each term
_TRIES = 2  # candidates that are fitted in full, at each step
_MOST_STEPS = 8  # tests that are added to a start
_LEAST_GAIN = 0.02
_EMPTY: Body = frozenset()


class Search:
    """`card` is a usable model at all times, so a search may be stopped at any of them."""

    def __init__(
        self, card: Scorecard, grower: Grower, width: int, most_rules: int, deadline: Deadline
    ) -> None:
        self.card, self._grower, self._most_rules = card, grower, most_rules
        self._classes, self._deadline = range(len(card.truth)), deadline
        rivals, columns = len(self._classes) - 1, math.log(width)
        # On a large table, much is significant that is too slight to be worth reading.
        scale = card.loss / math.sqrt(rivals)
        self._prices = Prices(
            rule=_RULE_SHARE * scale - _TEST_PRICE,
            test=_TEST_SHARE * scale + _TEST_PRICE + _COLUMN_PRICE * columns,
            choice=_CHOICE_PRICE,
        )
        # Bonferroni's correction: the best of m useless rules gains about log m.
        self._strict = Prices(_LEAST_EVIDENCE + math.log(rivals), math.log(2 * width), 1)
        self._luck, self._blank = Prices(0, columns, 1), card

    def run(self) -> None:
        evidence = self._evidence([_EMPTY])
        if evidence < _CLEAR_EVIDENCE:
            evidence = max(evidence, self._evidence(self._grower.halves()))
        if evidence <= 0:
            return
        if evidence < _CLEAR_EVIDENCE:
            self._prices = Prices(self._prices.rule, *self._strict[1:])
        self._add_all()
        for _ in range(_REVISIONS):
            before = self.card
            if len(before.points) ** 3 * len(before.groups) > _MOST_REVISION_WORK:
                break
            self._revise()
            self._add_interaction()
            if self.card is before:
                break
            self._add_all()

    def calibrated(self) -> Scorecard:
        """Shrink the points by the share of the gain that a search would also find in noise."""
        card, blank = self.card, self._blank
        if not card.rules:
            return card
        luck = sum(self._luck.of(rule.body) for rule in card.rules)
        luck *= card.error / blank.error
        return card.scaled(1 / (1 + _SHRINKAGE * luck / (blank.loss - card.loss)))

    def _evidence(self, starts: Sequence[Body]) -> float:
        """Return by how much the best first rule beats what shuffled labels would give."""
        most = -math.inf
        for target in self._classes:
            for rule in self._grower.grown(self.card, target, self._strict, starts, _MOST_STEPS):
                most = max(most, self.card.lone_gain(rule) - self._strict.of(rule.body))
            if most >= _CLEAR_EVIDENCE:
                break
        return most

    def _add_interaction(self) -> None:
        """Try rules whose first test gains nothing alone. Such a wide search must beat chance."""
        starts = self._grower.halves()
        for target in self._classes:
            if len(self.card.rules) >= self._most_rules:
                return
            if found := self._grower.grown(self.card, target, self._strict, starts, _MOST_STEPS):
                gains = zip(found, self.card.promises(found)[0], strict=True)
                self._improve(self.card, [r for r, gain in gains if gain > self._strict.of(r.body)])

    def _add_all(self) -> None:
        """Add rules one by one. The classes whose last rules were best are tried first."""
        hopes = np.full(len(self._classes), np.inf)
        for step in range(2 * self._most_rules):
            if len(self.card.rules) >= self._most_rules:
                return
            progress.report("learning rules", f"{len(self.card.rules)} so far")
            order = ranked(hopes)
            for targets in (order[:2], order[2:]) if step else (order,):
                found = []
                for k in targets:
                    own = self._grower.grown(self.card, k, self._prices, [_EMPTY], _MOST_STEPS)
                    hopes[k] = self._worths(self.card, own)[0].max() if own else -np.inf
                    found += own
                if self._improve(self.card, found):
                    break
            else:
                return

    def _revise(self) -> None:
        """Regrow each rule from its own tests, now that the others are known."""
        for rule in self.card.rules:
            for place in [k for k, own in enumerate(self.card.rules) if own is rule]:
                rest = self.card.minus(place)
                starts = [rule.body, *(rule.body - {test} for test in sorted(rule.body))]
                found = self._grower.grown(rest, rule.target, self._prices, starts, 2)
                self._improve(rest, found, rule.body)

    def _improve(self, card: Scorecard, found: Sequence[Candidate], old: Body = _EMPTY) -> bool:
        """Take `card` with the best of `found`, if that beats the present model."""
        if not found:
            return False
        best, (worths, points) = self.card, self._worths(card, found)
        for place in ranked(worths)[:_TRIES]:
            self._deadline.check()
            rule, price = found[place], self._prices.of(found[place].body)
            needed = price + self._total(card) - self._total(best)
            # The estimate is rough, so a candidate somewhat short of the need is fitted too.
            if rule.body == old or not points[place] or worths[place] + price < 0.6 * needed:
                break
            longer = self._pruned(card.plus(rule, min(points[place], 3)))
            if self._total(longer) < self._total(best) - _LEAST_GAIN:
                best = longer
        improved, self.card = best is not self.card, best
        return improved

    def _pruned(self, card: Scorecard) -> Scorecard:
        """Drop the rules that no longer pay, and any that came to count against its class."""
        while card.rules:
            self._deadline.check()
            margins = card.merits() - [self._prices.of(rule.body) for rule in card.rules]
            margins[card.rule_points < 0.01] = -np.inf
            if margins[worst := ranked(-margins)[0]] > 0:
                break
            shorter = card.minus(worst)
            if margins[worst] > -np.inf and self._total(shorter) > self._total(card):
                break
            card = shorter
        return card

    def _worths(self, card: Scorecard, found: Sequence[Candidate]) -> tuple[Floats, Floats]:
        gains, points = card.promises(found)
        return gains - [self._prices.of(rule.body) for rule in found], points

    def _total(self, card: Scorecard) -> float:
        return card.loss + sum(self._prices.of(rule.body) for rule in card.rules)
