"""A k-d tree for each label (Bentley, 1975), and the search in them. See `Space` for distances."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughlogic.runtime.compiled import kernel, step

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

START, STOP, CHILD = range(3)  # a node: its range of `order`, and its first child or 0
_COLUMNS_A_LOOK = 16  # at whether any row of a leaf is still near


class Trees(NamedTuple):
    """The first nodes are the roots. A node's second child follows its first."""

    order: Integers  # the rows
    lows: Floats  # by column, and then as in `order`
    highs: Floats
    weights: Floats
    nodes: Integers
    boxes: Floats  # for each node and column that may be cut: the least low and the greatest high


class Extras(NamedTuple):
    """The columns that are added one at a time: by row, and then by column."""

    lows: Floats
    highs: Floats
    weights: Floats


class Centres(NamedTuple):
    """The intervals of the rows that are searched around: by column of the space, then by row."""

    lows: Floats
    highs: Floats
    columns: Integers  # those that the trees have


class Memory(NamedTuple):
    centre: Floats  # for each column, its low and its high
    stack: Integers  # a place for each node
    floors: Floats  # the distance of each node in the stack
    distances: Floats  # of a leaf's rows


@kernel
def grow(trees: Trees, node: int, count: int, leaf: int, quota: int) -> tuple[int, int]:
    """Split each node at the mean of its widest column, while there is room for more nodes.

    It starts at `node`, of `count` so far, and returns both once it has read `quota` cells.
    """
    order, lows, highs, weights, nodes, boxes = trees
    while node < count and quota > 0:
        start, stop = nodes[node, START], nodes[node, STOP]
        quota -= (stop - start) * len(weights)
        widest, width, cut = -1, 0.0, 0.0
        for column in range(len(weights)):
            least, most, top, total = np.inf, -np.inf, -np.inf, 0.0
            for place in range(start, stop):
                low, high = lows[column, place], highs[column, place]
                least, most = low if low < least else least, low if low > most else most
                top, total = high if high > top else top, total + low
            boxes[node, column, 0], boxes[node, column, 1] = least, top
            if (most - least) * weights[column] > width:
                widest, width = column, (most - least) * weights[column]
                cut = total / (stop - start)
        if stop - start > leaf and count + 2 <= len(nodes):
            middle = start
            for place in range(start, stop if widest >= 0 else start):
                if lows[widest, place] < cut:
                    order[place], order[middle] = order[middle], order[place]
                    for at in range(len(weights)):
                        lows[at, place], lows[at, middle] = lows[at, middle], lows[at, place]
                        highs[at, place], highs[at, middle] = highs[at, middle], highs[at, place]
                    middle += 1
            if not start < middle < stop:
                middle = start + stop >> 1
            nodes[node, CHILD] = count
            nodes[count, START], nodes[count, STOP] = start, middle
            nodes[count + 1, START], nodes[count + 1, STOP] = middle, stop
            count += 2
        node += 1
    return node, count


@step
def _joined(distance: float, above: float, below: float, weight: float, by_max: bool) -> float:
    """Add a column, on which two intervals are `above` or `below` apart, to a distance."""
    gap = (above if above > below else below) * weight
    gap = gap if gap > 0.0 else 0.0
    gap = gap * gap if gap < 1.0 else 1.0
    return (gap if gap > distance else distance) if by_max else distance + gap


@step
def _floor(trees: Trees, node: int, centre: Floats, by_max: bool) -> float:
    distance = 0.0
    for at in range(trees.boxes.shape[1]):
        above = centre[at, 0] - trees.boxes[node, at, 1]
        below = trees.boxes[node, at, 0] - centre[at, 1]
        distance = _joined(distance, above, below, trees.weights[at], by_max)
    return distance


