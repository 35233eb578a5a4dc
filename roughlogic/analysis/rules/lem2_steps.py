"""LEM2 step by step, as a textbook prints it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from roughlogic.analysis.rules.conditions import UNKNOWN
from roughlogic.analysis.rules.lem2 import Covering, Grown, Lem2
from roughlogic.approximation.relation import Relation
from roughlogic.documents.notation import braced, counted, name
from roughlogic.documents.parts import Formula, Grid, Heading, Note, Part
from roughlogic.documents.result import Result
from roughlogic.errors import InputError
from roughlogic.runtime.deadline import Deadline, TimeLimit
from roughlogic.tables.table import Table, check_table

_USUAL_ROWS, _USUAL_SECONDS = 20, 30

_METHOD = (
    "LEM2 covers an approximation with rules. The goal is its rows that are not yet covered. A "
    "rule takes the pair whose block has the most rows of the goal; on a tie, the one with the "
    "smallest block; then the first. The goal shrinks to those rows, and this repeats until all "
    "rows that match lie in the approximation. Needless pairs go, and in the end needless rules."
)


def explain_lem2(
    table: Table, *, most_rows: int | None = None, time_limit: TimeLimit = None, **options: Any
) -> "Lem2Derivation":
    """Derive LEM2's rules. Each list shows `most_rows` entries; `options` say what gaps mean."""
    check_table(table)
    if table.decision is None:
        raise InputError("LEM2 needs a decision, and the table has none")
    options = {key: value for key, value in options.items() if value is not None}
    for key in sorted(options.keys() - {"missing", "wildcard"}):
        raise InputError(f"--{key} does not go with --method lem2, which compares single values")
    most_rows = _USUAL_ROWS if most_rows is None else most_rows
    if most_rows < 2:
        raise InputError(f"a derivation shows 2 rows or more, not {most_rows}")
    given = Deadline.of(time_limit)
    deadline = given.or_default(_USUAL_SECONDS)
    relation = Relation(table, **options)
    run = Lem2(relation, False, deadline, {"cover": True, "method": "lem2"})
    return Lem2Derivation(run, relation.table, most_rows)


