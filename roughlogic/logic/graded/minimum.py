"""The smallest or cheapest ε-reduct: local search lowers one bound, and proofs raise the other.

The two take turns by counted work, so a finished answer is the same on every run.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from statistics import median_low
from typing import NamedTuple

from roughlogic.errors import TooLargeError
from roughlogic.logic.graded.branching import sufficient_sets
from roughlogic.logic.graded.greedy import shrink, start
from roughlogic.logic.graded.swaps import swaps
from roughlogic.logic.graded.target import Target
from roughlogic.logic.losses import Loss
from roughlogic.logic.minimum.bounds import Bounds
from roughlogic.runtime.bitsets import to_masks

_SETS_A_MOVE = 24  # about 6 in fact, so that local search gets a fifth of the time
_NODES_A_MOVE = 8  # of branch and bound
_WIDE = 64  # variables, past which submodular bounds save more than a compiled search does


class Found(NamedTuple):
    chosen: int  # a sufficient set
    is_reduct: bool  # if false, it may still be one


def solve(loss: Loss, epsilon: Fraction, bounds: Bounds) -> None:
    """Work until `bounds` is finished, or raise `StoppedError`."""
    target = start(loss, epsilon, bounds)
    units, moves = bounds.weights.units, _improve(target, bounds)
    while not bounds.finished:
        # Each round reaches about one variable further than the last.
        step = max(1, median_low(units or [1]), bounds.lower // 16)
        most = bounds.lower + step - 1

        def budget(most: int = most) -> int:
            return min(most, bounds.budget)

        reached = budget()
        with closing(proof(target, budget, moves)) as sets:
            for found in sets:
                if found and found.is_reduct:
                    bounds.record(found.chosen)
                elif found:
                    shrink(target, found.chosen, bounds)
                if bounds.finished:
                    return
                reached = min(reached, budget())
        bounds.raise_lower(reached + 1)
        bounds.report()


def proof(
    target: Target, budget: Callable[[], int], moves: Iterator[None], own_search: bool = True
) -> Generator[Found | None, None, None]:
    """Yield sufficient sets, among them every admitted reduct within the budget.

    Meanwhile, advance `moves`, and yield None after each turn that they get. With `own_search`,
    the loss's own search does the work if it can, which skips sets that are no reducts.
    """
    query = replace(target.query, max_size=min(budget(), target.query.largest), threads=1)
    bounds_pay = target.loss.submodular and query.width > _WIDE
    own_search = own_search and set(target.weights.units) == {1} and not bounds_pay
    listing = target.loss.search(target.allowed, query) if own_search else None
    if listing is not None:
        # A search that outgrows its memory leaves the work to one that needs none.
        with closing(listing), suppress(TooLargeError):
            due = 0.0
            for batch in listing:
                yield from (Found(chosen, True) for chosen in to_masks(batch))
                due = due % 1 + target.loss.sets_a_batch / _SETS_A_MOVE
                yield from islice(moves, int(due))
            return
    for node, chosen in enumerate(sufficient_sets(target, budget), 1):
        if chosen is not None:
            yield Found(chosen, False)
        elif node % _NODES_A_MOVE == 0:
            yield from islice(moves, 1)


def _improve(target: Target, bounds: Bounds) -> Iterator[None]:
    first = next(iter(bounds.best), target.query.require)
    for chosen, amount in swaps(target, first, lambda: bounds.budget):
        if bounds.proved:
            return
        if amount <= target.allowed:
            shrink(target, chosen, bounds)
        yield None
