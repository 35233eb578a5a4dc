"""Is there a hitting set within a budget? A depth-first search that needs no minimality test.

Variables are numbered from the cheapest. A frame is a subproblem: the variables chosen, then the
candidates, which may still join them. Its open clauses, those not yet hit, are cut down to the
candidates and kept side by side in `lists`. Row w of `lists`, a *plane*, holds word w of each
clause, and a last plane holds the clauses' numbers. One pass filters a child's list from that.

A frame branches on its shortest clause, and a frame with room for one more variable is settled by
the AND of its open clauses. With `pricing`, frames are also bounded by Lagrangian relaxation: each
open clause has a price (its multiplier), and a variable's reduced cost is its cost less its
clauses' prices. The prices plus the negative reduced costs sum to a lower bound.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughlogic.runtime.bitsets import Words, sizes
from roughlogic.runtime.compiled import kernel, step
from roughlogic.runtime.intrinsics import (
    LANES,
    and_across,
    first_lanes,
    lesser,
    load,
    lowest_bit,
    min_across,
    popcount,
    popcounts,
    splat,
    store,
    store_where,
    where,
)

Numbers = NDArray[np.int64]

ZERO, ONE, ALL = np.uint64(0), np.uint64(1), ~np.uint64(0)
HUGE = 2**60
_PAD = 4 * LANES  # a list is followed by this many clauses of all variables, which change no AND
_LANE_NUMBERS = np.arange(LANES, dtype=np.uint64)
_PASSES = 30  # of coordinate ascent on the prices, for one frame


class BranchingMemory(NamedTuple):
    lists: Words
    starts: Numbers  # this and the next four have an entry for each frame
    lengths: Numbers
    # A branch on a variable of this cost or more leaves room for at most one more variable.
    last_but_one: Numbers
    covering: Numbers  # whether every solution holds a branch variable
    branches: Words


class Pricing(NamedTuple):
    prices: Numbers  # of each clause
    members: NDArray[np.int32]  # of the open clauses, one after the other
    ends: Numbers  # of each clause in `members`
    reduced: Numbers  # this and the next have an entry for each variable
    pulls: NDArray[np.float64]


def memory_for(pool: Words, frames: int) -> BranchingMemory:
    clauses, words = pool.shape
    starts, lengths, last_but_one, covering = np.empty((4, frames), np.int64)
    return BranchingMemory(
        np.empty((words + 1, 6 * (clauses + _PAD)), np.uint64),
        starts, lengths, last_but_one, covering,
        np.empty((frames, words), np.uint64),
    )  # fmt: skip


def pricing_for(pool: Words, prices: Numbers, variables: int) -> Pricing:
    members, ends = np.empty(int(sizes(pool).sum()), np.int32), np.empty(len(pool), np.int64)
    return Pricing(prices, members, ends, np.empty(variables, np.int64), np.empty(variables))


@step
def _weigh(frames: Words, top: int, words: int, costs: Numbers) -> tuple[int, int]:
    """The cost and the size of what is chosen."""
    cost = size = 0
    for word in range(words):
        rest = frames[top, word]
        size += popcount(rest)
        while rest:
            cost += costs[64 * word + lowest_bit(rest)]
            rest &= rest - ONE
    return cost, size


@step
def _keep_affordable(frames: Words, top: int, words: int, costs: Numbers, room: int) -> int:
    """Bar the candidates that cost more than `room`, and return the cost of the cheapest left."""
    affordable = low = len(costs)
    if affordable and costs[affordable - 1] > room:
        low = 0
    while low < affordable:
        middle = (low + affordable) >> 1
        if costs[middle] > room:
            affordable = middle
        else:
            low = middle + 1
    cheapest = HUGE
    for word in range(words):
        if affordable < 64 * word + 64:
            frames[top, words + word] &= (ONE << np.uint64(max(0, affordable - 64 * word))) - ONE
        if frames[top, words + word]:
            cheapest = min(cheapest, costs[64 * word + lowest_bit(frames[top, words + word])])
    return cheapest


@step
def _filter(
    lists: Words, source: int, length: int, target: int, frames: Words, top: int, planes: int
) -> int:
    """Write the clauses that the frame leaves open from `target`, and return how many."""
    words, stride = len(lists) - 1, lists.shape[1]
    end = target
    for at in range(source, source + length, LANES):
        hits = load(lists, at) & frames[top, 0]
        for word in range(1, words):
            hits |= load(lists, word * stride + at) & frames[top, word]
        is_open = (hits == 0) & first_lanes(source + length - at)
        for plane in range(1, planes):
            kept = load(lists, plane * stride + at) & frames[top, words + plane]
            store_where(lists, plane * stride + end, kept, is_open)
        end = store_where(lists, end, load(lists, at) & frames[top, words], is_open)
    for word in range(words):
        for at in range(end, end + _PAD, LANES):
            store(lists, word * stride + at, splat(ALL))
    return end - target


@step
def _shortest(lists: Words, start: int, length: int) -> tuple[int, int]:
    """The size and the place of the first shortest clause."""
    words, stride = len(lists) - 1, lists.shape[1]
    least, places = splat(ALL), load(_LANE_NUMBERS, 0) + start
    for at in range(start, start + length, LANES):
        size = popcounts(load(lists, at))
        for word in range(1, words):
            size += popcounts(load(lists, word * stride + at))
        least = lesser(least, size << 32 | places)
        places += LANES
    key = np.int64(min_across(least))
    return int(key >> 32), int(key & 0xFFFFFFFF)


@step
def _can_finish(
    lists: Words, start: int, length: int, variable: int, frames: Words, top: int
) -> bool:
    """False only if no one candidate hits all the clauses that `variable` leaves open."""
    words, stride = len(lists) - 1, lists.shape[1]
    own, bit = (variable >> 6) * stride, ONE << np.uint64(variable & 63)
    for word in range(words):
        common, rest = splat(ALL), ALL
        for first in range(start, start + length, _PAD):
            for part in range(0, _PAD, LANES):
                is_open = (load(lists, own + first + part) & bit) == 0
                common = where(is_open, common & load(lists, word * stride + first + part), common)
            rest = and_across(common)
            if rest != ALL and not rest & frames[top, words + word]:
                break
        else:
            return True
    return False


@step
def _charge_prices(
    lists: Words, start: int, length: int, prices: Numbers, members: NDArray[np.int32],
    ends: Numbers, reduced: Numbers, pulls: NDArray[np.float64],
) -> int:  # fmt: skip
    """List each clause's members, charge them its price, and return the sum of the prices.

    A variable's `pulls` is its branching score, which favours those in many short clauses.
    """
    words = len(lists) - 1
    end = total = 0
    for clause in range(length):
        price = prices[lists[words, start + clause]]
        total += price
        first = end
        for word in range(words):
            rest = lists[word, start + clause]
            while rest:
                members[end] = 64 * word + lowest_bit(rest)
                end += 1
                rest &= rest - ONE
        pull = 1.0 / ((end - first) * (end - first))
        for at in range(first, end):
            reduced[np.uint32(members[at])] -= price
            pulls[np.uint32(members[at])] += pull
        ends[clause] = end
    return total


@step
def _reprice(
    lists: Words, start: int, length: int, prices: Numbers, members: NDArray[np.int32],
    ends: Numbers, reduced: Numbers,
) -> int:  # fmt: skip
    """Set each price to its best given the others, and return the change in their sum.

    Any price between the two least reduced costs is best. The middle leaves most for the others.
    """
    first = change = 0
    for clause in range(length):
        least = second = HUGE
        for at in range(first, ends[clause]):
            cost = reduced[np.uint32(members[at])]
            second = min(second, max(least, cost))
            least = min(least, cost)
        number = lists[len(lists) - 1, start + clause]
        rise = max(-prices[number], (least + second) >> 1)
        prices[number] += rise
        change += rise
        for at in range(first, ends[clause]):
            reduced[np.uint32(members[at])] -= rise
        first = ends[clause]
    return change


@step
def _tighten(
    lists: Words, start: int, length: int, costs: Numbers, room: int, candidates: Words,
    pricing: Pricing,
) -> tuple[int, bool, int]:  # fmt: skip
    """Raise the Lagrangian bound, and bar the candidates whose reduced costs exceed it.

    Return a variable to branch on, or -1 if nothing fits the `room`; whether every solution holds
    that variable; and the work done.
    """
    prices, members, ends, reduced, pulls = pricing
    for candidate in range(len(costs)):
        reduced[candidate], pulls[candidate] = costs[candidate], 0.0
    total = _charge_prices(lists, start, length, prices, members, ends, reduced, pulls)
    work = 4 * ends[length - 1] + 3 * len(costs)
    slack = HUGE  # what the budget has left above the bound
    for _ in range(_PASSES):
        total += _reprice(lists, start, length, prices, members, ends, reduced)
        work += 2 * ends[length - 1] + 3 * length
        before, slack = slack, room - total
        for candidate in range(len(costs)):
            slack -= min(0, reduced[candidate])
        if slack < 0 or 4 * (before - slack) < slack:  # refuted, or too slow to get there
            break
    best, strongest = -1, -1.0
    for word in range(len(lists) - 1 if slack >= 0 else 0):
        rest = candidates[word]
        while rest:
            candidate = 64 * word + lowest_bit(rest)
            if reduced[candidate] > slack:
                candidates[word] ^= rest & -rest
            elif pulls[candidate] > 0:
                strength = pulls[candidate] / (
                    costs[candidate] + 4 * max(0, reduced[candidate]) + 1
                )
                if -reduced[candidate] > slack:
                    strength = np.inf
                if strength > strongest:
                    best, strongest = candidate, strength
            rest &= rest - ONE
    return best, strongest == np.inf, work


@step
def _leave_loose(
    lists: Words, start: int, length: int, costs: Numbers, room: int, candidates: Words,
    pricing: tuple[()],
) -> tuple[int, bool, int]:  # fmt: skip
    return -1, False, 0


def _search_with(tighten: Callable[..., tuple[int, bool, int]]) -> Callable[..., Any]:
    """Return the search as a kernel of its own, so that the plain one compiles no pricing."""

    @kernel
    def explore(
        pool: Words, order: Numbers, costs: Numbers, budget: int, picks: int, frames: Words,
        depth: int, finds: Words, quota: int, memory: BranchingMemory, pricing: Pricing | tuple[()],
    ) -> tuple[int, int, int]:  # fmt: skip
        """Work on `frames[:depth]` until `quota` is spent or `finds` is full.

        Returns the new depth, the number of finds and the work done. A find is a frame whose chosen
        variables hit all of `pool`; it is taken off the stack. A frame's last word is all ones, as
        the mask for the plane of clause numbers. At most `picks` variables may be chosen.
        """
        clauses, words = pool.shape
        first = clauses + _PAD
        lists, starts, lengths, last_but_one, covering, branches = memory
        for place in range(clauses):
            lists[words, place] = order[place]
            for word in range(words):
                lists[word, place] = pool[order[place], word]

        top, listed_from = depth - 1, depth  # frames below `listed_from` have no list
        found, work = 0, 0
        while top >= 0 and found < len(finds) and work < quota:
            # Take up the top frame: list its clauses afresh, or else step into its next branch.
            variable = -1
            if top < listed_from:
                listed_from, source, length, starts[top] = top, 0, clauses, first
            else:
                source, length = starts[top], lengths[top]
                others = ZERO
                for word in range(words):
                    if variable < 0 and branches[top, word]:
                        variable = 64 * word + lowest_bit(branches[top, word])
                        branches[top, word] &= branches[top, word] - ONE
                    others |= branches[top, word]
                if variable >= 0:
                    bit = ONE << np.uint64(variable & 63)
                    frames[top, words + (variable >> 6)] ^= bit
                    is_last = covering[top] and not others
                    work += 6 + 4 * words
                    if costs[variable] >= last_but_one[top] and not _can_finish(
                        lists, source, length, variable, frames, top
                    ):
                        top -= 1 if is_last else 0
                        continue
                    if not is_last:  # the last child takes its parent's place
                        top += 1
                        for word in range(2 * words + 1):
                            frames[top, word] = frames[top - 1, word]
                        starts[top] = source + length + _PAD
                        if starts[top] + length + _PAD > lists.shape[1]:
                            listed_from, starts[top] = top, first
                    frames[top, variable >> 6] |= bit

            # Filter its open clauses, and plan to branch on the shortest.
            spent, size = _weigh(frames, top, words, costs)
            room, start = budget - spent, starts[top]
            cheapest = _keep_affordable(frames, top, words, costs, room if size < picks else -1)
            bounded = len(pricing) > 0 and room >= 3 * cheapest and picks - size >= 3
            work += 30 + size + (length * words >> 2)
            planes = words + 1 if bounded else words
            lengths[top] = length = _filter(lists, source, length, start, frames, top, planes)
            if length == 0:
                if room >= 0:
                    for word in range(2 * words + 1):
                        finds[found, word] = frames[top, word]
                    found += 1
                top -= 1
                continue
            shortest, place = _shortest(lists, start, length)
            if shortest == 0:
                top -= 1
                continue
            for word in range(words):
                branches[top, word] = lists[word, place]
            covering[top] = True
            last_but_one[top] = 0 if picks - size <= 2 else room - 2 * cheapest + 1
            if not bounded or shortest == 1:
                continue

            # Branch on one variable instead: with it, and without it.
            best, covering[top], effort = tighten(
                lists, start, length, costs, room, frames[top, words:], pricing
            )
            work += effort
            if best < 0:
                top -= 1
                continue
            for word in range(words):
                branches[top, word] = ZERO
            branches[top, best >> 6] = ONE << np.uint64(best & 63)
        return top + 1, found, work

    return explore


explore_plainly, explore_with_prices = _search_with(_leave_loose), _search_with(_tighten)