class Lem2Derivation(Result):
    """The steps of LEM2, and its `rules`. It is `complete` if nothing is `left_out`."""

    json_keys = dict.fromkeys(("blocks", "coverings", "rules", "left_out"))

    def __init__(self, run: Lem2, table: Table, most: int) -> None:
        self._run, self._table, self._most = run, table, most
        self.rules = run.rules()
        self._pairs = run.pairs
        shown = {
            "blocks": (len(self._pairs), 2 * most),
            "approximations": (len(run.coverings), most),
            "rules of an approximation": (max([0, *(len(c.grown) for c in run.coverings)]), most),
        }
        self.left_out = (
            *[f"sets of over {most} rows are not listed whole"] * (len(table) > most),
            *(
                f"only the first {n} {what} are shown"
                for what, (had, n) in shown.items()
                if had > n
            ),
            *[f"LEM2 was stopped {self.rules.stop_reason}"] * (not run.complete),
        )

    @property
    def complete(self) -> bool:
        return not self.left_out

    @property
    def assumptions(self) -> dict[str, Any]:
        return dict(self.rules.assumptions)

    def json_values(self) -> dict[str, Any]:
        items, most = self._run.items, self._most

        def pairs(body: list[int]) -> list[list[str]]:
            return [list(items.conditions[item]) for item in body]

        def steps(covering: Covering) -> Iterator[dict[str, Any]]:
            kept = set(covering.kept)
            for place, (rule, goal) in enumerate(
                zip(covering.grown[:most], covering.goals(), strict=False)
            ):
                yield {
                    "goal": self._labels(goal),
                    "added": pairs(rule.added),
                    "kept": pairs(rule.kept),
                    "covers": self._labels(rule.covered_mask),
                    "needless": place not in kept,
                }

        return {
            "blocks": [
                {"pair": pairs([item])[0], "rows": self._labels(items.block(item))}
                for item in self._pairs[: 2 * most]
            ],
            "coverings": [
                {
                    "decision": covering.decision,
                    "approximation": "upper" if covering.is_upper else "lower",
                    "rows": self._labels(covering.rows),
                    "steps": list(steps(covering)),
                }
                for covering in self._run.coverings[:most]
            ],
            "rules": self.rules.to_json()["rules"],
            "left_out": list(self.left_out),
        }

    def parts(self) -> Iterator[Part]:
        blocks = [
            [self._pair(item), self._set(self._run.items.block(item))]
            for item in self._pairs[: 2 * self._most]
        ]
        yield from (Heading("Blocks"), _METHOD, Grid(["pair", "block"], blocks))
        for covering in self._run.coverings[: self._most]:
            yield from self._covering(covering)
        yield Heading("Rules")
        yield from self.rules.parts() if self.complete else self.rules.preview()
        yield from map(Note, self.left_out)

    def _covering(self, covering: Covering) -> Iterator[Part]:
        kind, side = ("Possible", "upper") if covering.is_upper else ("Certain", "lower")
        yield Heading(f"{kind} rules for {name(str(self._table.decision))} = {covering.decision}")
        yield f"The {side} approximation is {self._set(covering.rows)}."
        grown, kept = covering.grown[: self._most], set(covering.kept)
        for number, (rule, goal) in enumerate(zip(grown, covering.goals(), strict=False), 1):
            yield f"Rule {number}. The goal is {self._set(goal)}."
            if rule.added:
                header = ["pair taken", "rows of the goal", "why", "rows that match"]
                yield Grid(header, list(self._choices(rule, goal)))
            yield from self._outcome(rule)
        if needless := [str(k + 1) for k in range(len(grown)) if k not in kept]:
            yield f"Needless, since the other rules cover its rows: rule {', '.join(needless)}."

    def _choices(self, rule: Grown, goal: int) -> Iterator[list[str]]:
        items, sizes, matching = self._run.items, self._run.block_sizes, self._run.everything
        for step, item in enumerate(rule.added):
            hits = items.hits(items.rows_in(goal))
            is_taken = np.isin(items.attribute_of, items.attribute_of[rule.added[:step]])
            rivals = ~is_taken & (hits == hits[item])
            why = "most rows"
            if (tied := int(rivals.sum())) > 1:
                equal = int((sizes[rivals] == sizes[item]).sum())
                why = f"first of {equal}" if equal > 1 else f"smallest block of {tied}"
            goal, matching = goal & items.block(item), matching & items.block(item)
            yield [self._pair(item), self._set(goal), why, self._set(matching)]

    def _outcome(self, rule: Grown) -> Iterator[Part]:
        taken = rule.added
        if rule.borrowed is not None:
            taken, label = self._run.items.of_row(rule.borrowed), self._table.labels[rule.borrowed]
            yield f"No pair is left to take, so the rule starts again with those of row {label}."
        if dropped := [self._pair(item) for item in taken if item not in rule.kept]:
            yield f"It can do without {' and '.join(dropped)}."
        first, *others = [*map(self._pair, rule.kept)] or ["No condition"]
        covers = f"covers {self._set(rule.covered_mask)}"
        yield Formula([first, *(f"∧ {pair}" for pair in others), covers])

    def _pair(self, item: int) -> str:
        attribute, value = self._run.items.conditions[item]
        return f"({name(attribute)}, {'missing' if value == UNKNOWN else name(value)})"

    def _labels(self, rows: int) -> list[str]:
        return [self._table.labels[k] for k in self._run.items.rows_in(rows)[: self._most].tolist()]

    def _set(self, rows: int) -> str:
        size = rows.bit_count()
        return counted(size, "row") if size > self._most else braced(self._labels(rows), self._most)
