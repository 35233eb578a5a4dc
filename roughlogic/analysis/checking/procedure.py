"""The steps of a check: is the set enough, can any of it go, and what else would do."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from roughlogic.analysis.checking.evidence import Evidence, FunctionEvidence, TableEvidence
from roughlogic.analysis.checking.result import Check, Need
from roughlogic.errors import InputError, StoppedError, TooLargeError
from roughlogic.logic.function import Function
from roughlogic.logic.query import mask_of_names
from roughlogic.notions.problem import Problem
from roughlogic.runtime import progress
from roughlogic.runtime.deadline import Deadline, TimeLimit
from roughlogic.tables.table import Table

SECONDS_FOR_ADVICE = 2  # each for replacements and for the minimum, which the verdict does without


def check(
    table: Table | Function,
    attributes: Iterable[str],
    *,
    time_limit: TimeLimit = None,
    **options: Any,
) -> Check:
    """Say whether `attributes` are a reduct, and why. The result is true if they are.

    Parameters
    ----------
    table : A table, or any `Function` in its place.
    time_limit : Seconds. It raises `StoppedError` only if they end before it is known whether the
        set is enough.
    options : For a table, the keywords of `discernibility`.

    >>> table = Table.from_arrays([[0, 0], [0, 1], [1, 1]], ["no", "yes", "yes"])
    >>> bool(check(table, ["a2"])), check(table, ["a1"]).witness
    (True, ('1', '2'))
    """
    deadline = Deadline.of(time_limit)
    evidence: Evidence
    if isinstance(table, Function):
        for option in options:
            raise InputError(f"the option {option} is for a table, not a function")
        evidence = FunctionEvidence(table)
    else:
        problem = Problem(table, **options)
        attributes = [problem.table.attributes[at] for at in problem.relation.positions(attributes)]
        evidence = TableEvidence(problem)
    found = verdict(evidence, attributes, deadline)
    with suppress(StoppedError):
        keeps_all = found.sufficient and not evidence.function.epsilon
        kept = 1.0 if keeps_all else evidence.kept(found.attributes, deadline)
        found = replace(found, kept=kept, graded=evidence.graded)
        if found:
            found = replace(found, needs=_needs(evidence, found.attributes, deadline))
            found = replace(found, minimum=_minimum(evidence, found.needs, deadline))
    return found


def verdict(evidence: Evidence, attributes: Iterable[str], deadline: Deadline) -> Check:
    """Return a check without the advice on a reduct."""
    function = evidence.function
    chosen = tuple(function.ordered(function.names(mask_of_names(attributes, function.attributes))))
    progress.report("checking", "whether the set is enough")
    clash = evidence.clash(chosen, deadline)
    found = Check(chosen, evidence.goal, function.stated(deadline), evidence.table, clash)
    if clash is not None:
        return replace(found, minimal=False)

    with suppress(StoppedError):
        for spare in _spare(evidence, chosen, chosen, deadline):
            found = replace(found, minimal=False, redundant=found.redundant + spare)
        if found.redundant:
            found = replace(found, smaller=_shrunk(evidence, chosen, found.redundant, deadline))
        elif not evidence.monotone and (inside := _reduct_inside(function, chosen, deadline)):
            found = replace(found, redundant=_less(chosen, inside[0]), smaller=inside[0])
            found = replace(found, only_together=True)
        return replace(found, minimal=not found.redundant)
    return replace(found, complete=False)


def _less(names: Sequence[str], others: Iterable[str]) -> tuple[str, ...]:
    dropped = set(others)
    return tuple(name for name in names if name not in dropped)


def _halves(group: Sequence[str]) -> list[Sequence[str]]:
    return [group[: len(group) // 2], group[len(group) // 2 :]] if len(group) > 1 else []


def _spare(
    evidence: Evidence, chosen: Sequence[str], group: Sequence[str], deadline: Deadline
) -> Iterator[tuple[str, ...]]:
    """Yield the members of `group` that can each go alone."""
    # A monotone notion that can lose a whole group can lose each member. That pays on wide sets.
    if len(group) == 1 or (evidence.monotone and len(group) > 16):
        progress.report("checking", "which attributes can go")
        if evidence.holds(_less(chosen, group), deadline):
            yield tuple(group)
            return
    for half in _halves(group):
        yield from _spare(evidence, chosen, half, deadline)


def _shrunk(
    evidence: Evidence, chosen: tuple[str, ...], group: Sequence[str], deadline: Deadline
) -> tuple[str, ...]:
    """Drop what can go of `group`, last first. Under a monotone notion a reduct is left."""
    if evidence.holds(rest := _less(chosen, group), deadline):
        return rest
    for half in reversed(_halves(group)):
        chosen = _shrunk(evidence, chosen, half, deadline)
    return chosen


def _reduct_inside(
    function: Function, chosen: Sequence[str], deadline: Deadline
) -> list[tuple[str, ...]]:
    """Return a proper subset that is enough, if any."""
    if len(chosen) < 2:
        return []
    outside = _less(function.attributes, chosen)
    reducts = function.reducts(forbid=outside, max_size=len(chosen) - 2, time_limit=deadline)
    for reduct in reducts:
        return [tuple(function.ordered(reduct))]
    if not reducts.complete:
        raise StoppedError
    return []


def _needs(evidence: Evidence, reduct: Sequence[str], deadline: Deadline) -> tuple[Need, ...]:
    progress.report("checking", "why each attribute is needed")
    clashes = {name: evidence.clash(_less(reduct, [name]), deadline, reduct) for name in reduct}
    needs = [Need(name, clash) for name, clash in clashes.items() if clash is not None]
    if evidence.function.epsilon:
        shares = (evidence.kept(_less(reduct, [need.attribute]), deadline) for need in needs)
        needs = [replace(need, kept_without=kept) for need, kept in zip(needs, shares, strict=True)]
    brief = Deadline(SECONDS_FOR_ADVICE, within=deadline)
    with suppress(StoppedError):
        for index, need in enumerate(needs):
            needs[index] = _with_replacements(evidence, reduct, need, brief)
    return tuple(needs)


def _with_replacements(
    evidence: Evidence, reduct: Sequence[str], need: Need, deadline: Deadline
) -> Need:
    everything, rest = evidence.function.attributes, _less(reduct, [need.attribute])
    if not evidence.binding:
        if evidence.monotone and not evidence.holds(_less(everything, [need.attribute]), deadline):
            return replace(need, replacements=(), core=True)
        others = _less(everything, reduct)
        fitting = (other for other in others if evidence.holds([*rest, other], deadline))
        return replace(need, replacements=tuple(fitting), core=False if evidence.monotone else None)

    if clash := evidence.clash(_less(everything, [need.attribute]), deadline):
        return replace(need, clash=clash, replacements=(), core=True)
    # A replacement must resolve every clash, so each failure rules out others too.
    candidates, found = list(_less(need.clash.clause, reduct)), []
    while candidates:
        candidate = candidates.pop(0)
        if clash := evidence.clash([*rest, candidate], deadline):
            resolving = set(clash.clause)
            candidates = [other for other in candidates if other in resolving]
        else:
            found.append(candidate)
    return replace(need, replacements=tuple(found), core=False)


def _minimum(
    evidence: Evidence, needs: Sequence[Need], deadline: Deadline
) -> tuple[int, tuple[str, ...] | None]:
    """Return a lower bound on the size of a reduct, and a smaller reduct if one turns up."""
    function, size = evidence.function, len(needs)
    # Were the empty set a reduct, it would be the only one.
    least = _disjoint(needs) if evidence.binding else min(size, 1)
    if least < size:
        with suppress(TooLargeError):
            best = function.minimum(time_limit=Deadline(SECONDS_FOR_ADVICE, within=deadline))
            least = max(least, int(best.lower_bound))
            if best.reduct is not None and len(best.reduct) < size:
                return least, tuple(function.ordered(best.reduct))
    return least, None


def _disjoint(needs: Sequence[Need]) -> int:
    """Count clashes that no attribute resolves two of."""
    used: set[str] = set()
    count = 0
    for clause in sorted((need.clash.clause for need in needs), key=len):
        if used.isdisjoint(clause):
            used.update(clause)
            count += 1
    return count
