"""Which methods work on the minimum. MaxSAT starts, and settles small or easy problems alone."""

import numpy as np

from roughlogic.logic.minimum.greedy import grace, start_greedily
from roughlogic.logic.minimum.maxsat import MaxSat
from roughlogic.logic.minimum.problem import HittingSetProblem
from roughlogic.logic.minimum.reductions import MOST_LITERALS, reduce
from roughlogic.runtime.bitsets import Words, set_bits, sizes

_OPENING_WORK = 8_000_000
_WORK_BETWEEN_REPORTS = 100_000_000
_FEW_VARIABLES = 20  # with no more, MaxSAT is done before the compiled searches would have loaded
_LONG_CLAUSE = 7  # variables, on average
_HEAD_START = 40_000_000  # the work after which a short proof is over, and has compiled no more


def solve(problem: HittingSetProblem) -> None:
    """Work until the bounds are `finished`, or raise `StoppedError`."""
    bounds = problem.bounds
    with grace(problem):
        left = reduce(problem)
        met = start_greedily(problem)
    seed = met if left is None else left
    literals = sizes(seed).sum()
    are_long = literals > _LONG_CLAUSE * len(seed)
    are_dense = are_long and literals > MOST_LITERALS * problem.free.bit_count()
    maxsat = MaxSat(problem, seed)
    maxsat.run(_OPENING_WORK // 4)
    if not are_dense or bounds.upper - bounds.lower <= max(problem.units):
        maxsat.run(_OPENING_WORK - maxsat.work)
    alone = bounds.query.engine == "sat" or problem.free.bit_count() <= _FEW_VARIABLES
    while alone and not bounds.finished:
        bounds.report()
        maxsat.run(_WORK_BETWEEN_REPORTS)
    if bounds.finished:
        return
    from roughlogic.logic.minimum.prover_race import Method, ProverRace

    entries: dict[Method, int] = {"priced": 0, "local": 0}
    if are_long:
        entries["plain"] = 0
    if are_dense and len(set(problem.units)) == 1:
        entries["priced"] = entries["local"] = _HEAD_START
        if 2 * _fractional_size(seed) < min(problem.picks, bounds.upper // (problem.units[0] or 1)):
            del entries["priced"]
    ProverRace(problem, seed, maxsat, entries).run()


def _fractional_size(clauses: Words) -> float:
    """Return the size of a hitting set made of fractions of variables. No price proves more."""
    lines, variables = set_bits(clauses)
    shares = np.zeros(64 * clauses.shape[1])
    np.maximum.at(shares, variables, 1 / sizes(clauses)[lines])
    return float(shares.sum())
