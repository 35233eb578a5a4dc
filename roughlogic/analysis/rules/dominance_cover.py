"""A few certain dominance rules that cover the lower approximations, without listing all."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from roughlogic.analysis.rules.cover import grown_conditions
from roughlogic.analysis.rules.items import Items, as_mask
from roughlogic.analysis.rules.rule_set import RuleSet
from roughlogic.analysis.rules.searching import all_series
from roughlogic.analysis.rules.set_cover import needed
from roughlogic.analysis.rules.tally import RuleTally
from roughlogic.approximation.relation import Flags, Integers, Relation
from roughlogic.errors import StoppedError
from roughlogic.runtime import progress
from roughlogic.runtime.bitsets import to_words
from roughlogic.runtime.deadline import Deadline


def dominance_cover(relation: Relation, deadline: Deadline, asked: Mapping[str, Any]) -> RuleSet:
    """Give each row a minimal rule for the narrowest union, each way, that it has one for."""
    frame, series = all_series(relation, asked)
    tally, complete = RuleTally(frame, relation.table), False
    with suppress(StoppedError):
        for own in series:
            is_open = np.ones(len(relation), np.bool_)
            for decisions, holds in own.targets:
                found: list[tuple[Integers, list[int]]] = []
                try:
                    found.extend(_grow_rules(own.items, holds, is_open, deadline))
                finally:
                    kept = needed([rows for rows, _ in found], len(relation))
                    tally.add(own.bodies([found[k][1] for k in kept]), decisions)
        complete = True
    return replace(tally.rules(), complete=complete, stop_reason=deadline.stop_reason)


def _grow_rules(
    items: Items, holds: Flags, is_open: Flags, deadline: Deadline
) -> Iterator[tuple[Integers, list[int]]]:
    """Yield the open rows that each rule covers, and its items. Those rows are then closed."""
    size, wrong = len(holds), as_mask(~holds)
    goal = left = as_mask(holds & is_open)
    # A gap meets even the strongest bound.
    cells = np.where(items.cells == items.starts[:-1], items.starts[1:] - 2, items.cells)
    # The weakest rows go first, since their rules reach furthest.
    order = np.argsort(-items.hits()[cells].sum(axis=1), kind="stable")
    for done, row in enumerate(order[(holds & is_open)[order]].tolist()):
        deadline.check()
        own = cells[row][items.usable[cells[row]]].tolist()
        if not is_open[row] or items.matching(own, wrong):
            continue
        progress.report("covering rows", share=done / goal.bit_count())
        passing = to_words(map(items.block, own), size)
        body = [own[k] for k in grown_conditions(passing, *to_words([left, wrong], size))]
        for k, item in enumerate(body):  # weaken each bound as far as the others allow
            threats = items.rows_in(items.matching(body[:k] + body[k + 1 :], wrong))
            body[k] = int(items.cells[threats, items.attribute_of[item]].max()) + 1
        covered = items.matching(body, goal)
        rows = items.rows_in(covered)
        is_open[rows] = False
        left &= ~covered
        yield rows, body
