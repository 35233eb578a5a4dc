"""Minimal hitting sets of a few variables, read off a truth table held in one integer.

Bit s of a table is about the subset s of the variables. A shift takes one variable out of all
subsets, or puts it in, so the work hardly depends on the number of clauses.
"""

from functools import cache

import numpy as np

from roughlogic.logic.clauses.cnf import Cnf
from roughlogic.runtime.bitsets import Words, members, pack, set_bits, to_words, unpack

MOST_VARIABLES = 20


def minimal_hitting_sets(cnf: Cnf) -> Words:
    """Return them all. At most `MOST_VARIABLES` may occur outside the core."""
    core = cnf.core()
    free = list(members(cnf.support & ~core))
    positions, subsets = np.arange(len(free)), 2 ** len(free)

    # A set fails if it lies within the complement of a clause. The core's clauses come first.
    lacking = ~unpack(cnf.words[core.bit_count() :], cnf.width)[:, free]
    complements = np.zeros(subsets, np.bool_)
    complements[lacking @ (1 << positions)] = True
    failing = int.from_bytes(np.packbits(complements, bitorder="little").tobytes(), "little")
    for position, column in enumerate(_columns(len(free))):
        failing |= (failing & column) >> 2**position
    hitting, needless = failing ^ (1 << subsets) - 1, 0
    for position, column in enumerate(_columns(len(free))):
        needless |= hitting << 2**position & column

    minimal = set_bits(to_words([hitting ^ needless], subsets))[1]
    flags = np.zeros((len(minimal), cnf.width), np.bool_)
    flags[:, list(members(core))] = True
    flags[:, free] = minimal[:, None] >> positions & 1
    return pack(flags)


@cache
def _columns(count: int) -> list[int]:
    """For each variable, the table of the subsets that hold it."""
    if not count:
        return []
    rows = 2 ** (count - 1)
    return [column | column << rows for column in _columns(count - 1)] + [(1 << rows) - 1 << rows]
