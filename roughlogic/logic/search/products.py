"""Listing with small components set aside: each reduct of the rest goes with all of theirs."""

from itertools import islice

import numpy as np

from roughlogic.logic import truth_table
from roughlogic.logic.clauses.cnf import Cnf
from roughlogic.logic.clauses.incidence import Incidence, is_sparse
from roughlogic.logic.query import Query
from roughlogic.logic.search.tree import Outcome, SearchTree, Subproblems, Want
from roughlogic.logic.search.workspace import BATCH_TRIES
from roughlogic.runtime.bitsets import sizes, to_words

_MOST_SET_ASIDE, _MOST_COMPONENTS = 12, 64  # variables; components that are looked at
_MOST_EXCESS = 1 << 22  # words, by which the products of one node's reducts may overfill a batch


class ProductTree(SearchTree):
    """A search for reducts that leaves the variables `aside` to a table of their own reducts."""

    def __init__(self, cnf: Cnf, query: Query, aside: int) -> None:
        super().__init__(cnf, query)
        self._aside = to_words([aside], cnf.width)[0]
        own = Cnf(cnf.words[(cnf.words & self._aside).any(axis=1)], cnf.width)
        self._table = truth_table.minimal_hitting_sets(own)
        self.batch_words //= len(self._table)

    def advance(self, subproblems: Subproblems, want: Want, work: int) -> Outcome:
        table, aside = self._table, self._aside
        if (aside & ~subproblems[:, 1]).any():  # a checkpoint may hold any subproblem
            return super().advance(subproblems, want, work)
        # The search is given the table's first row, which the others then replace in turn.
        change = np.stack([table[0], aside])
        outcome = super().advance(subproblems ^ change, want, work)
        others = outcome.reducts ^ table[0]
        reducts = (others[:, np.newaxis] | table).reshape(-1, len(aside))
        lengths = sizes(table)
        by_size = np.convolve(outcome.by_size, np.bincount(lengths))[lengths[0] :]
        return outcome._replace(
            by_size=by_size[: self.width + 1],
            reducts=reducts,
            remaining=outcome.remaining ^ change,
        )


def listing_tree(cnf: Cnf, query: Query) -> SearchTree:
    """The tree that lists fastest. It is for `Want.REDUCTS` and `Want.COUNTS` alone."""
    aside = 0
    if query.max_size is None and is_sparse(cnf.words, cnf.width):
        excess = (BATCH_TRIES + int(sizes(cnf.words).max(initial=0))) * cnf.words.shape[1]
        most = min(_MOST_SET_ASIDE, (_MOST_EXCESS // excess).bit_length())
        components = Incidence(cnf.words, query.deadline).components(cnf.support & ~cnf.core())
        for variables in sorted(islice(components, _MOST_COMPONENTS), key=int.bit_count):
            constrained = variables & (query.require | query.forbid)
            if not constrained and (aside | variables).bit_count() <= most:
                aside |= variables
    return ProductTree(cnf, query, aside) if aside else SearchTree(cnf, query)
