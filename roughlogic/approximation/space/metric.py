"""The relations that compare measurements without cutting them: a radius, and fuzzy similarity.

Under a radius (Hu, Yu, Liu and Wu, 2008), the neighbours of x lie within it. Under fuzzy similarity
(Jensen and Shen, 2009), they are the rows nearer than its nearest of another class is on all
attributes. So x keeps its degree in the positive region just while none has another class.
"""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from roughlogic.approximation.similarity import as_decimals
from roughlogic.approximation.space.search import Floats, Integers, NearbySearch, Space
from roughlogic.runtime.deadline import Deadline
from roughlogic.tables.columns import MISSING, Codes, Column
from roughlogic.tables.values.measurements import floats_of

TOLERANCE = 1e-9  # distances that differ by less than this share count as equal
_LEAST = 1e-300  # a limit that only a distance of 0 is below


class Metric:
    """Takes a `radius`, or else the `width` of fuzzy similarity."""

    def __init__(
        self,
        columns: Sequence[Column],
        classes: Integers,
        radius: Fraction | None,
        width: Fraction | None,
    ) -> None:
        self.labels: Integers = np.unique(classes, return_inverse=True)[1]
        self._columns, self._points = columns, list(map(_points, columns))
        self._radius = radius
        self._degrees = np.full(len(classes), np.nan)  # on all attributes, once they are needed
        lows, weights = np.empty((len(columns), len(classes))), np.ones(len(columns))
        grains = np.zeros(len(columns))
        has_gaps = any(column.missing_cells for column in columns)
        highs = np.empty_like(lows) if has_gaps else lows
        for at, (column, points) in enumerate(zip(columns, self._points, strict=True)):
            known = points[column.codes[column.codes != MISSING]]
            low, high = (known.min(), known.max()) if len(known) else (0, 0)
            if column.numeric and high > low:
                weights[at] = 1 / (high - low if width is None else float(width) * known.std())
            if middle := len(points) // 2:
                grains[at] = weights[at] * (points[middle] - points[middle - 1])
            # Missing cells start well below the others, so that a tree soon splits them off.
            lows[at] = np.append(points, 2 * low - high)[column.codes]
            highs[at] = np.append(points, high)[column.codes]
        self.space = Space(lows, highs, weights, by_max=width is not None, grains=grains)

    def limits(self, rows: Integers, deadline: Deadline | None = None) -> Floats:
        """For each of `rows`, the distance that its neighbours are below."""
        if self._radius is not None:
            reach = np.full(rows.shape, float(self._radius) * (1 + TOLERANCE))
        else:
            everything = range(len(self._columns))
            reach = self.memberships(everything, rows, deadline or Deadline()) * (1 - TOLERANCE)
        limits: Floats = np.maximum(reach**2, _LEAST)
        return limits

    def memberships(
        self,
        attributes: Sequence[int],
        rows: Integers,
        deadline: Deadline,
        sides: NDArray[np.bool_] | None = None,
    ) -> Floats:
        """For each of `rows`, how far apart it is from all of another class, or other `sides`."""
        labels = self.labels if sides is None else np.unique(sides, return_inverse=True)[1]

        def of(some: Integers) -> Floats:
            search = NearbySearch(self.space, attributes, labels, some, np.ones(len(some)))
            return np.sqrt(search.all("nearest", deadline))

        if sides is not None or len(attributes) < len(self._columns):
            return of(rows)
        if len(new := np.unique(rows[np.isnan(self._degrees[rows])])):
            self._degrees[new] = of(new)
        return self._degrees[rows]

    def alike(self, attributes: Sequence[int], xs: Integers, ys: Integers) -> NDArray[np.bool_]:
        """For each pair, whether y is a neighbour of x."""
        return self.space.distances(attributes, xs, ys) < self.limits(xs)

    def spans(self, at: int, deadline: Deadline) -> tuple[Codes, Codes]:
        """For each row, the least and the greatest code that one attribute leaves near it."""
        codes, points = self._columns[at].codes, self._points[at]
        room = np.sqrt(self.limits(np.arange(len(codes)), deadline)) / self.space.weights[at]
        own = self.space.highs[at]
        lows = np.minimum(np.searchsorted(points, own - room, "right"), codes)
        highs = np.maximum(np.searchsorted(points, own + room, "left") - 1, codes)
        return lows, np.where(codes == MISSING, len(points), highs)


def _points(column: Column) -> Floats:
    """Return a number for each value, in any unit. Short decimals subtract without rounding."""
    if not column.numeric or len(column.values) < 2:
        return np.arange(len(column.values), dtype=np.float64)
    points = floats_of(column.values)
    if decimals := as_decimals(column.values, points):
        return decimals[0].astype(np.float64)
    size = np.abs(points).max()
    if 1e-100 < size < 1e100 and np.ptp(points) > 1e-4 * size:
        return points
    least, *_, most = column.numbers  # floats would overflow, or lose the digits that differ
    return np.array([float((number - least) / (most - least)) for number in column.numbers])
