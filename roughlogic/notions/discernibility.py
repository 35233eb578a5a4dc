"""From a table to its discernibility function."""

from functools import cached_property, partial
from typing import Any

from roughlogic.approximation.relation import Similar
from roughlogic.approximation.thresholds import Threshold
from roughlogic.logic.clauses.cnf import ClauseSource
from roughlogic.logic.function import CnfFunction, Function
from roughlogic.logic.graded.function import GradedFunction
from roughlogic.logic.losses import Loss
from roughlogic.logic.monotone import MonotoneFunction
from roughlogic.logic.subsets import SubsetFunction
from roughlogic.notions.clauses.source import TableClauses
from roughlogic.notions.losses.quickest import quick_loss
from roughlogic.notions.problem import Problem
from roughlogic.notions.subsets.judges import judge_for
from roughlogic.runtime.bitsets import members
from roughlogic.runtime.deadline import Deadline
from roughlogic.tables.table import Table

_SHOWN_ROWS = 50  # up to which displaying a function builds its clauses


def discernibility(
    table: Table,
    *,
    notion: str | None = None,
    row: object = None,
    epsilon: Threshold | None = None,
    missing: str | None = None,
    wildcard: str | None = None,
    similar: Similar | None = None,
    radius: Threshold | None = None,
    fuzzy: Threshold | None = None,
    precision: Threshold | None = None,
    error: Threshold | None = None,
    **parameters: Any,
) -> Function:
    """Return the function whose minimal true sets are the table's reducts.

    The options are checked at once; clauses are built only when a question needs them.

    Parameters
    ----------
    notion : What a reduct keeps, one of `NOTIONS`. Default: the generalized decision or, with no
        decision, that distinct rows stay distinct.
    row : The label of the one row to keep it for.
    epsilon : A reduct need keep only 1 − epsilon of the notion, by its loss.
    missing : A missing cell is a "value" of its own, matches "any", is "lost", or makes us "drop"
        its row.
    wildcard : The text of the cells that are "do not care", and match anything.
    similar : A similarity threshold for all numeric columns, or a mapping from column to threshold,
        in which None stands for the other numeric columns.
    radius : Rows are alike within this Euclidean distance, each column divided by its range.
    fuzzy : Numbers are alike by degrees, up to so many standard deviations apart. The notion is
        then the positive region.
    precision, error : β, or 1 − β, for the notions of variable precision.
    parameters : Those of any other notion that has some.

    >>> table = Table.from_arrays([[0, 0], [0, 1], [1, 1]], ["no", "yes", "yes"])
    >>> list(discernibility(table, notion="positive-region").reducts())
    [frozenset({'a2'})]
    """
    parameters |= {"precision": precision, "error": error, "epsilon": epsilon}
    parameters |= {"missing": missing, "wildcard": wildcard, "similar": similar}
    parameters |= {"radius": radius, "fuzzy": fuzzy}
    return function_of(Problem(table, notion=notion, row=row, **parameters))


def function_of(problem: Problem) -> Function:
    """Return the function with the fastest engines that the problem's structure allows."""
    function = _fastest_function(problem)
    function.note = problem.note
    return function


def _fastest_function(problem: Problem) -> Function:
    if problem.has_pair_clauses:
        return _TableFunction(problem, TableClauses(problem))
    attributes, assumptions = problem.table.attributes, problem.assumptions

    def test(chosen: int, deadline: Deadline) -> bool:
        return problem.holds(list(members(chosen)), deadline)

    if not problem.is_monotone:
        judge = partial(judge_for, problem)
        return SubsetFunction(attributes, test, problem.why_no_pairs, assumptions, judge)
    if not problem.epsilon and (same := problem.notion.equivalent(problem.full(Deadline()))):
        return _TableFunction(problem, TableClauses(problem.under(same)))
    if (loss := _quickest_loss(problem)) is None:
        return MonotoneFunction(attributes, test, assumptions)
    return GradedFunction(attributes, loss, problem.epsilon, assumptions)


class _TableFunction(CnfFunction):
    def __init__(self, problem: Problem, source: ClauseSource) -> None:
        is_short = len(problem.table) <= _SHOWN_ROWS
        super().__init__(problem.table.attributes, source, problem.assumptions, is_short)
        self._problem = problem

    @cached_property
    def loss(self) -> Loss | None:
        return _quickest_loss(self._problem)


def _quickest_loss(problem: Problem) -> Loss | None:
    return problem.loss and (quick_loss(problem.notion, problem.full(Deadline())) or problem.loss)