@step
def _measure(
    trees: Trees, start: int, first: int, centre: Floats, by_max: bool, distances: Floats
) -> None:
    """Add a few columns, from the `first`, to the distances of a leaf's rows."""
    for at in range(first, min(first + _COLUMNS_A_LOOK, len(centre))):
        lows, highs, weight = trees.lows[at, start:], trees.highs[at, start:], trees.weights[at]
        low, high = centre[at, 0], centre[at, 1]
        for place in range(len(distances)):
            above, below = low - highs[place], lows[place] - high
            distances[place] = _joined(distances[place], above, below, weight, by_max)


@step
def _extend(
    extras: Extras, x: int, y: int, distance: float, by_max: bool, counted: float, found: Floats
) -> None:
    """With each extra column, count y if it is nearer than `counted`; at 0, keep the nearest."""
    for at in range(len(extras.weights)):
        above = extras.lows[x, at] - extras.highs[y, at]
        below = extras.lows[y, at] - extras.highs[x, at]
        whole = _joined(distance, above, below, extras.weights[at], by_max)
        nearest = whole if whole < found[at] else found[at]
        found[at] = found[at] + (whole < counted) if counted else nearest


@kernel
def search(
    trees: Trees,
    extras: Extras,
    memory: Memory,
    roots: tuple[int, int],
    rows: Integers,
    centres: Centres,
    skipped: Integers,
    limits: Floats,
    by_max: bool,
    counts: bool,
    one_is_enough: bool,
    answers: Floats,
    quota: int,
) -> tuple[int, int, int]:
    """Search a range of `roots` for each of `rows`, but for the one that it has `skipped`.

    Its line of `answers` gets the number of rows nearer than its limit, or else the least distance
    up to that limit: for each extra column, or once if there is none. It stops early once it has
    compared `quota` cells. Return the rows done, the cells of leaves, and the pairs given extras.
    """
    centre, stack, floors, nodes = memory.centre, memory.stack, memory.floors, trees.nodes
    index = cells = pairs = 0
    while index < len(rows) and cells + pairs * answers.shape[1] < quota:
        x, found, limit = rows[index], answers[index], limits[index]
        for at, column in enumerate(centres.columns):
            centre[at, 0], centre[at, 1] = centres.lows[column, x], centres.highs[column, x]
        for at in range(len(found)):
            found[at] = 0.0 if counts else limit
        cells += 4 * len(centre)
        bound, worst = limit, 0  # no row at the bound or beyond it changes an answer
        top = 0
        for root in range(roots[0], roots[1]):
            if root != skipped[index]:
                stack[top], floors[top] = root, _floor(trees, root, centre, by_max)
                top += 1
        while top and bound:
            top -= 1
            node = stack[top]
            if floors[top] >= bound:
                continue
            child = nodes[node, CHILD]
            if child:
                first = _floor(trees, child, centre, by_max)
                second = _floor(trees, child + 1, centre, by_max)
                stack[top], stack[top + 1] = child + (first < second), child + (first >= second)
                floors[top], floors[top + 1] = max(first, second), min(first, second)
                top += 2
                continue
            start = nodes[node, START]
            distances = memory.distances[: nodes[node, STOP] - start]
            for place in range(len(distances)):
                distances[place] = 0.0
            near, column = len(distances), 0
            while near and column < len(centre):
                _measure(trees, start, column, centre, by_max, distances)
                near, column = 0, column + _COLUMNS_A_LOOK
                for place in range(len(distances)):
                    near += distances[place] < bound
            cells += len(distances) * (1 + min(column, len(centre)))
            if counts and not len(extras.weights):
                found[0] += near
                continue
            for place in range(len(distances) if near else 0):
                distance = distances[place]
                if distance >= bound:
                    continue
                if len(extras.weights):
                    pairs += 1
                    _extend(
                        extras,
                        x,
                        trees.order[start + place],
                        distance,
                        by_max,
                        limit * counts,
                        found,
                    )
                else:
                    found[0] = distance
                if not counts and found[worst] < bound:
                    for at in range(len(found)):
                        if found[at] > found[worst]:
                            worst = at
                    bound = found[worst]
                    if one_is_enough and bound < limit:
                        bound = 0.0
        index += 1
    return index, cells, pairs
