"""Taking a problem apart into components that share no variable, and putting the tallies together.

A reduct of the whole is one reduct of each part.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughlogic.logic.clauses.cnf import Cnf
from roughlogic.logic.clauses.incidence import Incidence, restricted
from roughlogic.logic.counting.tally import Goal, Tally
from roughlogic.logic.query import Query
from roughlogic.logic.search.tree import WORK_PER_MILLISECOND
from roughlogic.runtime.bitsets import mask_of, members, to_words, unpack

_WIDE = 5000  # variables; even one step of the search takes memory quadratic in them
_WORTHWHILE_WEIGHT = 3  # weighing reducts takes about this many times as long as counting them


class Plan(NamedTuple):
    """How a problem is taken apart."""

    split: bool  # into components
    merged: bool  # each class of twins into one variable


class Part(NamedTuple):
    """Its variable k stands for any one of the whole's variables `classes[k]`."""

    cnf: Cnf
    query: Query
    classes: Sequence[Sequence[int]] | None = None  # None if the part is the whole

    @property
    def class_sizes(self) -> NDArray[np.int64]:
        if self.classes is None:
            return np.ones(self.cnf.width, np.int64)
        return np.array([len(twins) for twins in self.classes], np.int64)


def work_before_analysis(cnf: Cnf, query: Query) -> int:
    """How long to search first, so that an analysis that finds nothing costs only a few percent.

    The first step of the search also ends a problem that has a clause of forbidden variables.
    """
    if cnf.width > _WIDE and not query.forbid:
        return 0
    cells = min(len(cnf) * cnf.width, 64 * int(np.count_nonzero(cnf.words)))  # in filled words
    return 8 * WORK_PER_MILLISECOND + 24 * cells


class Structure:
    """The components and twins of a problem that has no clause of forbidden variables alone."""

    def __init__(self, cnf: Cnf, query: Query) -> None:
        if query.forbid:  # the reducts without them are those of the clauses without them
            allowed = cnf.words & ~to_words([query.forbid], cnf.width)
            cnf = Cnf(allowed, cnf.width, query.deadline)
        self._cnf, self._query = cnf, query
        self._incidence = Incidence(cnf.words, query.deadline)
        self._core = cnf.core()
        # A required variable in no clause goes with the core, whose part then has no reduct.
        self._fixed = self._core | query.require & ~cnf.support
        self._components = list(self._incidence.components(cnf.support & ~self._fixed))

    def plan(self, goal: Goal, usual_size: float) -> Plan:
        """Choose what pays, given the size of the reducts seen so far."""
        # A size limit is on all parts together. Counts by size can be cut to it afterwards, but
        # frequencies and draws cannot.
        tied = self._query.max_size is not None and bool(goal.frequency or goal.draws)
        classes = self._twins(self._cnf.support & ~self._fixed)
        # The log of how many reducts a usual one stands for once twins are merged.
        chance = min(1, max(1, usual_size - self._fixed.bit_count()) / max(1, len(classes)))
        weight = sum(log(1 + (len(twins) - 1) * chance) for twins in classes)
        return Plan(len(self._components) > 1 and not tied, weight >= log(_WORTHWHILE_WEIGHT))

    def parts(self, plan: Plan) -> list[Part]:
        """Return the parts, the smaller first."""
        if not plan.split:
            return [self._part(self._cnf.support | self._fixed, plan, 0)]
        others = len(self._components) - 1  # each takes at least one variable
        core = self._core.bit_count()
        return [
            *([self._part(self._fixed, plan, 0)] if self._fixed else []),
            *(
                self._part(variables, plan, core + others)
                for variables in sorted(self._components, key=int.bit_count)
            ),
        ]

    def _twins(self, variables: int) -> list[list[int]]:
        classes = defaultdict(list)
        for variable in members(variables):
            required = self._query.require >> variable & 1  # a required variable has no twin
            column = self._incidence.columns[variable]
            classes[column, required and variable + 1].append(variable)
        return list(classes.values())

    def _part(self, variables: int, plan: Plan, taken_by_others: int) -> Part:
        query = self._query
        classes = self._twins(variables) if plan.merged else [[v] for v in members(variables)]
        kept = [twins[0] for twins in classes]
        rows = self._incidence.rows(self._incidence.clauses_of(variables))
        clauses = restricted(rows, np.array(kept, np.intp), query.deadline)
        own = replace(
            query,
            width=len(kept),
            require=mask_of(place for place, v in enumerate(kept) if query.require >> v & 1),
            forbid=0,
            max_size=query.max_size and max(0, query.max_size - taken_by_others),
        )
        return Part(Cnf(clauses, len(kept), query.deadline), own, classes)


def combine(parts: Sequence[Part], tallies: Sequence[Tally], query: Query) -> Tally:
    """Return the tally of the whole. Partial tallies make one of some of its reducts."""
    goal = tallies[0].goal
    whole = Tally(query.width, goal)
    if not all(tally.count for tally in tallies):
        return whole
    smallest, by_size = 0, np.ones(1, object)  # from the smallest size up
    for tally in tallies:
        sizes = np.flatnonzero(tally.by_size)
        smallest += sizes[0]
        by_size = np.convolve(by_size, tally.by_size[sizes[0] : sizes[-1] + 1])
        if smallest > query.largest:
            return whole
        by_size = by_size[: query.largest + 1 - smallest]
    whole.by_size[smallest : smallest + len(by_size)] = by_size
    whole.count = by_size.sum()
    if not (goal.frequency or goal.draws):
        return whole

    for part, tally in zip(parts, tallies, strict=True):
        if part.classes is None:
            whole.frequency, whole.drawn = tally.frequency, tally.drawn
            continue
        shares = tally.frequency * (whole.count // tally.count) // part.class_sizes
        for twins, share in zip(part.classes, shares, strict=True):
            whole.frequency[twins] = share
        if goal.rng is not None:
            for twins, held in zip(part.classes, unpack(tally.drawn, len(shares)).T, strict=True):
                query.deadline.check()  # a sample has no partial answer to lose
                rows = np.flatnonzero(held)
                words, bits = np.divmod(goal.rng.choice(twins, len(rows)), 64)
                whole.drawn[rows, words] |= np.uint64(1) << bits.astype(np.uint64)
    return whole
