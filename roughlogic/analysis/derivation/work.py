"""The figures of a derivation. Only the matrix is cut down to a few rows; the results are not."""

from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

import numpy as np

from roughlogic.analysis.derivation.solution import Solution, absorb, list_reducts
from roughlogic.approximation.relation import Integers
from roughlogic.errors import InputError
from roughlogic.logic.losses import Amount
from roughlogic.notions.discernibility import function_of
from roughlogic.notions.problem import Problem
from roughlogic.runtime import progress
from roughlogic.runtime.bitsets import mask_of, pack, to_masks
from roughlogic.runtime.deadline import Deadline
from roughlogic.tables.blocks import block_numbers, first_rows

USUAL_ROWS, MOST_ROWS = 20, 200

_TRIALS_FOR_A_ROW = 4

Pair = tuple[int, int]


class Trial(NamedTuple):
    attributes: int
    holds: bool
    shown: str  # what they show of the thing to keep, or the rows that lose it, or their loss
    kept: float | None = None  # with an epsilon


@dataclass
class Work(Solution):
    """Rows are positions."""

    problem: Problem
    rows: list[int]  # those of the matrix
    distinct_rows: int
    cells: dict[Pair, int] = field(default_factory=dict)  # each pair once, unless order matters
    trials: list[Trial] = field(default_factory=list)  # in place of cells, where pairs do not tell
    all_trials: bool = True
    note: dict[str, str] = field(default_factory=dict)


def work_out(problem: Problem, most_rows: int, deadline: Deadline) -> Work:
    if problem.notion.gives_up_rows:
        raise InputError(
            "explain does not derive bireducts; explain the notion 'discernibility', and add its "
            "two rows to each clause. The command cnf writes those clauses"
        )
    progress.report("deriving")
    rows, distinct = _rows_to_show(problem, most_rows)
    work = Work(problem, rows, distinct, attributes=problem.table.attributes, most_rows=most_rows)
    function = function_of(problem)
    if problem.has_pair_clauses:
        work.cells = _cells(problem, rows, deadline)
        work.written = list(filter(None, work.cells.values()))
    with work.noting_obstacles():
        if problem.has_pair_clauses:
            absorb(work, function, deadline)
        else:
            _try_subsets(work, deadline)
        list_reducts(work, function, deadline)
    work.note = problem.note(deadline)
    return work


def spelled_loss(amount: Amount) -> str:
    return f"{amount:,}" if isinstance(amount, int) else f"{amount:,.3f}"


def _rows_to_show(problem: Problem, most: int) -> tuple[list[int], int]:
    """Return all rows if they fit, else distinct ones; and the number of distinct rows."""
    table = problem.table
    kinds = block_numbers(table.all_columns, len(table))
    firsts = first_rows(kinds)
    if len(table) <= most:
        return list(range(len(table))), len(firsts)
    if problem.row is not None:
        firsts[kinds[problem.row]] = problem.row
    firsts.sort()
    # Files are often sorted by class, and rows of one class would make an empty matrix.
    turns = _turns(problem.relation.classes[firsts])
    turns[firsts == problem.row] = -1
    return sorted(firsts[np.argsort(turns, kind="stable")[:most]].tolist()), len(firsts)


def _turns(classes: Integers) -> Integers:
    """For each row, how many earlier ones have its class."""
    order = np.argsort(classes, kind="stable")
    turns = np.empty_like(order)
    turns[order] = np.arange(len(order)) - np.searchsorted(classes[order], classes[order])
    return turns


def _cells(problem: Problem, rows: list[int], deadline: Deadline) -> dict[Pair, int]:
    demands = problem.demands(deadline)
    shown = np.zeros(len(problem.table), np.bool_)
    shown[rows] = True
    pairs: set[Pair] = set()
    for row in rows if problem.row is None else [problem.row]:
        deadline.check()
        xs, ys = demands.of_row(row).pairs()
        inside = shown[xs] & shown[ys]
        pairs.update(zip(xs[inside].tolist(), ys[inside].tolist(), strict=True))
    if problem.row is None and not (problem.relation.directed or problem.relation.one_way):
        pairs = {(min(pair), max(pair)) for pair in pairs}
    ordered = sorted(pairs)
    xs, ys = np.array(ordered, np.int64).reshape(-1, 2).T
    return dict(zip(ordered, to_masks(pack(problem.relation.telling(xs, ys))), strict=True))


def _try_subsets(work: Work, deadline: Deadline) -> None:
    """Try the sets smallest first, but for those that contain one which is enough."""
    problem, notion, enough = work.problem, work.problem.notion, list[int]()
    full, work.all_trials = problem.full(deadline), False
    for size in range(len(full.attributes) + 1):
        for attributes in combinations(full.attributes, size):
            deadline.check()
            chosen, part = mask_of(attributes), full.under(attributes)
            if any(chosen & reduct == reduct for reduct in enough):
                continue
            if len(work.trials) == _TRIALS_FOR_A_ROW * work.most_rows:
                return
            if problem.epsilon and (loss := problem.loss):
                amount = loss.of(chosen, deadline)
                holds = amount <= loss.allowed(problem.epsilon, deadline)
                trial = Trial(chosen, holds, spelled_loss(amount), loss.kept(amount, deadline))
            elif notion.only_total or problem.row is not None:
                trial = Trial(
                    chosen, notion.holds(full, part), notion.spelled(part, problem.row or 0)
                )
            else:
                changed = part.spelled_rows(notion.changed(full, part))
                trial = Trial(chosen, notion.holds(full, part), changed)
            work.trials.append(trial)
            enough += [chosen] * work.trials[-1].holds
        if all(trial.holds for trial in work.trials if trial.attributes.bit_count() == size):
            break
    work.all_trials = True
