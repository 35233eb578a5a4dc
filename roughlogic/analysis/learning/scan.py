"""The best test to add to a rule, on each column. Plain Python, which numba can compile."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughlogic.analysis.learning.bins import Bins, Flags, Floats

COLUMNS_AT_ONCE = 16
_MOST_LABELS = 4  # in one test
_MISSING, _TOP, _REST = range(3)  # kinds of test: missing cells, the last bins, all but some bins


class Terms(NamedTuple):
    """What a rule for one class gains and costs, in log-likelihood."""

    slopes: Floats  # for each row: the gain from a point more, and how fast that gain falls
    curvature: float  # the sum of the latter
    lasso: float
    ridge: float
    choice_price: float
    least_rows: int


class Best(NamedTuple):
    """For each column, its best test. The last two fields are work space."""

    worth: Floats  # the rule's gain with it, less the price of its choices; -inf with no test
    choices: Floats
    allowed: Flags  # columns by bins
    sums: Floats  # for some columns' bins: the slope, curvature and rows, and a label's merit
    order: NDArray[np.int64]


def add_up(bins: Bins, first: int, rows: NDArray[np.intp], slopes: Floats, sums: Floats) -> None:
    """Fill `sums` for some columns from `first`. In one alone, each sum would wait for the last."""
    cells, count = bins.cells, min(COLUMNS_AT_ONCE, len(bins.sizes) - first)
    for place in range(count):
        for own in range(bins.sizes[first + place] + 2):
            sums[place, own, 0] = sums[place, own, 1] = sums[place, own, 2] = 0.0
    for row in rows:
        slope, curve = slopes[row, 0], slopes[row, 1]
        for place in range(count):
            own = cells[np.uintp(first + place), np.uintp(row)]
            sums[place, own, 0] += slope
            sums[place, own, 1] += curve
            sums[place, own, 2] += 1


def scan(bins: Bins, rows: NDArray[np.intp], terms: Terms, best: Best) -> None:
    """Fill `best` for the rule that holds on `rows`."""
    order = best.order
    for column in range(len(bins.sizes)):
        size, ordered = bins.sizes[column], bins.ordered[column]
        if column % COLUMNS_AT_ONCE == 0:
            add_up(bins, column, rows, terms.slopes, best.sums)
        sums = best.sums[column % COLUMNS_AT_ONCE]

        # Line up the bins that have rows: values in their order, labels from worst to best.
        count, known_slope, known_curve = 0, sums[size, 0], sums[size, 1]
        for own in range(size):
            if sums[own, 2]:
                known_slope += sums[own, 0]
                known_curve += sums[own, 1]
                place = count
                if not ordered:
                    sums[own, 3] = sums[own, 0] / math.sqrt(sums[own, 1] + 1)
                    while place and sums[order[place - 1], 3] > sums[own, 3] + 1e-9:
                        order[place] = order[place - 1]
                        place -= 1
                order[place] = own
                count += 1

        most, best_kind, best_moves = -math.inf, _MISSING, 0
        for kind in range(3):
            slope, curve, held, choices = (
                sums[size + 1, 0],
                sums[size + 1, 1],
                sums[size + 1, 2],
                0.0,
            )
            if kind == _TOP:
                slope = curve = held = 0.0
            elif kind == _REST:
                slope, curve, held = known_slope, known_curve, len(rows) - held
            if kind != _MISSING and ordered:
                # Neighbouring thresholds are nearly one test, so they count as their square root.
                choices = math.log(max(1, size - 1)) / 2
            # A move takes a bin from the top, or gives up the highest value or the worst label.
            last = 1 if kind == _MISSING else count - 1 if ordered else min(count, _MOST_LABELS)
            for moves in range(1, last + 1):
                if kind != _MISSING:
                    own = order[count - moves if ordered or kind == _TOP else moves - 1]
                    sign = 1 if kind == _TOP else -1
                    slope += sign * sums[own, 0]
                    curve += sign * sums[own, 1]
                    held += sign * sums[own, 2]
                    if not ordered and size > 2:
                        choices += math.log(max(1.5, (size - moves + 1) / moves))
                if slope > terms.lasso and terms.least_rows <= held < len(rows):
                    # The base points adapt too, so a rule that holds everywhere gains nothing.
                    spread = curve * (1 - curve / terms.curvature) + terms.ridge
                    push = slope - terms.lasso
                    worth = push * push / (2 * spread) - terms.choice_price * choices
                    if worth > most + 1e-9:
                        most, best_kind, best_moves = worth, kind, moves
                        best.choices[column] = choices
        best.worth[column] = most

        for own in range(size + 2):
            if best_kind == _MISSING:
                allowed = own == size + 1
            elif ordered:
                allowed = own < size and (own >= order[count - best_moves]) == (best_kind == _TOP)
            else:
                allowed = best_kind == _REST and own <= size
            best.allowed[column, own] = allowed
        if best_kind != _MISSING and not ordered:
            for move in range(best_moves):
                own = order[count - 1 - move if best_kind == _TOP else move]
                best.allowed[column, own] = best_kind == _TOP
