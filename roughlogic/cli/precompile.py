"""Compiling every kernel ahead of its use: `python -m roughlogic.cli.precompile`.

A compile that is cut short is lost, so runs that always have a short time limit need this first.
"""

from pathlib import Path
from tempfile import TemporaryDirectory


def call_every_kernel() -> None:
    """Solve small problems that reach them all, those of the usual commands first."""
    import roughlogic as rl
    from roughlogic.analysis.random_tables import random_table
    from roughlogic.logic.lists.encoder import SetEncoder
    from roughlogic.logic.minimum.prover_race import call_kernel

    function = rl.discernibility(random_table(2000, 30, values=3, relevant=3))
    function.count(max_size=3, engine="search")
    function.stats(max_size=3, engine="search")
    pairs = rl.families.matching(32)
    encoder = SetEncoder("text", pairs.attributes)
    for batch in pairs.batches(engine="search"):
        encoder.prepare(batch)
    for method in ("plain", "local", "priced"):
        call_kernel(method)
    with TemporaryDirectory() as folder:
        rl.write_clauses(rl.families.random(70, 50, 0.07), path := Path(folder, "sparse.cnf"))
        rl.read_clauses(path).count()
    table = random_table(2000, 12, relevant=2)
    rl.discernibility(table, notion="beta-quality", precision=0.9).count()
    graded = rl.discernibility(table, epsilon=0.1)
    graded.count()
    graded.minimum()
    rl.rules(table, confidence=0.9, support=100, max_size=2)
    rl.rules(table, prune=True)
    rl.discernibility(table, radius=0.1).core()


if __name__ == "__main__":
    call_every_kernel()
