"""The classical rules, which conclude a row's generalized decision, with their rows counted."""

from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing, suppress

import numpy as np

from roughlogic.analysis.rules.by_subsets import rules_by_subsets, subsets_are_quicker
from roughlogic.analysis.rules.conditions import UNKNOWN, Condition, as_label
from roughlogic.analysis.rules.cover import covering_rules
from roughlogic.analysis.rules.distinct_rows import Examples, Found
from roughlogic.analysis.rules.matching import NO_CONDITION, Bodies, matches, renumbered
from roughlogic.analysis.rules.minimal import minimal_rules
from roughlogic.analysis.rules.rule_list import Head, strongest_first
from roughlogic.analysis.rules.rule_set import RuleSet
from roughlogic.analysis.rules.searching import rules_by_search, search_is_quicker
from roughlogic.analysis.rules.tally import check_count
from roughlogic.analysis.rules.vocabulary import Vocabulary
from roughlogic.approximation.relation import Integers, Relation
from roughlogic.errors import StoppedError
from roughlogic.logic.query import Query
from roughlogic.runtime.bitsets import sizes
from roughlogic.runtime.deadline import Deadline
from roughlogic.tables.blocks import block_numbers, first_rows
from roughlogic.tables.columns import Column

_Listing = Callable[[Examples, Integers, Query], Generator[Found, None, None]]

_CELLS_AT_ONCE = 2**22  # rules times attributes
_COMPARISONS_AT_ONCE = 2**32  # rules times rows


def exact_rules(
    relation: Relation, query: Query, asked: Mapping[str, object], cover: bool, certain: bool
) -> RuleSet:
    collector, complete = _RuleCollector(relation), False
    with suppress(StoppedError):
        examples = Examples(relation, query.deadline)
        chosen = np.flatnonzero((examples.levels[examples.conclusions] == 1) | (not certain))
        listing = covering_rules if cover else _quickest_listing(examples, chosen, query)
        with closing(listing(examples, chosen, query)) as found:
            complete = collector.take(examples, found, query.limit)
    return collector.rule_set(complete, query.deadline.stop_reason, dict(asked))


def _quickest_listing(examples: Examples, chosen: Integers, query: Query) -> _Listing:
    if subsets_are_quicker(examples, chosen, query):
        return rules_by_subsets
    return rules_by_search if search_is_quicker(examples, chosen) else minimal_rules


class _RuleCollector:
    """Gathers rules batch by batch, so that little is left to do when time runs out."""

    def __init__(self, relation: Relation) -> None:
        assert relation.table.decision_column is not None
        self._relation, self._decision = relation, relation.table.decision_column
        order = np.argsort(self._decision.codes, kind="stable")
        self._rows_of = np.split(order, np.cumsum(self._decision.counts))
        self._bodies: list[Bodies] = []
        self._head_of = [np.empty(0, np.int32)]
        self._heads: dict[Head, int] = {}
        self._conditions: dict[int, Condition] = {}
        self._span = sum(scale.size + 1 for scale in relation.scales)

    def take(self, examples: Examples, found: Iterable[Found], limit: int | None) -> bool:
        """Take up to `limit` rules, and return whether those were all."""
        at_once = min(
            _CELLS_AT_ONCE // (examples.width + 1), _COMPARISONS_AT_ONCE // len(self._relation)
        )
        waiting: list[Found] = []
        count = counted = 0
        try:
            for origins, reducts in found:
                if limit is not None and count + len(reducts) > limit:
                    waiting.append((origins[: limit - count], reducts[: limit - count]))
                    return False
                waiting.append((origins, reducts))
                check_count(count := count + len(reducts))
                if count - counted > at_once:
                    batch, waiting, counted = waiting, [], count
                    self._add(examples, batch)
        finally:
            self._add(examples, waiting)
        return True

    def rule_set(self, complete: bool, stop_reason: str, assumptions: dict[str, object]) -> RuleSet:
        head_of = np.concatenate(self._head_of)
        longest = max((part.shape[1] for part in self._bodies), default=1)
        used = sorted(self._conditions)
        numbers = np.full(self._span + 1, NO_CONDITION, np.min_scalar_type(-1 - len(used)))
        numbers[used] = np.arange(len(used))
        bodies = np.full((len(head_of), longest), NO_CONDITION, numbers.dtype)
        lengths, start = np.empty(len(head_of), np.min_scalar_type(longest)), 0
        for part in self._bodies:
            own = slice(start, start := start + len(part))
            bodies[own, : part.shape[1]] = numbers[part]
            lengths[own] = np.count_nonzero(part != NO_CONDITION, axis=1)

        order = strongest_first(list(self._heads), head_of, lengths)
        conditions = [self._conditions[number] for number in used]
        classes = zip(self._decision.values, self._decision.counts.tolist(), strict=True)
        return RuleSet(
            decision=self._decision.name,
            classes={name: rows for name, rows in classes if rows},
            vocabulary=Vocabulary.of(self._relation, {c.attribute for c in conditions}),
            conditions=conditions,
            bodies=bodies.take(order, axis=0),
            heads=list(self._heads),
            head_of=head_of[order],
            complete=complete,
            assumptions=self._relation.assumptions | assumptions,
            stop_reason=stop_reason,
        )

    def _add(self, examples: Examples, batch: list[Found]) -> None:
        if not any(len(origins) for origins, _ in batch):
            return
        origins, reducts = map(np.concatenate, zip(*batch, strict=True))
        bodies = examples.bodies(origins, reducts)
        conclusions = examples.conclusions[origins]
        decisions = examples.decisions[:, : examples.levels[conclusions].max()][conclusions]
        counts = self._counts(examples, bodies, decisions)

        kinds = block_numbers(map(Column.of_codes, [conclusions, *counts.T]))
        numbers = []
        for rule in first_rows(kinds):
            own = counts[rule] > 0
            names = tuple(self._decision.values[code] for code in decisions[rule, own].tolist())
            head = Head(names, tuple(counts[rule, own].tolist()))
            numbers.append(self._heads.setdefault(head, len(self._heads)))
        self._name_conditions(examples, renumbered(bodies, self._span)[0])
        self._head_of.append(np.array(numbers, np.int32)[kinds])
        self._bodies.append(bodies)

    def _counts(self, examples: Examples, bodies: Bodies, decisions: Bodies) -> Integers:
        """Count the rows of each rule's `decisions` that match it. No other row does."""
        counts = np.zeros(decisions.size, np.int64)
        codes = decisions.ravel()
        entries = np.argsort(codes, kind="stable")[np.count_nonzero(codes < 0) :]
        for own in np.split(entries, np.flatnonzero(np.diff(codes[entries])) + 1):
            own_bodies, rows = bodies[own // decisions.shape[1]], self._rows_of[codes[own[0]]]
            for part, _, matched in matches(own_bodies, examples.tests, rows, Deadline()):
                counts[own[part]] += sizes(matched)
        return counts.reshape(decisions.shape)

    def _name_conditions(self, examples: Examples, numbers: Integers) -> None:
        for number in set(numbers.tolist()) - self._conditions.keys():
            place = examples.tests.places[number]
            column = self._relation.table.columns[place]
            code = int(number - examples.starts[place] - 1)
            value = as_label(column.values[code]) if 0 <= code < len(column.values) else UNKNOWN
            self._conditions[number] = Condition(column.name, value)
