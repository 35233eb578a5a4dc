"""The memory of the compiled search, and how things lie in it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughlogic.runtime.bitsets import word_count
from roughlogic.runtime.compiled import address_of
from roughlogic.runtime.intrinsics import LANES

Flat = NDArray[np.uint64]
Numbers = NDArray[np.int64]

ZERO, ONE, ALL = np.uint64(0), np.uint64(1), ~np.uint64(0)

# A node on the stack is these fields, then three sets: chosen, candidates and branch.
STATE, VARIABLE, START, END, SETS = range(5)
# Its lists run from START to END. By its STATE, it:
#   BARE     has no lists; they are rebuilt from the original clauses
#   FORCED   is like BARE, but the lists that end at END are still in use, by nodes below it
#   FRESH    has its parent's lists, yet to be filtered by VARIABLE, the one it added
#   SETTLED  has its own lists, and more children to make
BARE, FORCED, FRESH, SETTLED = range(4)

FOUND, NODES, WORK_LEFT, TALLIES = range(4)

# The largest matrix. Its bands include those that its deepest node may add.
MOST_OPEN, MOST_BANDS, MOST_SLOTS = 512, 512, 4096
MOST_CELLS = 1 << 18  # slots times bands
STRIPE = 16  # bands that are tried in one go
ROW_BAND = 72  # the rows of a band, then a row that holds every slot
ROW_PLANE = MOST_OPEN // 64 * ROW_BAND
BATCH_TRIES = 128
# With more children pending, or more words of nodes, a batch is one node. That bounds the memory.
MOST_PENDING, NODE_ROOM = 1024, 1 << 15


class SearchInput(NamedTuple):
    """What all searches of one CNF share."""

    rows: Flat  # for each clause, its variables
    columns: Flat  # for each variable, its clauses
    occurrences: Numbers  # the size of each column
    by_frequency: Numbers  # the variables, from that with the largest column
    clauses: int
    words: int  # in a row
    height: int  # the words in a column, a multiple of LANES
    variables: int  # that occur
    largest: int  # the most variables in a reduct
    is_often_forced: bool  # so that it pays to look for forced variables before every rebuild
    most_slots: int  # in a matrix
    most_pending: int  # nodes that a matrix may leave


class BitMatrix(NamedTuple):
    """See `matrix_search.py`."""

    variables: Flat  # by slot
    columns: Flat  # by slot and band: the clauses that hold the slot
    rows: Flat  # by word and open clause: the slots that the clause holds
    ends: Flat  # by stripe: two bits a band, the higher set if its group ends there
    nodes: Flat  # the batch of each level of the path
    path: Flat
    pending: Flat  # a stack of children
    tries: Flat  # of one batch; then those that gave a reduct
    verdicts: Flat  # by try: the ends of the groups that it empties
    square: Flat  # one band, by variable


class Shape(NamedTuple):
    """The figures of the node that a matrix was loaded from."""

    slots: int
    width: int  # the bands of its open clauses
    bands: int  # of all its groups
    stride: int  # the room for a column, in whole stripes
    words: int  # in a set of variables
    size: int  # its members
    spare: int  # how many more it may take
    batch: int


def new_matrix(problem: SearchInput) -> BitMatrix:
    """Room for the problem's largest matrix."""
    words, slots = problem.words, problem.most_slots
    span, levels = word_count(slots), min(slots, MOST_OPEN)
    node = words + 2 * span + MOST_BANDS + STRIPE
    return BitMatrix(
        variables=_aligned(slots),
        columns=_aligned(min(slots * MOST_BANDS, MOST_CELLS)),
        rows=np.full(span * ROW_PLANE, ALL),
        ends=_aligned(MOST_BANDS // STRIPE),
        nodes=_aligned(NODE_ROOM + (BATCH_TRIES + levels + 2) * node),
        path=_aligned(2 * levels + 2),
        pending=_aligned(problem.most_pending + LANES),
        tries=_aligned(BATCH_TRIES + slots + LANES),
        verdicts=_aligned(BATCH_TRIES + slots + LANES),
        square=_aligned(64 * words),
    )


def _aligned(length: int) -> Flat:
    """Empty words from the start of a cache line, so that no vector straddles two."""
    words = np.empty(length + 7, np.uint64)
    return words[-address_of(words) // 8 % 8 :][:length]


class Results(NamedTuple):
    found: Flat  # the reducts; empty when only counting
    full: int  # the search stops once it has written more words than this
    by_size: Numbers
    tallies: Numbers
