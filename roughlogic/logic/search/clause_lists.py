"""Steps on a node whose clauses are kept as lists.

Its lists are *groups*: the open clauses, then the private ones of each member. Word w of every
clause lies in plane w, and a plane in which the node has no candidate holds nothing of use. Before
each group, plane 0 holds a header: twice its length, plus one once its member is safe.
"""

import numpy as np

from roughlogic.logic.search.workspace import ALL, ONE, ZERO, Flat, SearchInput
from roughlogic.runtime.compiled import kernel, step
from roughlogic.runtime.intrinsics import (
    LANES,
    and_across,
    first_lanes,
    flag_bits,
    load,
    lowest_bit,
    or_across,
    peek,
    poke,
    popcount,
    signed,
    splat,
    store,
    store_where,
    where,
)

_RUN = 8 * LANES  # clauses between looks at whether a long loop may end
_LONG = 256  # clauses, in which a forced variable is taken without a look at the rest


@step
def descend(
    lists: Flat,
    plane: int,
    words: int,
    stack: Flat,
    candidates: int,
    variable: int,
    start: int,
    end: int,
) -> int:
    """Write from `end` the lists of the child that adds `variable`; return where they end."""
    home, to_the_top = (variable >> 6) * plane, 63 - (variable & 63)
    group, to = start, end
    while group <= end:  # the last round takes the new member's clauses from the open ones
        first, flip = (start + 1, ZERO) if group == end else (group + 1, ALL)
        header = signed(peek(lists, first - 1))
        last = first + (header >> 1)
        if not header & 1:
            length = 0
            for word in range(words):
                if not word or peek(stack, candidates + word):
                    offset = word * plane
                    at, index = offset + to + 1, first
                    while True:
                        kept = (load(lists, home + index) << to_the_top) ^ flip
                        at = store_where(lists, at, load(lists, offset + index), kept)
                        index += LANES
                        if index >= last:
                            break
                    past_the_end = popcount(flag_bits(kept >> 63 != 0) >> (last - index + LANES))
                    length = at - past_the_end - offset - to - 1
                    if not length:
                        break
            poke(lists, to, 2 * length)
            to += length + 1
        group += (header >> 1) + 1
    return to


@step
def rebuild(
    problem: SearchInput, marks: Flat, lists: Flat, plane: int, stack: Flat, chosen: int, to: int
) -> int:
    """Write from `to` the lists of a node whose members `mark_hits` has just marked.

    Returns where they end, or -1 if a member has no private clause.
    """
    words, height = problem.words, problem.height
    word, members, column = 0, peek(stack, chosen), -1  # the open clauses come first
    while True:
        at, safe = to + 1, column >= 0 and _has_safe_clause(problem.columns, column, marks, height)
        if not safe:
            for index in range(height):
                clauses = ~peek(marks, index)
                if column >= 0:
                    clauses = peek(problem.columns, column + index) & ~peek(marks, height + index)
                while clauses:
                    row = (64 * index + lowest_bit(clauses)) * words
                    for part in range(words):
                        poke(lists, part * plane + at, peek(problem.rows, row + part))
                    at += 1
                    clauses &= clauses - ONE
            if column >= 0 and at == to + 1:
                return -1
            poke(lists, to, 2 * (at - to - 1))
            to = at
        while not members:
            word += 1
            if word == words:
                return to
            members = peek(stack, chosen + word)
        column = (64 * word + lowest_bit(members)) * height
        members &= members - ONE


@step
def _has_safe_clause(columns: Flat, column: int, marks: Flat, height: int) -> bool:
    """Whether a member has a private clause that is marked as held by no candidate."""
    index = 0
    while index < height:
        at_risk = load(marks, height + index) | load(marks, 2 * height + index)
        if flag_bits(load(columns, column + index) & ~at_risk != 0):
            return True
        index += LANES
    return False


@kernel
def mark_hits(
    columns: Flat, height: int, words: int, stack: Flat, variables: int, marks: Flat, once: int
) -> None:
    """Mark the clauses that a set hits: from `once` those hit at all, and then those hit twice."""
    twice = once + height
    for index in range(once, twice + height):
        poke(marks, index, ZERO)
    for word in range(words):
        rest = peek(stack, variables + word)
        while rest:
            column, index = (64 * word + lowest_bit(rest)) * height, 0
            while index < height:
                hit, before = load(columns, column + index), load(marks, once + index)
                store(marks, twice + index, load(marks, twice + index) | before & hit)
                store(marks, once + index, before | hit)
                index += LANES
            rest &= rest - ONE


