"""Asking each question of a report, within one time limit."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from roughlogic.analysis.discretization import procedure as cutting
from roughlogic.analysis.evaluation import evaluate
from roughlogic.analysis.report.findings import FEW_VALUES, NO_TIME, Findings
from roughlogic.analysis.report.result import Report
from roughlogic.analysis.rules import rules
from roughlogic.analysis.stability.procedure import stability
from roughlogic.errors import InputError, StoppedError
from roughlogic.notions.discernibility import discernibility, function_of
from roughlogic.notions.problem import Problem
from roughlogic.runtime import progress
from roughlogic.runtime.deadline import Deadline, TimeLimit
from roughlogic.runtime.seeds import generator, or_new
from roughlogic.tables.profile import Profile, hints, profile
from roughlogic.tables.table import Table

USUAL_SECONDS = 60

_SMALLEST, _TESTED = 5, 100  # reducts that are listed, and that are tested for stability
_FEWEST_ROWS = 10  # for a cross-validation
# In the order of work, each with its share of the time that is left by then.
_SHARES = {
    "core": 0.15,
    "evaluation": 0.6,
    "rules": 0.3,
    "minimum": 0.3,
    "tradeoff": 0.25,
    "stability": 0.5,
}
_SHARE_FOR_CUTS = 0.25

Question = Callable[[Deadline], Any]


def report(
    table: Table,
    *,
    title: str | None = None,
    discretize: str | None = None,
    seed: int | None = None,
    time_limit: TimeLimit = None,
    **options: Any,
) -> Report:
    """Find what there is to say about a table. The result's `save` writes it as one HTML page.

    Parameters
    ----------
    title : What the page calls the table.
    discretize : How to cut the numeric columns for the reducts. Default: measurements are cut by
        entropy, unless `options` compare them as numbers. Rules choose their own thresholds.
    seed : For the folds and the subtables. Default: a new one, which the result states.
    time_limit : Seconds for all sections together. Default: 60. One that gets no answer in its
        share is left out, and the page says so.
    options : The keywords of `discernibility`, for the sections on reducts.

    >>> table = Table.from_arrays([["red", 1], ["blue", 1]] * 20, ["stop", "go"] * 20)
    >>> found = report(table).findings
    >>> found.core, found.evaluation.accuracy
    (frozenset({'a1'}), 1.0)
    """
    given, seed = Deadline.of(time_limit), or_new(seed)
    deadline = given.or_default(USUAL_SECONDS)
    generator(seed)  # bad options are refused before any work
    options = {key: value for key, value in options.items() if value is not None}
    problem, facts = Problem(table, **options), profile(table)
    if problem.notion.gives_up_rows:
        raise InputError("a report takes no bireducts; try the minimum command")

    raw = [] if _compares_numbers(problem, options) else _measurements(table, facts)
    cuts, left_out = None, dict[str, str]()
    if discretize or (raw and table.decision is not None):
        try:
            cuts = cutting.discretize(
                table,
                discretize or "entropy",
                columns=None if discretize else raw,
                time_limit=Deadline(deadline.remaining * _SHARE_FOR_CUTS, within=deadline),
            )
            problem, raw = Problem(cuts.table, **options), []
        except StoppedError:
            left_out = dict.fromkeys(("core", "minimum", "tradeoff", "stability"), NO_TIME)
    if table.decision is None:
        left_out |= dict.fromkeys(("rules", "evaluation"), "the table has no decision")
    elif len(table) < _FEWEST_ROWS:
        left_out["evaluation"] = f"with fewer than {_FEWEST_ROWS} rows, none can be held out"
    if cuts:  # advice to cut the measurements would come too late
        facts = replace(facts, hints=hints(cuts.table))

    reduced, function = cuts.table if cuts else table, function_of(problem)
    # The default notion's loss hardly moves for the first few attributes of a noisy table.
    by_majority = not options and table.decision is not None
    graded = discernibility(reduced, notion="majority") if by_majority else function
    questions: dict[str, Question] = {
        "core": function.core,
        "evaluation": lambda limit: evaluate(table, seed=seed, time_limit=limit),
        "rules": lambda limit: rules(table, prune=True, time_limit=limit),
        "minimum": lambda limit: function.minimum(top=_SMALLEST, time_limit=limit),
        "tradeoff": lambda limit: graded.tradeoff(time_limit=limit),
        "stability": lambda limit: stability(
            reduced, seed=seed, limit=_TESTED, time_limit=limit, **options
        ),
    }
    assumptions = {**problem.assumptions, **problem.note(deadline), "seed": int(seed)}
    answers = _answers(questions, left_out, deadline)  # which may use up the time
    findings = Findings(facts, cuts, raw, problem.goal, problem.graded, left_out, **answers)
    return Report(title or "a table", findings, assumptions)


def _compares_numbers(problem: Problem, options: dict[str, Any]) -> bool:
    return problem.notion.directed or bool(options.keys() & {"similar", "radius", "fuzzy"})


def _measurements(table: Table, facts: Profile) -> list[str]:
    """Name the numeric columns whose values are too many to serve as categories."""
    return [
        column.name
        for column, known in zip(table.columns, facts.columns, strict=True)
        if column.can_be_cut
        and (known.distinct > FEW_VALUES or column.name in facts.identifying_columns)
    ]


def _answers(
    questions: dict[str, Question], left_out: dict[str, str], deadline: Deadline
) -> dict[str, Any]:
    """Ask each question that is not `left_out`, and add to those the ones that get no answer."""
    answers: dict[str, Any] = {}

    def deserves_more(key: str, share: float) -> bool:
        """Ask. Return whether time ran out with no answer, or went into a compile."""
        limit, phases = Deadline(deadline.remaining * share, within=deadline), set[str]()
        try:
            limit.check()
            with progress.listening(lambda step: phases.add(step.phase)):
                answers[key] = _unless_empty(key, questions[key](limit))
        except StoppedError:
            return True
        except InputError as error:  # such as too many classes for rules; the others still stand
            left_out[key] = str(error)
        return limit.expired and progress.COMPILING in phases

    keys = [key for key in _SHARES if key not in left_out]
    again = [key for key in keys if deserves_more(key, _SHARES[key])]
    for done, key in enumerate(again):
        first = answers.get(key)
        deserves_more(key, 1 / (len(again) - done))
        if first is not None and not answers[key].complete:  # it may have had less time
            answers[key] = first
    left_out |= {key: NO_TIME for key in keys if key not in answers and key not in left_out}
    return answers


def _unless_empty(key: str, answer: Any) -> Any:
    """Raise `StoppedError` for an answer that was stopped before it held anything."""
    listed = {"minimum": "reducts", "tradeoff": "sizes"}
    held = getattr(answer, listed[key]) if key in listed else answer
    if not (answer.complete or held):
        raise StoppedError
    return answer
