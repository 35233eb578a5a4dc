"""One run of a command: its inputs, as the shared options describe them, and its outputs."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import roughlogic as rl
from roughlogic.cli import loading, options
from roughlogic.cli.output import Output
from roughlogic.cli.supervisor import Supervisor
from roughlogic.documents.outcomes import Saved
from roughlogic.documents.result import Result
from roughlogic.errors import InputError
from roughlogic.logic.clause_files.formats import is_clause_file
from roughlogic.runtime import files
from roughlogic.runtime.names import split_names

if TYPE_CHECKING:
    from decimal import Decimal

    from roughlogic.logic.query import SearchOptions

# Writes files or a stream, and returns the answer. The main thread calls it, so that no time limit
# abandons it halfway.
Writing = Callable[[], Result]


class Run:
    """`given` holds the shared options that the user gave, by name, and `own` the command's own."""

    def __init__(
        self,
        file: str | None,
        given: Mapping[str, Any],
        own: Mapping[str, Any],
        supervisor: Supervisor,
        takes: Collection[options.Shared],
        partial: bool,
    ) -> None:
        self.file, self.given, self.own, self.partial = file or "", given, own, partial
        self.supervisor, self.output = supervisor, Output(supervisor, given)
        self.deadline = supervisor.deadline  # pass it as every `time_limit`
        self.is_clause_file = "formula" in given or is_clause_file(self.file, given.get("format"))
        self.assumptions = self._constraints(())  # known so far; stated if there is no answer
        self._takes = takes

    def take_defaults(self) -> None:
        """Add the options that a claims file states, if FILE is one, to those that were given."""
        self.given = {**loading.defaults_in(self.file, self.given, self._takes), **self.given}

    def table(self, hints: bool = True, schema: "rl.Schema | None" = None) -> "rl.Table":
        """Read FILE and discretize it as asked; with `hints`, say what may spoil the answer."""
        if self.given.keys() & {"discretize", "cuts"}:
            from roughlogic.analysis.discretization.procedure import SHARE_BEFORE_MORE

            table = self.discretization(SHARE_BEFORE_MORE).table
        else:
            table = self._read(schema)
        if hints:
            self.hint(table)
        return table

    def hint(self, table: "rl.Table") -> None:
        for hint in loading.hints(table, self.given):
            self.supervisor.terminal.note(f"hint: {hint}")

    def discretization(self, time_share: float) -> "rl.Discretization":
        """Read FILE and cut it. Optimal cuts get this share of the time, and would take it all."""
        if "cuts" in self.given:
            cuts = rl.Cuts.load(self.given["cuts"])
            result = rl.Discretization(self._read(cuts.schema), cuts)
        else:
            result = rl.discretize(
                self._read(),
                self.given["discretize"],
                closed=self.given.get("closed", "left"),
                time_limit=self.deadline,
                time_share=time_share,
            )
        self.assumptions.update(result.table.assumptions)
        for line in result.notes:
            self.output.note(line)
        return result

    def notion(self) -> dict[str, Any]:
        return loading.notion_keywords(self.given)

    def function(self) -> "rl.Function":
        """Return the function of a clause file or a formula, or that of a table."""
        function: rl.Function
        if self.is_clause_file and options.FORMULA in self._takes:
            formula = self.given.get("formula")
            for name in self._names_given((*options.TABLE, *options.NOTION)):
                if name != "format" or formula is not None:
                    what = "a clause file" if formula is None else "a formula"
                    raise InputError(f"{options.flag(name)} is for tables, and this is {what}")
            if formula is None:
                function = rl.read_clauses(self.file, self.given.get("format"), self.deadline)
            else:
                function = rl.from_formula(formula, self.deadline)
        else:
            table = self.table()
            self.supervisor.holds_results = False  # preparing many columns looks at no clock
            function = rl.discernibility(table, **self.notion())
        self.supervisor.holds_results = self.partial
        self.assumptions.update(function.assumptions)
        return function

    def search(self, attributes: Collection[str]) -> "SearchOptions":
        """Return the keywords of a search: the deadline, and the `SEARCH` options given."""
        keywords: Any = {name: self.given[name] for name in self._names_given(options.SEARCH)}
        constraints = self._constraints(attributes)
        self.assumptions.update(constraints)
        search: SearchOptions = {"time_limit": self.deadline} | keywords | constraints
        return search

    def costs(self, attributes: Sequence[str]) -> "dict[str, Decimal] | None":
        """Return what --costs holds, if it was given."""
        if "costs" not in self.given:
            return None
        from roughlogic.logic.minimum.result import stated_costs

        costs = rl.read_costs(self.given["costs"], attributes, self.deadline)
        self.assumptions.update(stated_costs(attributes, costs))
        return costs

    def destination(self, path: str, result: Result) -> Path:
        """Return `path` or, if time or Ctrl-C left `result` partial, a new name beside it."""
        return files.destination(path, whole=bool(result.complete) or not self.deadline.expired)

    def saving(
        self, result: Result, summary: str | None, pieces: Iterable[str], path: str, **also: Path
    ) -> Writing:
        """Write the file of `result` to its `destination`; `also` are files written before."""
        place = self.destination(path, result)

        def write() -> Result:
            if path == "-":
                self.output.write_file(pieces)
            else:
                files.save(self.output.until_signal(pieces), place)
            return Saved(result, summary, {"output": place, **also})

        return write

    def check_checkpoint(self, path: str | None) -> None:
        if path == "-":
            raise InputError("--checkpoint takes a file, not standard output")
        self.check_output(path)

    def note_how_to_resume(self, checkpoint: str | None, result: Result) -> None:
        if checkpoint is not None and not result.complete:
            self.output.note(f"run the same command again to go on from {checkpoint}")

    def check_output(self, path: str | None, *other_inputs: str | None) -> None:
        """Refuse, before any work, an output that is one of the inputs or cannot be written."""
        if path is None or path == "-":
            return
        target = Path(path)
        if target.is_dir() or not target.resolve().parent.is_dir():
            raise InputError(f"{path}: {'is a folder' if target.is_dir() else 'no such folder'}")
        inputs = (self.file, self.given.get("costs"), self.given.get("cuts"), *other_inputs)
        for source in filter(None, inputs):
            with suppress(OSError):  # a missing input is for its reader to report
                read = os.fstat(0) if source == "-" else Path(loading.path_of(source)).stat()
                if target.is_file() and os.path.samestat(read, target.stat()):
                    raise InputError(f"{path} is an input, so it will not be overwritten")

    def _constraints(self, attributes: Collection[str]) -> Any:
        constraints = {name: self.given[name] for name in self._names_given(options.CONSTRAINTS)}
        for name in constraints.keys() & {"require", "forbid"}:
            constraints[name] = split_names(constraints[name], attributes)
            if not constraints[name]:
                raise InputError(f"--{name} names nothing")
        return constraints

    def _read(self, schema: "rl.Schema | None" = None) -> "rl.Table":
        if self.is_clause_file:
            raise InputError(f"{self.file}: this command needs a table, not a clause file")
        table = loading.read(self.file, self.given, self.deadline, schema)
        self.assumptions.update(table.assumptions)
        self.supervisor.holds_results = self.partial
        return table

    def _names_given(self, group: Iterable[options.Shared]) -> list[str]:
        return [str(option.name) for option in group if option.name in self.given]