@step
def choose_forced(problem: SearchInput, marks: Flat, stack: Flat, chosen: int) -> None:
    """Choose each candidate that is the only one of an open clause, by the marks of both sets."""
    words, height = problem.words, problem.height
    for word in range(words):
        rest = peek(stack, chosen + words + word)
        while rest:
            column, index, alone = (64 * word + lowest_bit(rest)) * height, 0, splat(0)
            while index < height:
                others = load(marks, index) | load(marks, 3 * height + index)
                alone |= load(problem.columns, column + index) & ~others
                index += LANES
            forced = rest & ~(rest - ONE) if flag_bits(alone != 0) else ZERO
            poke(stack, chosen + word, peek(stack, chosen + word) | forced)
            poke(stack, chosen + words + word, peek(stack, chosen + words + word) ^ forced)
            rest &= rest - ONE


@step
def settle(
    lists: Flat, plane: int, words: int, stack: Flat, candidates: int, start: int, end: int
) -> int:
    """Apply both rules, and mark safe members. The finishers are left in the place of the branch.

    Returns the number of bands that the groups still in use would take in a matrix.
    """
    group, bands = start, 0
    while group < end:
        first, last = group + 1, group + 1 + signed(peek(lists, group) >> ONE)
        for word in range(words):
            allowed, finishers = peek(stack, candidates + word), ZERO
            if group > start:
                finishers = peek(stack, candidates + words + word)
            if allowed | finishers:
                at = word * plane
                in_all, in_any = _common(lists, at + first, at + last, allowed | finishers)
                finishers = finishers & ~in_all if group > start else in_all
                allowed &= ~in_all if group > start else in_any & ~in_all
            poke(stack, candidates + word, allowed)
            poke(stack, candidates + words + word, finishers)
        if group > start and _any_without(lists, plane, words, stack, candidates, first, last):
            poke(lists, group, peek(lists, group) | ONE)
        else:
            bands += (last - first + 63) >> 6
        group = last
    return bands


@step
def _common(lists: Flat, start: int, end: int, among: np.uint64) -> tuple[np.uint64, np.uint64]:
    """Return the AND of a run of words and `among`, and a superset of their OR."""
    in_all, in_any, index = splat(among), splat(0), start
    while index < end:
        real = first_lanes(end - index)
        in_all &= where(real, load(lists, index), splat(ALL))
        in_any |= where(real, load(lists, index), splat(0))
        index += LANES
        if not (index - start) & (_RUN - 1) and index < end and not and_across(in_all):
            return ZERO, ALL
    return and_across(in_all), or_across(in_any)


@step
def _any_without(
    lists: Flat, plane: int, words: int, stack: Flat, candidates: int, index: int, end: int
) -> bool:
    """Whether a clause has no candidate."""
    while index < end:
        held = load(lists, index) & peek(stack, candidates)
        for word in range(1, words):
            held |= load(lists, word * plane + index) & peek(stack, candidates + word)
        if flag_bits((held == 0) & first_lanes(end - index)):
            return True
        index += LANES
    return False


@step
def shortest(
    lists: Flat, plane: int, words: int, stack: Flat, candidates: int, start: int, end: int
) -> int:
    """Return the position of a clause with the fewest candidates."""
    best, index = 1 << 62, start
    while index < end and (best >> 33 or end - start < _LONG):
        key = overlap(lists, index, plane, words, stack, candidates) << 32 | index
        best = key if key < best else best
        index += 1
    return best & 0xFFFFFFFF


@step
def overlap(rows: Flat, row: int, plane: int, words: int, sets: Flat, at: int) -> int:
    """How many variables a clause shares with the set that lies `at` that place."""
    count = popcount(peek(rows, row) & peek(sets, at))
    for word in range(1, words):
        count += popcount(peek(rows, word * plane + row) & peek(sets, at + word))
    return int(count)


@step
def claim(
    rows: Flat, row: int, plane: int, words: int, sets: Flat, candidates: int, claimed: int
) -> int:
    """Claim a clause's candidates and return 1, unless some are claimed already.

    The clauses that succeed have no candidate in common, so each needs a variable of its own.
    """
    if overlap(rows, row, plane, words, sets, claimed):
        return 0
    for word in range(words):
        own = peek(rows, word * plane + row) & peek(sets, candidates + word)
        poke(sets, claimed + word, peek(sets, claimed + word) | own)
    return 1
