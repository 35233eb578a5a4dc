"""Reduction rules for sparse clauses (Weihe, 1998). They keep some optimum, but not every one.

- The variable of a unit clause is taken.
- A clause that contains another is dropped.
- A variable is barred if one that costs no more is in all of its clauses.
"""

from roughlogic.logic.clauses.cnf import Cnf
from roughlogic.logic.clauses.incidence import as_lists
from roughlogic.logic.minimum.problem import HittingSetProblem
from roughlogic.runtime.bitsets import Words, mask_of, sizes, to_words

MOST_LITERALS = 20  # for each variable; denser clauses seldom reduce


def reduce(problem: HittingSetProblem) -> Words | None:
    """Take and bar variables, and return the clauses left; None where the rules do not apply."""
    source, bounds = problem.source, problem.bounds
    if not isinstance(source, Cnf) or bounds.every or bounds.query.require:
        return None
    if sizes(source.words).sum() > MOST_LITERALS * problem.width:
        return None
    lists = as_lists(source.words & to_words([problem.free], problem.width))
    if not all(lists):
        return None

    graph, taken = _Graph(lists), 0
    while graph.changed_clauses or graph.changed_variables:
        problem.deadline.check()
        if graph.changed_clauses:
            clause = graph.changed_clauses.pop()
            variables = graph.variables[clause]
            containing = set.intersection(*(graph.clauses[variable] for variable in variables))
            if len(variables) == 1:
                taken |= mask_of(variables)
            else:
                containing.remove(clause)
            graph.drop(containing)
        else:
            variable = graph.changed_variables.pop()
            clauses, weight = graph.clauses[variable], problem.units[variable]
            rivals = set.intersection(*(graph.variables[c] for c in clauses)) if clauses else ()
            if not clauses or any(problem.units[v] <= weight for v in rivals if v != variable):
                graph.bar(variable)
    problem.take(taken)
    problem.free = mask_of(graph.clauses)
    return to_words(map(mask_of, sorted(graph.variables.values(), key=len)), problem.width)


class _Graph:
    """Which variables are in which clauses, and where a rule may newly apply."""

    def __init__(self, lists: list[list[int]]) -> None:
        self.variables = dict(enumerate(map(set, lists)))
        self.clauses: dict[int, set[int]] = {}
        for clause, variables in self.variables.items():
            for variable in variables:
                self.clauses.setdefault(variable, set()).add(clause)
        self.changed_clauses, self.changed_variables = set(self.variables), set(self.clauses)

    def drop(self, clauses: set[int]) -> None:
        for clause in clauses:
            self.changed_clauses.discard(clause)
            for variable in self.variables.pop(clause):
                self.clauses[variable].remove(clause)
                self.changed_variables.add(variable)

    def bar(self, variable: int) -> None:
        for clause in self.clauses.pop(variable):
            self.variables[clause].remove(variable)
            self.changed_clauses.add(clause)
