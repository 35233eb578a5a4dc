"""The derivation of a formula or a clause file, which has no table behind it."""

from collections.abc import Iterator, Mapping
from typing import Any

from roughlogic.analysis.derivation.result import Derivation
from roughlogic.analysis.derivation.solution import MOST_LISTED, Solution, absorb, list_reducts
from roughlogic.analysis.derivation.solution_steps import SolutionSteps, numbered
from roughlogic.documents.notation import counted
from roughlogic.documents.parts import Part
from roughlogic.logic.clause_files.formulas import FormulaFunction
from roughlogic.logic.engines import in_reading_order
from roughlogic.logic.function import Function
from roughlogic.runtime.bitsets import to_masks
from roughlogic.runtime.deadline import Deadline


class FunctionDerivation(Derivation):
    def __init__(self, function: Function, most_rows: int, deadline: Deadline) -> None:
        self._work = work = Solution(attributes=function.attributes, most_rows=most_rows)
        if isinstance(function, FormulaFunction):
            work.written, total = function.written[:MOST_LISTED], len(function.written)
        else:
            words = function.cnf(deadline).words
            shortest = in_reading_order(words[:MOST_LISTED], len(work.attributes))
            work.written, total = to_masks(shortest), len(words)
        with work.noting_obstacles():
            absorb(work, function, deadline)
            list_reducts(work, function, deadline)
        self._assumptions = function.stated(deadline)
        steps = _Steps(work)
        self._parts = steps.parts(function, total)
        self.left_out = tuple(steps.left_out)

    @property
    def assumptions(self) -> Mapping[str, Any]:
        return self._assumptions

    @property
    def complete(self) -> bool:
        return self._work.is_whole

    def parts(self) -> list[Part]:
        return self._parts

    def json_values(self) -> dict[str, Any]:
        return {**self.json_keys, **self._work.json_values(), "left_out": list(self.left_out)}


class _Steps(SolutionSteps):
    def parts(self, function: Function, total: int) -> list[Part]:
        return numbered({"Function": self._given(function, total), **self._from_absorption_on()})

    def _given(self, function: Function, total: int) -> Iterator[Part]:
        how = "As it is written, the function has"
        if not isinstance(function, FormulaFunction):
            how = "Absorbed as it was read, the function has"
        elif function.multiplied_out:
            how = "Multiplied out by p ∨ (q ∧ r) = (p ∨ q) ∧ (p ∨ r), the function has"
        yield f"A set is enough if it hits every clause. {how} {counted(total, 'clause')}:"
        yield from self._cnf(list(map(self.names, self._work.written)), "before absorption", total)
