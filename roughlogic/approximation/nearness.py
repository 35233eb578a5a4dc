"""Neighbourhoods that overlap, by a search in a tree of each class's rows."""

from collections.abc import Iterator, Sequence

import numpy as np

from roughlogic.approximation.relation import SMALL_ROWS, Integers, Relation
from roughlogic.approximation.space.search import Goal, NearbySearch, Space
from roughlogic.runtime.deadline import Deadline
from roughlogic.tables.blocks import first_rows

_MOST_COLUMNS, _MOST_CLASSES = 8, 100
TOUCHING = 1e-99  # the limit on the distance of neighbours among `boxes`


def suits_trees(relation: Relation, attributes: Sequence[int], classes: Integers) -> bool:
    """Whether trees find the classes around each row sooner than the bitsets of all pairs do."""
    if len(relation) <= 2 * SMALL_ROWS or len(attributes) > _MOST_COLUMNS:
        return False
    return not relation.partitions(attributes) and int(np.ptp(classes)) < _MOST_CLASSES


def classes_near(
    relation: Relation,
    attributes: Sequence[int],
    groups: Integers,
    classes: Integers,
    deadline: Deadline,
    goal: Goal,
    below: bool = False,
) -> Iterator[tuple[Integers, Integers, Integers]]:
    """Yield all groups, one class, and as a column what is found of it around each group.

    Under dominance, only the least class around a group is sure to be found.
    """
    present, labels = np.unique(classes, return_inverse=True)
    centres = first_rows(groups)
    if metric := relation.metric:
        search = NearbySearch(
            metric.space, attributes, labels, centres, metric.limits(centres, deadline)
        )
    else:
        space, touching = (
            boxes(relation, attributes, below, deadline),
            np.full(len(centres), TOUCHING),
        )
        search = NearbySearch(space, range(len(attributes)), labels, centres, touching)
    own, least = labels[centres], labels[centres]
    for label in range(len(present)):
        # A row is its own neighbour, which settles its class. Cones ask only for the least one.
        asked = None if goal == "count" else least > label if relation.directed else own != label
        found = search.all(goal, deadline, label, asked).astype(np.int64)
        if goal == "any":
            found[own == label] = 1
        least[(found > 0) & (least > label)] = label
        yield np.arange(len(centres)), present[[label]], found[:, None]


def boxes(relation: Relation, attributes: Sequence[int], below: bool, deadline: Deadline) -> Space:
    """Return a space in which the intervals of a centre and of its neighbours all touch."""
    lows, highs, centre_lows, centre_highs = np.empty((4, len(attributes), len(relation)))
    for line, at in enumerate(attributes):
        scale = relation.scales[at]
        lows[line], highs[line] = scale.seen, scale.reach(scale.seen)
        centre_lows[line], centre_highs[line] = relation.spans(at, deadline)
        if relation.directed and below:
            centre_lows[line] = -1
        elif relation.directed:
            centre_highs[line] = scale.size
    # The weights only steer the splits, towards boxes of the shape of a neighbourhood.
    weights = 1 / (1 + (centre_highs - centre_lows).mean(axis=1))
    grains = 1.0 * (weights > 0.5)  # where most rows are near only those with their own value
    return Space(lows, highs, weights, as_centres=(centre_lows, centre_highs), grains=grains)
