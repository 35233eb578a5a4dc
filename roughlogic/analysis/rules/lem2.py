"""LEM2 (Grzymala-Busse), on the lower and the upper approximation of each class.

A set of rows is an `int`, with a bit for each. With gaps in the table, the approximations are
those of the concept: unions of the characteristic sets of its own rows.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from operator import and_
from typing import Any, NamedTuple

import numpy as np

from roughlogic.analysis.rules.items import as_mask
from roughlogic.analysis.rules.lem2_goal import Uncovered
from roughlogic.analysis.rules.rule_set import RuleSet
from roughlogic.analysis.rules.searching import RuleTarget, all_series
from roughlogic.analysis.rules.set_cover import needed_in_turn
from roughlogic.analysis.rules.tally import RuleTally
from roughlogic.approximation.relation import Integers, Relation
from roughlogic.errors import StoppedError
from roughlogic.runtime import progress
from roughlogic.runtime.bitsets import mask_of
from roughlogic.runtime.deadline import Deadline


class Grown(NamedTuple):
    added: list[int]  # the items, as they were chosen
    borrowed: int | None  # if those led nowhere, the row whose own items were taken instead
    kept: list[int]  # without the needless ones
    covered: Integers

    @property
    def covered_mask(self) -> int:
        return mask_of(self.covered.tolist())


class Covering(NamedTuple):
    """The rules that were grown for one approximation."""

    decision: str
    is_upper: bool
    rows: int
    grown: list[Grown]

    @property
    def kept(self) -> list[int]:
        """The places in `grown` of the rules that are not needless."""
        return needed_in_turn([rule.covered for rule in self.grown], self.rows.bit_length())

    def goals(self) -> Iterator[int]:
        """Yield for each rule the rows that were still to be covered."""
        goal = self.rows
        for rule in self.grown:
            yield goal
            goal &= ~rule.covered_mask


class Lem2:
    """One run. Upper approximations are covered only where they differ from the lower ones."""

    def __init__(
        self, relation: Relation, certain: bool, deadline: Deadline, asked: Mapping[str, Any]
    ) -> None:
        self._relation, self._deadline = relation, deadline
        self._frame, self._series = all_series(relation, asked)
        self.items = items = self._series[0].items
        self.everything = (1 << len(relation)) - 1
        first_rows = np.full(len(items), len(relation))
        np.minimum.at(first_rows, items.cells, np.arange(len(relation))[:, None])
        self.block_sizes = items.hits()
        in_order = np.lexsort([first_rows, items.attribute_of])
        self.pairs: list[int] = in_order[items.usable[in_order]].tolist()  # as they first occur
        self._by_rank = np.lexsort([first_rows, items.attribute_of, self.block_sizes])
        self.coverings: list[Covering] = []
        self.complete = False
        with suppress(StoppedError):
            both = {
                own.targets[0].decisions[0]: self._approximations(own.targets[0])
                for own in self._series
            }
            for decision, (lower, _) in both.items():
                self._cover(Covering(decision, False, lower, []))
            for decision, (lower, upper) in both.items():
                if upper != lower and not certain:
                    self._cover(Covering(decision, True, upper, []))
            self.complete = True

    def rules(self) -> RuleSet:
        bodies: dict[str, dict[tuple[int, ...], None]] = {}
        for covering in self.coverings:
            own = (tuple(sorted(covering.grown[k].kept)) for k in covering.kept)
            bodies.setdefault(covering.decision, {}).update(dict.fromkeys(own))
        tally = RuleTally(self._frame, self._relation.table)
        for decision, distinct in bodies.items():
            tally.add(self._series[0].bodies(list(distinct)), (decision,))
        reason = self._deadline.stop_reason
        return replace(tally.rules(), complete=self.complete, stop_reason=reason)

    def _approximations(self, target: RuleTarget) -> tuple[int, int]:
        if self._relation.partitions():
            blocks = self._relation.blocks(self._relation.everything)
            is_mixed, is_met = (np.isin(blocks, blocks[f]) for f in (~target.holds, target.holds))
            return as_mask(~is_mixed), as_mask(is_met)
        lower = upper = 0
        outside = as_mask(~target.holds)
        for _, near in self._characteristic_sets(np.flatnonzero(target.holds)):
            upper |= near
            lower |= 0 if near & outside else near
        return lower, upper

    def _characteristic_sets(self, rows: Integers) -> Iterator[tuple[int, int]]:
        for row in rows.tolist():
            self._deadline.check()
            yield row, self.items.matching(self.items.of_row(row), self.everything)

    def _cover(self, covering: Covering) -> None:
        self.coverings.append(covering)
        goal = Uncovered(self.items, self._by_rank, self.items.rows_in(covering.rows))
        size, outside = len(goal), self.everything & ~covering.rows
        while left := len(goal):
            self._deadline.check()
            progress.report("covering rows", f"of {covering.decision}", 1 - left / size)
            covering.grown.append(rule := self._grow(goal, outside))
            goal.remove(rule.covered)

    def _grow(self, goal: Uncovered, outside: int) -> Grown:
        items, added, strays, borrowed = self.items, list[int](), outside, None
        for item in goal.best_items() if strays else ():
            added.append(item)
            if not (strays := strays & items.block(item)):
                break
        if strays:  # gaps have led to rows that only another row's characteristic set brought in
            sets = self._characteristic_sets(items.rows_in(self.everything & ~outside))
            wanted = goal.in_table()
            borrowed = next(row for row, near in sets if near & wanted and not near & outside)
        kept = self._needed(added if borrowed is None else items.of_row(borrowed), outside)
        return Grown(added, borrowed, kept, items.rows_in(items.matching(kept, self.everything)))

    def _needed(self, body: list[int], outside: int) -> list[int]:
        """Drop each item in turn if the others keep out all rows `outside`."""
        blocks, kept = list(map(self.items.block, body)), []
        later = [*accumulate(blocks[:0:-1], and_, initial=self.everything)][::-1]
        for item, block, rest in zip(body, blocks, later, strict=False):
            if rest & outside:
                kept.append(item)
                outside &= block
        return kept
