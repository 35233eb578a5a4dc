"""A table with a notion and a relation: all that decides what its reducts are."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from roughlogic.approximation.relation import RELATION_KEYWORDS, Relation
from roughlogic.approximation.thresholds import Threshold, epsilon_of
from roughlogic.documents.notation import name
from roughlogic.errors import InputError, StoppedError
from roughlogic.logic.losses import Loss
from roughlogic.notions.demands import Demands
from roughlogic.notions.losses.by_definition import DefinedLoss
from roughlogic.notions.measurements.losses import measured_loss
from roughlogic.notions.notion import Notion
from roughlogic.notions.registry import notion_named
from roughlogic.notions.row_variables import with_row_variables
from roughlogic.notions.vacuity import why_nothing_is_needed
from roughlogic.notions.view import View
from roughlogic.runtime.bitsets import mask_of
from roughlogic.runtime.deadline import Deadline
from roughlogic.tables.table import Table, check_table


class Problem:
    """Checks its options, those of `discernibility`, at once, and reads the rows only when asked.

    Its tests follow the definitions, and share nothing with the clause builder or the engines.
    `table` lacks any rows that were dropped. Attributes and rows go by position in it.
    """

    _note: dict[str, str] | None  # once it is known

    def __init__(
        self,
        table: Table,
        *,
        notion: str | None = None,
        row: object = None,
        epsilon: Threshold | None = None,
        **options: Any,
    ) -> None:
        check_table(table)
        of_relation = {key: options.pop(key) for key in RELATION_KEYWORDS if key in options}
        is_fuzzy = of_relation.get("fuzzy") is not None
        self.notion = notion_named(notion, table.decision is not None, options, is_fuzzy)
        if row is not None and self.notion.only_total:
            raise InputError(
                f"the notion {self.notion.name!r} keeps one number for the whole table, so a "
                "single row has no reducts"
            )
        relation = Relation(table, dominance=self.notion.directed, **of_relation)
        self.notion.check(relation, row)
        if self.notion.gives_up_rows:
            relation = Relation(with_row_variables(table, relation.table.labels), **of_relation)
        self._adopt(relation, None if row is None else relation.rows([row])[0])
        self.epsilon = Fraction(0) if epsilon is None else epsilon_of(epsilon)
        if self.epsilon and self.loss is None:
            where = self._where(self.notion.has_loss)
            raise InputError(
                f"the notion {self.notion.name!r} has no monotone loss{where}, "
                "so it takes no epsilon"
            )

    @property
    def assumptions(self) -> dict[str, Any]:
        stated = {**self.relation.assumptions, "notion": self.notion.name}
        if self.row is not None:
            stated["row"] = self.table.labels[self.row]
        if self.epsilon:
            stated["epsilon"] = float(self.epsilon)
        for parameter in self.notion.parameters:
            stated.setdefault("parameters", []).append(parameter.name)
            value = getattr(self.notion, parameter.name)
            stated[parameter.name] = float(value) if isinstance(value, Fraction) else value
        return stated

    def note(self, deadline: Deadline) -> dict[str, str]:
        """Return what joins an answer's assumptions: why no attribute is needed, if time allows."""
        if self._note is None and self.row is None:
            with suppress(StoppedError):
                why = why_nothing_is_needed(self.notion, self.full(deadline))
                self._note = {"note": why} if why else {}
        return self._note or {}

    @property
    def row_name(self) -> str | None:
        return None if self.row is None else name(self.table.labels[self.row])

    @property
    def goal(self) -> str:
        """What a reduct keeps, such as "the generalized decision of every row"."""
        if self.epsilon:
            return f"at least {float(100 * (1 - self.epsilon)):.12g}% of {self.graded}"
        return self.notion.goal(self.row_name)

    @property
    def graded(self) -> str:
        """What `kept` is a share of."""
        return self.notion.graded + ("" if self.row is None else f", for row {self.row_name}")

    @property
    def has_pair_clauses(self) -> bool:
        return self.needs_pairs_apart and self.relation.pairwise

    @property
    def needs_pairs_apart(self) -> bool:
        """Whether a set is enough just if it tells certain pairs of rows apart."""
        return not self.epsilon and self.notion.has_pair_clauses(self.relation, self.row)

    @property
    def is_monotone(self) -> bool:
        return self.notion.is_monotone(self.relation, self.row)

    @property
    def why_no_pairs(self) -> str:
        """The reason that no discernibility matrix describes the problem, if none does."""
        notion = self.notion
        if self.epsilon:
            return "an epsilon lets any one pair of rows be confused"
        if self.needs_pairs_apart:
            return "under a radius it may take several attributes together to tell two rows apart"
        if self.is_monotone:
            return f"the clauses of the notion {notion.name!r} do not come from pairs of rows"
        return (
            f"the notion {notion.name!r} has no CNF{self._where(notion.is_monotone)}: "
            "it is not monotone, so a set can keep it while a larger set does not"
        )

    def under(self, notion: Notion) -> "Problem":
        """Return the same rows and relation under another notion."""
        other = copy(self)
        other.notion, other._note = notion, None
        return other

    def restricted(self, attributes: Sequence[int]) -> "Problem":
        """Return the same problem, on the same rows, with only these attributes."""
        other = copy(self)
        other._adopt(self.relation.restricted(attributes), self.row)
        return other

    def full(self, deadline: Deadline) -> View:
        """Return what all attributes show of the rows that the problem is about."""
        return replace(self._full, deadline=deadline)

    def holds(self, attributes: Sequence[int], deadline: Deadline) -> bool:
        if self.epsilon and (loss := self.loss):
            return loss.of(mask_of(attributes), deadline) <= loss.allowed(self.epsilon, deadline)
        full = self.full(deadline)
        return self.notion.holds(full, full.under(attributes))

    def kept(self, attributes: Sequence[int], deadline: Deadline) -> float | None:
        """Return the share that `attributes` keep, if the notion has a loss."""
        if (loss := self.loss) is None:
            return None
        return loss.kept(loss.of(mask_of(attributes), deadline), deadline)

    def demands(self, deadline: Deadline) -> Demands:
        """Return the pairs that need a clause, or raise `InputError` if pairs do not tell."""
        if not self.has_pair_clauses:
            raise InputError(self.why_no_pairs)
        demands = self.notion.demands(replace(self._of_all_rows, deadline=deadline))
        return demands if self.row is None else demands.of_row(self.row)

    def witness(self, attributes: Sequence[int], deadline: Deadline) -> tuple[int, int] | None:
        """Return two rows that `attributes` confuse to the notion's harm; None if they keep all.

        All attributes together tell the two apart. Under a directed relation, the first has the
        better class and is better on none of `attributes`.
        """
        full, classes = self.full(deadline), self.relation.classes
        part = full.under(attributes)
        if self.notion.holds(full, part):
            return None
        row = int(self.notion.changed(full, part).argmax()) if self.row is None else self.row
        if self.relation.directed:
            other = int(part.contradicting(row).argmax())
            return (row, other) if classes[row] > classes[other] else (other, row)

        # Of the row's new neighbours, most telling is one of another kind. Next comes
        # one of a class that it had not met, and then one of any class but its own.
        old = full.neighbours(row)
        merit = 1 + (classes != classes[row]) + ~np.isin(classes, classes[old])
        if self.row is None:
            kinds = self.notion.kinds(full)
            merit += 4 * (kinds != kinds[row])
        return row, int((merit * (part.neighbours(row) & ~old)).argmax())

    def _where(self, has: Callable[[Relation, int | None], bool]) -> str:
        """Say what keeps the notion from having something that it has elsewhere."""
        if self.row is not None and has(self.relation, None):
            return " for a single row"
        return " where neighbourhoods overlap" * has(Relation(self.table), None)

    def _adopt(self, relation: Relation, row: int | None) -> None:
        self.relation, self.table, self.row = relation, relation.table, row
        self._of_all_rows = View(relation, relation.everything, None, Deadline())
        self._full = self._of_all_rows if row is None else self._of_all_rows.of_row(row)
        self._note = None
        self.loss: Loss | None = None
        if self.notion.has_loss(relation, row):
            measured = measured_loss(self.notion, self._full)
            self.loss = measured or DefinedLoss(self.notion, self._full)
