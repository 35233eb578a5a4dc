"""Time and peak memory of every command and public function, on three sizes of table."""

import shlex
import sys
from collections.abc import Callable, Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any

import numpy as np

import roughlogic as rl
from benchmarks.harness import Bench, metered, timed
from roughlogic.cli.precompile import call_every_kernel

SIZES = {"tiny": (12, 5), "usual": (5_000, 16), "large": (50_000, 16)}  # rows, attributes

_BINNED = "t.csv --discretize width:5"
_NEAR = ["--radius 0.1", "--fuzzy 1", "--similar 0.9"]
COMMANDS = [
    "info t.csv",
    "info t.xlsx",
    "info t.parquet",
    *(f"{verb} {_BINNED}" for verb in ("core", "reducts", "count", "minimum", "stats", "sample")),
    *(f"{verb} {_BINNED}" for verb in ("estimate", "cnf", "explain", "approximate", "compare")),
    f"minimum {_BINNED} --all",
    f"minimum {_BINNED} --costs costs.csv",
    f"reducts {_BINNED} -o reducts.txt",
    f"cnf {_BINNED} -o t.cnf",
    "count t.cnf",
    f"reducts {_BINNED} --row 1",
    f"reducts {_BINNED} --no-decision",
    "core ordered.csv --notion dominance",
    f"reducts {_BINNED} --engine sat",
    f"reducts {_BINNED} --missing any",
    f"reducts {_BINNED} --notion beta-quality --precision 0.8",
    "reducts t.csv --similar 0.9",
    f"check {_BINNED} --attributes a1,a2,a3",
    "discretize t.csv --discretize entropy -o binned.csv",
    f"rules {_BINNED} --cover -o rules.json",
    f"rules {_BINNED} --max-size 3",
    "classify t.csv --rules rules.json",
    *(f"{verb} {_BINNED} --epsilon 0.05" for verb in ("core", "reducts", "minimum")),
    f"minimum {_BINNED} --notion majority",
    f"minimum {_BINNED} --top 10",
    f"minimum {_BINNED} --engine greedy",
    f"minimum {_BINNED} --missing lost",
    *(f"{verb} t.csv {near}" for verb in ("core", "approximate") for near in _NEAR),
    *(f"minimum t.csv {near} --epsilon 0.1 --engine greedy" for near in _NEAR),
    f"tradeoff {_BINNED}",
    f"stability {_BINNED} --seed 1",
    f"rules {_BINNED} --confidence 0.9 --support 10 --max-size 3",
    f"rules {_BINNED} --cover --method lem2",
    "rules t.csv --prune",
    "evaluate t.csv --seed 1",
    "report t.csv -o report.html",
    "reducts --formula (a+b)(b+c)",
    "verify",
    "examples",
    "generate table 16 --rows 5000 -o made.csv",
]


def _pandas() -> Any:
    import pandas

    return pandas.read_csv("t.csv", na_values="?")


def _polars() -> Any:
    import polars

    return polars.read_csv("t.csv", null_values="?", infer_schema_length=None)


def _raw() -> rl.Table:
    return rl.read_table("t.csv")


def _binned() -> rl.Table:
    return rl.discretize(_raw(), "width:5").table


