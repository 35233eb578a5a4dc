"""The answer to `explain`."""

from typing import Any

import numpy as np

from roughlogic.analysis.derivation.steps import Steps
from roughlogic.analysis.derivation.work import Work
from roughlogic.documents.parts import Part
from roughlogic.documents.result import Result

_MOST_MEMBERS = 1000  # of one neighbourhood


class Derivation(Result):
    """The answer to `explain`. It is `complete` if it covers every row, clause and reduct."""

    json_keys = dict.fromkeys(
        (
            *("rows", "blocks", "neighbourhoods", "generalized_decision", "matrix", "absorptions"),
            *("clauses", "subsets", "core", "reducts", "left_out"),
        )
    )

    left_out: tuple[str, ...]  # of what is printed


class TableDerivation(Derivation):
    def __init__(self, work: Work) -> None:
        self._work = work
        self._steps = Steps(work)
        self.left_out = tuple(self._steps.left_out)

    @property
    def assumptions(self) -> dict[str, Any]:
        return self._work.problem.assumptions | self._work.note

    @property
    def complete(self) -> bool:
        work = self._work
        has_all_rows = work.distinct_rows <= len(work.rows)
        return has_all_rows and work.all_trials and work.is_whole

    def parts(self) -> list[Part]:
        return self._steps.parts

    def json_values(self) -> dict[str, Any]:
        work, names = self._work, self._steps.names
        labels = work.problem.table.labels
        subsets = [
            {"attributes": names(attributes), "sufficient": holds, "shows": shown}
            | ({} if kept is None else {"kept": kept})
            for attributes, holds, shown, kept in work.trials
        ]
        return {
            "rows": [labels[row] for row in work.rows],
            **self._neighbourhoods(),
            "matrix": [
                {"rows": [labels[x], labels[y]], "attributes": names(clause)}
                for (x, y), clause in work.cells.items()
            ],
            **work.json_values(),
            "subsets": subsets or None,
            "left_out": list(self.left_out),
        }

    def _neighbourhoods(self) -> dict[str, Any]:
        relation = self._work.problem.relation
        labels, decision = relation.table.labels, relation.table.decision_column
        near, decisions = {}, {}
        for row in self._work.rows:
            rows = np.flatnonzero(relation.neighbours(relation.everything, row))
            near[labels[row]] = tuple(labels[y] for y in rows[:_MOST_MEMBERS].tolist())
            if decision is not None and not relation.directed:
                met = np.unique(decision.codes[rows]).tolist()
                decisions[labels[row]] = [decision.values[code] for code in met]
        are_blocks = relation.partitions()
        return {
            "blocks": list(map(list, dict.fromkeys(near.values()))) if are_blocks else None,
            "neighbourhoods": None if are_blocks else {x: list(ys) for x, ys in near.items()},
            "generalized_decision": decisions or None,
        }
