"""All minimal rules with a confidence and a support, on values or, under dominance, on bounds."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, zip_longest
from typing import Any, NamedTuple

import numpy as np

from roughlogic.analysis.rules import search_loop
from roughlogic.analysis.rules.building import frame_of
from roughlogic.analysis.rules.distinct_rows import Examples, Found
from roughlogic.analysis.rules.items import Items
from roughlogic.analysis.rules.matching import NO_CONDITION, Bodies, bodies_of
from roughlogic.analysis.rules.rule_set import RuleSet
from roughlogic.analysis.rules.search_loop import (
    ALL,
    DEPTH,
    NODES,
    NONE,
    WORK,
    WRITTEN,
    RuleGoal,
    Stack,
)
from roughlogic.analysis.rules.tally import RuleTally
from roughlogic.approximation.relation import Flags, Integers, Relation
from roughlogic.errors import StoppedError
from roughlogic.logic.query import Query
from roughlogic.runtime import progress
from roughlogic.runtime.bitsets import pack
from roughlogic.runtime.loading import kernels_are_loaded
from roughlogic.tables.blocks import block_numbers, first_rows
from roughlogic.tables.columns import Column

_INTERPRETED_WORK = 100_000  # about what Python does while the compiled loop would load
_WORK_AT_ONCE, _COMPILED_SPEED = 25_000, 1200
_RULES_AT_ONCE, _COMPARISONS_AT_ONCE = 2**14, 2**30  # rules, and rules times rows
_EXAMPLES_A_PAIR, _MOST_CONCLUSIONS = 50, 10  # the first, for each pair of conclusions


class RuleTarget(NamedTuple):
    decisions: tuple[str, ...]  # classes, or one union of them
    holds: Flags  # for each row


class Series(NamedTuple):
    """Conclusions of which each follows from the one before, with the items of their rules."""

    targets: list[RuleTarget]
    items: Items
    numbers: Integers  # of each item's condition in the frame, and then `NO_CONDITION`

    def bodies(self, chosen: Bodies | Sequence[Sequence[int]]) -> Bodies:
        """Turn lists of items, or rows that -1 fills, into rows of conditions in column order."""
        end = len(self.items)
        if not isinstance(chosen, np.ndarray):
            lengths = np.array(list(map(len, chosen)), np.int64)
            chosen = bodies_of(lengths, np.fromiter(chain.from_iterable(chosen), np.int64), end)
        ordered = np.sort(np.where(chosen < 0, end, chosen), axis=1)
        longest = max(1, (ordered < end).sum(axis=1).max(initial=0))
        return self.numbers.take(ordered[:, :longest])


def all_series(relation: Relation, asked: Mapping[str, Any]) -> tuple[RuleSet, list[Series]]:
    """Return a frame, and a series for each class or one for "at least" and "at most"."""
    table, decision = relation.table, relation.table.decision_column
    assert decision is not None
    classes = {decision.values[code]: code for code in np.flatnonzero(decision.counts).tolist()}
    if not relation.directed:
        items = Items(relation)
        numbers = np.append(np.arange(len(items)), NO_CONDITION)
        targets = [RuleTarget((name,), decision.codes == code) for name, code in classes.items()]
        frame = frame_of(relation, items.conditions, asked)
        return frame, [Series([target], items, numbers) for target in targets]

    opposed = np.array([column.minimize != decision.minimize for column in table.columns], np.bool_)
    up, down = Items(relation, opposed), Items(relation, ~opposed)
    order = np.argsort(np.tile(up.attribute_of, 2), kind="stable")
    both = up.conditions + down.conditions
    upward, downward = (np.append(own, NO_CONDITION) for own in np.argsort(order).reshape(2, -1))
    compared = {c.name: [] if c.can_be_cut else list(c.values) for c in table.columns}
    compared[decision.name] = list(classes)
    at_least = [
        RuleTarget((f">= {name}",), decision.codes >= code) for name, code in classes.items()
    ]
    at_most = [
        RuleTarget((f"<= {name}",), decision.codes <= code) for name, code in classes.items()
    ]
    return frame_of(relation, [both[k] for k in order.tolist()], asked, compared), [
        Series(at_least[:0:-1], up, upward),
        Series(at_most[:-1], down, downward),
    ]


def searched_rules(
    relation: Relation,
    confidence: Fraction,
    support: int,
    query: Query,
    asked: Mapping[str, Any],
) -> RuleSet:
    """Return the minimal rules, or those that were found within the limits of `query`."""
    frame, series = all_series(relation, asked)
    tally, complete = RuleTally(frame, relation.table), True
    sizes = np.arange(len(relation) + 1, dtype=object)
    needed = (-(-sizes * confidence.numerator // confidence.denominator)).astype(np.int64)
    found = (
        (own.bodies(chosen), target.decisions)
        for own in series
        for target, chosen in _search(own, needed, support, query)
    )
    try:
        for bodies, decisions in found:
            room = None if query.limit is None else query.limit - len(tally)
            tally.add(bodies[:room], decisions)
            if room is not None and len(bodies) > room:
                raise StoppedError
    except StoppedError:
        complete = False
    return replace(tally.rules(), complete=complete, stop_reason=query.deadline.stop_reason)


def search_is_quicker(examples: Examples, chosen: Integers) -> bool:
    """It starts anew for each conclusion, but finds a rule once however many examples give it."""
    conclusions = len(np.unique(examples.conclusions[chosen]))
    is_tall = len(chosen) > _EXAMPLES_A_PAIR * conclusions**2
    return examples.relation.partitions() and is_tall and conclusions <= _MOST_CONCLUSIONS


def rules_by_search(
    examples: Examples, chosen: Integers, query: Query
) -> Generator[Found, None, None]:
    """Yield the classical rules of the conclusions that the `chosen` examples have.

    These take turns, so that a listing that is cut short has rules for each.
    """
    items = Items(examples.relation).among(examples.rows)
    hits, needed = items.hits(), np.arange(len(examples) + 1)
    attribute_of = np.append(items.attribute_of, examples.width)
    runs = []
    for conclusion in np.unique(examples.conclusions[chosen]):
        sides = np.array([examples.conclusions == conclusion, examples.opposed(conclusion)], int)
        runs.append(_Search(items, hits, needed, 1, query).run(sides[0], sides[1]))
    for origins, bodies in filter(None, chain.from_iterable(zip_longest(*runs))):
        flags = np.zeros((len(bodies), examples.width + 1), np.bool_)
        np.put_along_axis(flags, attribute_of[bodies], True, axis=1)
        yield origins, pack(flags[:, :-1])


def _search(
    series: Series, needed: Integers, support: int, query: Query
) -> Iterator[tuple[RuleTarget, Bodies]]:
    items, rows = series.items, len(series.items.cells)
    if support > rows:
        return
    blocks = block_numbers(map(Column.of_codes, items.cells.T), rows)
    search = _Search(items.among(first_rows(blocks)), items.hits(), needed, support, query)
    copies = np.bincount(blocks)
    for target in series.targets:
        query.deadline.check()
        right = np.bincount(blocks[target.holds], minlength=len(copies))
        for _, chosen in search.run(right, copies - right, f"for {' or '.join(target.decisions)}"):
            yield target, chosen
        if right.sum() >= needed[rows]:  # the later conclusions follow from this "always"
            return


class _Search:
    """The search on distinct rows. The conclusion of each run follows from that of the last."""

    def __init__(
        self, items: Items, hits: Integers, needed: Integers, support: int, query: Query
    ) -> None:
        cells, self._deadline = items.cells.view(np.uint32), query.deadline
        largest = min(query.largest, len(cells))  # each condition has a critical row of its own
        # Rare items come last, and so get the most candidates. Weaker bounds stay first.
        self._candidates = np.argsort(-hits, kind="stable")[: np.count_nonzero(hits >= support)]
        self._stack = _stack(len(cells), len(items), cells.shape[1], largest)
        turn = _RULES_AT_ONCE if query.limit is None else query.limit // _MOST_CONCLUSIONS + 1
        self._at_once = min(_RULES_AT_ONCE, turn, _COMPARISONS_AT_ONCE // len(needed) + 1)
        self._spent = 0 if cells.size < _INTERPRETED_WORK // 10 else _INTERPRETED_WORK
        highest = items.starts[items.attribute_of + 1] if items.ordered else np.arange(len(items))
        remembers = items.ordered or bool(needed[-1] < len(needed) - 1)
        arrays = cells, items.starts, items.attribute_of, highest, None, None, needed
        self._goal = RuleGoal(*arrays, support, largest, items.ordered, remembers)

    def run(
        self, right: Integers, wrong: Integers, aim: str = ""
    ) -> Iterator[tuple[Integers, Bodies]]:
        """Yield rules as the first right row that each matches, and its items."""
        goal, stack = self._goal._replace(right=right, wrong=wrong), self._stack
        if right.sum() >= goal.needed[right.sum() + wrong.sum()]:
            yield np.flatnonzero(right)[:1], np.full((1, 1), NONE)
            return
        stack.counters[DEPTH], stack.cursors[0] = 0 if goal.largest else -1, NONE
        stack.counts[0, ALL] = count = len(self._candidates)
        stack.candidates[0, :count] = self._candidates
        while stack.counters[DEPTH] >= 0:
            self._deadline.check()
            progress.report("finding rules", aim)
            if stack.counters[NODES] + 3 * goal.largest > len(stack.trie):
                stack = stack._replace(trie=np.resize(stack.trie, 2 * len(stack.trie)))
            found = np.full((self._at_once, goal.largest + 1), NONE, np.int32)
            self._stack = stack = stack._replace(found=found)
            _run(goal, stack, compiled=self._spent >= _INTERPRETED_WORK or kernels_are_loaded())
            self._spent += max(0, _WORK_AT_ONCE - stack.counters[WORK])
            found = found[: stack.counters[WRITTEN]]
            yield found[:, 0].astype(np.int64), found[:, 1:]


def _stack(rows: int, items: int, width: int, largest: int) -> Stack:
    depths = largest + 1
    stack = Stack(
        counters=np.array([0, 3, 0, 0]),
        rows=np.zeros((depths, rows), np.uint32),
        **{name: np.zeros((depths, depths), np.int32) for name in ("read", "filled")},
        candidates=np.zeros((depths, items), np.int32),
        counts=np.zeros((depths, 3), np.int64),
        **{name: np.zeros(depths, np.int64) for name in ("matching", "cursors", "path", "marks")},
        sums=np.zeros(items, np.int64),
        active=np.zeros(width, np.uint32),
        spare=np.zeros(max(rows, items), np.int32),
        **{name: np.full(width, NONE) for name in ("chosen", "caps")},
        trie=np.full(3 * depths, NONE, np.int32),
        found=None,
    )
    stack.rows[0], stack.matching[0] = np.arange(rows), rows
    return stack


def _run(goal: RuleGoal, stack: Stack, compiled: bool) -> None:
    stack.counters[WRITTEN], stack.counters[WORK] = 0, _WORK_AT_ONCE
    if compiled:
        from roughlogic.analysis.rules import search_kernel

        stack.counters[WORK] *= _COMPILED_SPEED
        search_kernel.search(goal, stack)
        return
    # A memoryview yields Python integers, which are faster than numpy's.
    views = RuleGoal._make(part.data if isinstance(part, np.ndarray) else part for part in goal)
    search_loop.search(views, Stack._make(part.data for part in stack))