def _formula() -> str:
    """A clause of three variables for every tenth row."""
    picks = np.random.default_rng(1).integers(16, size=(len(_raw()) // 10, 3))
    return " & ".join("(x{}|x{}|x{})".format(*pick) for pick in picks)


def _function() -> rl.Function:
    return rl.discernibility(_binned())


def _fitting(estimator: str, use: str) -> Callable[[Any], object]:
    def fit(frame: Any) -> object:
        import roughlogic.sklearn

        features = frame.drop(columns="class")
        fitted = getattr(roughlogic.sklearn, estimator)().fit(features, frame["class"])
        return getattr(fitted, use)(features)

    return fit


# Each has what makes its input, and what is timed.
CALLS: dict[str, tuple[Callable[[], Any], Callable[[Any], object]]] = {
    "read_table": (lambda: "t.csv", rl.read_table),
    "from_frame(pandas)": (_pandas, rl.Table.from_frame),
    "from_frame(polars)": (_polars, rl.Table.from_frame),
    "from_arrays": (lambda: _pandas().select_dtypes("number").to_numpy(), rl.Table.from_arrays),
    "to_frame": (_raw, lambda table: table.to_frame()),
    "save": (_raw, lambda table: table.save("saved.csv")),
    "profile": (_raw, rl.profile),
    "core": (_binned, lambda table: rl.discernibility(table).core()),
    "reducts": (_binned, lambda table: list(rl.discernibility(table).reducts())),
    "count": (_binned, lambda table: rl.discernibility(table).count()),
    "minimum": (_binned, lambda table: rl.discernibility(table).minimum()),
    "stats": (_binned, lambda table: rl.discernibility(table).stats()),
    "sample": (_binned, lambda table: rl.discernibility(table).sample(100, seed=1)),
    "estimate": (_binned, lambda table: rl.discernibility(table).estimate(seed=1)),
    "to_cnf": (_binned, lambda table: rl.discernibility(table).to_cnf()),
    "to_dnf": (_binned, lambda table: rl.discernibility(table).to_dnf()),
    "approximate": (_binned, lambda table: rl.approximate(table).to_json()),
    "check": (_binned, lambda table: rl.check(table, table.attributes)),
    "explain": (_binned, lambda table: str(rl.explain(table))),
    "compare": (_binned, rl.compare),
    "discretize(entropy)": (_raw, lambda table: rl.discretize(table, "entropy")),
    "discretize(naive)": (_raw, lambda table: rl.discretize(table, "naive")),
    "rules(cover)": (_binned, lambda table: rl.rules(table, cover=True)),
    "rules(prune)": (_raw, lambda table: rl.rules(table, prune=True)),
    "count(epsilon)": (_binned, lambda table: rl.discernibility(table, epsilon=0.05).count()),
    "tradeoff": (_binned, lambda table: rl.discernibility(table).tradeoff()),
    "kept": (_binned, lambda table: rl.discernibility(table).kept(["a1", "a2"])),
    "stability": (_binned, lambda table: rl.stability(table, seed=1)),
    "evaluate": (_raw, lambda table: rl.evaluate(table, seed=1)),
    "report": (_raw, lambda table: rl.report(table, seed=1).to_html()),
    "from_formula": (_formula, lambda text: rl.from_formula(text).count()),
    "from_clauses": (lambda: _function().clauses, lambda each: rl.from_clauses(each).count()),
    "from_predicate": (_function, lambda f: rl.from_predicate(f.attributes, f.holds).count()),
    "write_clauses": (_binned, lambda table: rl.write_clauses(rl.discernibility(table), "t.hgr")),
    "read_clauses": (lambda: "t.hgr", rl.read_clauses),
    "write_reducts": (_binned, lambda table: rl.write_reducts(rl.discernibility(table), "r.txt")),
    "random_table": (_raw, lambda table: rl.random_table(len(table), len(table.attributes))),
    "Discretizer": (_pandas, _fitting("Discretizer", "transform")),
    "ReductSelector": (_pandas, _fitting("ReductSelector", "transform")),
    "RuleClassifier": (_pandas, _fitting("RuleClassifier", "predict")),
    "ReductEnsemble": (_pandas, _fitting("ReductEnsemble", "predict")),
}


def run(bench: Bench) -> None:
    call_every_kernel()  # so that nothing is left to compile
    for size, shape in SIZES.items():
        (bench.scratch / size).mkdir()
        with chdir(bench.scratch / size):
            _write_table(*shape, bench.seed)
    print(f"{'':<58}" + "".join(f"{size:>18}" for size in SIZES))
    jobs = {"python -c 'import numpy, numba'": ["-c", "import numpy, numba"]}
    jobs |= {line: ["-m", "roughlogic", *shlex.split(line)] for line in COMMANDS}
    jobs |= {f"Python: {name}": ["-m", __name__, name] for name in CALLS}
    for name in filter(bench.wants, jobs):
        cells = (_measure(bench.scratch / size, jobs[name]) for size in SIZES)
        print(f"{name.replace(_BINNED, 't.csv'):<58}{''.join(cells)}", flush=True)


def _write_table(rows: int, attributes: int, seed: int) -> None:
    """Text, counts and measurements, with gaps, and a class that three of them nearly decide."""
    import pandas

    rng = np.random.default_rng(seed)
    levels = rng.normal(size=(rows, attributes)) + rng.normal(size=(rows, 1))
    score = levels[:, :3].sum(axis=1) + 0.3 * rng.normal(size=rows)
    words = np.array(["low", "middle", "high", "extreme"])
    kinds = [
        lambda level: (50 + 10 * level).round(1),
        lambda level: words[np.digitize(level, [-1, 0.5, 2])],
        lambda level: np.exp(level / 2).round().astype(int),
    ]
    frame = pandas.DataFrame({f"a{k + 1}": kinds[k % 3](levels[:, k]) for k in range(attributes)})
    frame["a4"] = frame["a4"].mask(rng.random(rows) < 0.05)
    frame["class"] = np.array(["reject", "review", "accept"])[np.digitize(score, [-1.5, 1.5])]
    frame.to_csv("t.csv", index=False, na_rep="?")
    frame.to_excel("t.xlsx", index=False)
    frame.to_parquet("t.parquet")
    ordered = frame.select_dtypes("number").assign(grade=np.digitize(score, [-1.5, 1.5]))
    ordered.to_csv("ordered.csv", index=False, na_rep="?")
    Path("costs.csv").write_text("".join(f"a{k + 1},{1 + k % 4}\n" for k in range(attributes)))


def _measure(folder: Path, arguments: Sequence[str]) -> str:
    with chdir(folder):
        process = metered([sys.executable, *arguments])
    if process.status not in ((0, 1) if "check" in arguments else (0,)):
        return f"{'failed':>18}"
    # A call is timed from within, without its imports.
    seconds = float(process.printed) if __name__ in arguments else process.seconds
    return f"{seconds:8.3f} s {process.megabytes:4} MB"


if __name__ == "__main__":
    make_input, call = CALLS[sys.argv[1]]
    given = make_input()
    print(timed(lambda: call(given), least_runs=1)[1])
