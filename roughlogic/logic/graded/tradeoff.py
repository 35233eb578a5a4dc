"""For each size, the set that keeps most.

Forward selection gives every size a set. Then the sizes are proved, smallest first, in turns with
local search on those that are left.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, takewhile

from roughlogic.errors import InputError, NoReductError, StoppedError
from roughlogic.logic.graded.greedy import forward
from roughlogic.logic.graded.minimum import proof
from roughlogic.logic.graded.swaps import swaps
from roughlogic.logic.graded.target import Target
from roughlogic.logic.graded.tradeoff_result import BestSet, Tradeoff
from roughlogic.logic.losses import Amount, Loss
from roughlogic.logic.minimum.costs import Weights
from roughlogic.logic.query import Query
from roughlogic.runtime import progress
from roughlogic.runtime.bitsets import members
from roughlogic.runtime.deadline import Deadline

DEFAULT_SECONDS = 20


def tradeoff(
    attributes: Sequence[str],
    loss: Loss | None,
    epsilon: Fraction,
    query: Query,
    deadline: Deadline,
) -> Tradeoff:
    """Go on until a set keeps 1 − `epsilon`, or all that the constraints leave within reach.

    The `deadline` is that of `query` or, if that has none, the default.
    """
    if loss is None:
        raise InputError("a trade-off needs a notion with a monotone loss, and this has none")
    if query.limit is not None:
        raise InputError("a trade-off takes a maximum size and a time limit, but no limit")
    if query.engine not in ("auto", "search", "greedy"):
        raise InputError(f"a trade-off takes the engine search or greedy, not {query.engine}")
    largest = min(query.largest, query.width - query.forbid.bit_count())
    if query.require & query.forbid or largest < max(1, query.require.bit_count()):
        raise NoReductError("no set meets the constraints")
    given, query = query.deadline, replace(query, deadline=deadline)
    try:
        front = _Front(loss, epsilon, query)
    except StoppedError:
        return Tradeoff((), False, remark=_why_stopped(given))
    remark = _why_stopped(given) if not front.run() else ""
    sizes = tuple(
        BestSet(
            size,
            [attributes[variable] for variable in members(chosen)],
            loss.kept(amount, given),
            front.is_proved(size),
        )
        for size, (chosen, amount) in sorted(front.best.items())
    )
    complete = not remark and all(best.optimal for best in sizes)
    if not complete:
        remark = remark or "greedy"
    elif loss.kept(loss.ends(given)[0], given) == 1:
        remark = "the empty set keeps all, too"
    return Tradeoff(sizes, complete, remark=remark)


def _why_stopped(given: Deadline) -> str:
    by_default = f"after {DEFAULT_SECONDS} s; a time limit gives it more"
    return f"incomplete: stopped {given.stop_reason if given.expired else by_default}"


class _Front:
    """The best set of each size so far, with its loss. A larger one never has a higher loss."""

    def __init__(self, loss: Loss, epsilon: Fraction, query: Query) -> None:
        allowed = loss.allowed(epsilon, query.deadline)
        target = Target(loss, allowed, query, Weights((1,) * query.width))
        self._slack = loss.slack(query.deadline)
        self._floor = target.of(target.usable) + self._slack
        self._target = replace(target, allowed=max(allowed, self._floor))
        self._proved = query.require.bit_count() + 1  # up to here, forward selection tries all
        self.best: dict[int, tuple[int, Amount]] = {}

    def is_proved(self, size: int) -> bool:
        return size <= self._proved or self.best[size][1] <= self._floor

    def run(self) -> bool:
        """Return whether the work ended before the deadline."""
        query = self._target.query
        with suppress(StoppedError):
            for chosen, amount in self._grown(query.require, self._target.of(query.require)):
                self._keep(chosen, amount)
            moves = self._improve()
            while query.engine != "greedy" and (size := self._proved + 1) in self.best:
                progress.report("trade-off", f"proving size {size} of {max(self.best)}")
                self._proved += self.is_proved(size) or self._withstands(size, moves)
            return True
        return False

    def _withstands(self, size: int, moves: Iterator[None]) -> bool:
        """Search for a better set of this size. Return False as soon as the best has changed."""
        best = self.best[size]
        # A loss that is lower by no more than rounding is no better.
        better = replace(self._target, allowed=best[1] - (self._slack or 1))
        # A loss's own search would skip the sets in which a required variable is needless.
        own_search = not better.query.require
        with closing(proof(better, lambda: size, moves, own_search)) as sets:
            for found in sets:
                if found:
                    self._offer(found.chosen, better.of(found.chosen))
                if self.best.get(size) != best:
                    return False
        return True

    def _improve(self) -> Iterator[None]:
        target = replace(self._target, allowed=self._floor)

        def search(size: int) -> Iterator[tuple[int, Amount]]:
            return swaps(target, self.best[size][0], lambda: size)

        searches = {size: search(size) for size in self.best}
        while searches:
            for size in list(searches):
                is_open = size in self.best and not self.is_proved(size)
                if is_open and (found := next(searches[size], None)):
                    self._offer(*found)
                    yield None
                else:
                    del searches[size]

    def _offer(self, chosen: int, amount: Amount) -> None:
        def is_better(found: tuple[int, Amount]) -> bool:
            old = self.best.get(found[0].bit_count())
            return old is not None and found[1] < old[1] - self._slack / 2

        # All are found before any is kept, so that a stop leaves no larger set behind a smaller.
        for found in list(takewhile(is_better, self._grown(chosen, amount))):
            self._keep(*found)

    def _grown(self, chosen: int, amount: Amount) -> Iterator[tuple[int, Amount]]:
        """Yield the set, unless it is empty, and those that forward selection makes of it."""
        target = self._target
        for found in chain([(chosen, amount)] if chosen else [], forward(target, chosen, amount)):
            yield found
            if found[0].bit_count() == target.query.largest or target.is_met(*found):
                return

    def _keep(self, chosen: int, amount: Amount) -> None:
        size = chosen.bit_count()
        self.best[size] = chosen, amount
        if self._target.is_met(chosen, amount):
            self.best = {smaller: best for smaller, best in self.best.items() if smaller <= size}
