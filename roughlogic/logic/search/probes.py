"""An unbiased guess at the size of a search, from a thin slice of it (Chen, 1992).

Knuth's estimate follows one random path down the tree. A probe follows one subproblem of each
*stratum*: those with as many chosen variables, and about as many candidates. The one kept is
drawn in proportion to weight, and takes on the weight of all. That leaves each expectation as it
was, and similar subproblems keep the variance small. Weights are integers, of any size.
"""

from math import log2
from typing import NamedTuple

import numpy as np

from roughlogic.logic.search.side_work import Steps
from roughlogic.logic.search.tree import (
    WORK_PER_MILLISECOND,
    Outcome,
    SearchTree,
    Subproblems,
    Want,
)

_STEP_WORK = WORK_PER_MILLISECOND // 16  # small subproblems are finished, and not guessed
_CALL_WORK = WORK_PER_MILLISECOND // 2
_SLOW_WORK, _MOST_SLOW_STEPS = WORK_PER_MILLISECOND, 1000
_SORTING_WORK = WORK_PER_MILLISECOND // 1000  # for each subproblem
_USUAL_DEPTH = 12
_STRATA_PER_DOUBLING = 16  # of the candidates
_STEPS_PER_HALVING = 1500  # of the strata, which bounds the cost in a very deep tree


class TreeSize(NamedTuple):
    reducts: int
    nodes: int
    work: int


# The steps that took long, by their subproblem. Those near the root are the same in every probe.
SlowSteps = dict[bytes, Outcome]


def probe(
    tree: SearchTree, subproblems: Subproblems, rng: "np.random.Generator", slow: SlowSteps
) -> Steps[TreeSize]:
    """Guess the reducts, the nodes and the work below `subproblems`."""
    strata: dict[tuple[int, int], tuple[int, Subproblems]] = {}
    reducts = nodes = work = steps = 0
    weight, cost = 1, 0
    # Where a step is slow to start, it goes on for longer, and there are fewer of them.
    step_work = max(_STEP_WORK, tree.work_to_resume(_USUAL_DEPTH))
    finest = _STRATA_PER_DOUBLING if step_work == _STEP_WORK else _STRATA_PER_DOUBLING // 4
    while True:
        yield cost + _CALL_WORK + _SORTING_WORK * len(subproblems)
        detail = finest >> steps // _STEPS_PER_HALVING
        shapes = np.bitwise_count(subproblems).sum(axis=2).tolist()
        for place, luck in enumerate(rng.random(len(shapes)).tolist()):
            chosen, candidates = shapes[place]
            stratum = chosen, -int(detail * log2(candidates + 1))
            total, kept = strata.get(stratum, (0, subproblems))
            total += weight
            strata[stratum] = total, subproblems[[place]] if luck < weight / total else kept
        if not strata:
            return TreeSize(reducts, nodes, work)
        # A child has more chosen or fewer candidates, so nothing more can join the first stratum.
        weight, kept = strata.pop(stratum := min(strata))
        resuming = tree.work_to_resume(stratum[0])
        outcome, cost = slow.get(kept.tobytes()), 0
        if outcome is None:
            outcome = tree.advance(kept, Want.COUNTS, resuming + step_work)
            if (cost := outcome.work) > _SLOW_WORK and len(slow) < _MOST_SLOW_STEPS:
                slow[kept.tobytes()] = outcome
        reducts += weight * int(outcome.by_size.sum())
        nodes += weight * outcome.nodes
        work += weight * (outcome.work - resuming)
        subproblems, steps = tree.children(outcome), steps + 1
