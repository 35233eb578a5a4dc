"""A table as *items*: the pairs of an attribute and a value, numbered attribute by attribute."""

from copy import copy
from functools import cache, lru_cache

import numpy as np

from roughlogic.analysis.rules.conditions import UNKNOWN, Condition, as_label
from roughlogic.approximation.relation import Flags, Integers, Relation
from roughlogic.runtime.bitsets import set_bits, to_words
from roughlogic.tables.columns import MISSING

_CACHED_BYTES = 2**28


class Items:
    """An attribute's first item stands for cells that match anything, and its last for missing.

    Between them are the values that occur, ascending. With `falling`, each item is a bound that
    its own value and those after it meet, and the values of the flagged attributes descend.
    """

    def __init__(self, relation: Relation, falling: Flags | None = None) -> None:
        columns = relation.table.columns
        self.ordered = falling is not None
        self.cells = np.empty((len(relation), len(columns)), np.int32)
        self.conditions: list[Condition] = []
        starts = [0]
        for place, column in enumerate(columns):
            falls = falling is not None and falling[place]
            used = np.flatnonzero(column.counts)[:: -1 if falls else 1]
            item_of = np.zeros(len(column.values) + 1, np.int32)
            item_of[used] = np.arange(1, len(used) + 1)
            item_of[MISSING] = 0 if relation.missing == "any" else len(used) + 1
            self.cells[:, place] = starts[-1] + item_of[column.codes]
            if column.wildcards is not None:
                self.cells[column.wildcards, place] = starts[-1]
            values = (column.values[code] for code in used.tolist())
            spell = ("<= {}" if falls else ">= {}").format if self.ordered else as_label
            texts = [UNKNOWN, *map(spell, values), UNKNOWN]
            self.conditions += [Condition(column.name, text) for text in texts]
            starts.append(len(self.conditions))
        self.starts = np.array(starts)
        self.attribute_of = np.repeat(np.arange(len(columns)), np.diff(starts))
        self.wildcard_of = self.starts[self.attribute_of]
        # Which items may be conditions. All rows meet the weakest bound.
        self.usable = np.arange(starts[-1]) > self.wildcard_of + self.ordered
        self.usable[self.starts[1:] - 1] = relation.missing == "value"
        self.usable &= np.bincount(self.cells.ravel(), minlength=starts[-1]) > 0
        self._forget_blocks()

    def __len__(self) -> int:
        return len(self.conditions)

    def among(self, rows: Integers) -> "Items":
        """Return the same items on only these rows."""
        fewer = copy(self)
        fewer.cells = self.cells.take(rows, axis=0)
        fewer._forget_blocks()
        return fewer

    def hits(self, rows: Integers | slice = slice(None)) -> Integers:
        """Count for each item how many of `rows` meet it."""
        counts = np.bincount(self.cells[rows].ravel(), minlength=len(self))
        wild = counts[self.wildcard_of]
        if self.ordered:
            before = np.concatenate([[0], np.cumsum(counts)])
            counts = before[self.starts[self.attribute_of + 1]] - before[:-1]
        return np.where(self.usable, counts + wild, 0)

    def of_row(self, row: int) -> list[int]:
        """Return the conditions that the cells of a row make."""
        own: list[int] = self.cells[row][self.usable[self.cells[row]]].tolist()
        return own

    def matching(self, body: list[int], within: int) -> int:
        """Return those of the rows `within` that meet all of `body`. Row k is bit k."""
        for item in body:
            within &= self.block(item)
        return within

    def rows_in(self, mask: int) -> Integers:
        return set_bits(to_words([mask], len(self.cells)))[1]

    def _forget_blocks(self) -> None:
        cells, ordered = self.cells, self.ordered
        attribute_of, wildcard_of = self.attribute_of, self.wildcard_of
        column = cache(lambda at: cells[:, at].copy())

        @lru_cache(_CACHED_BYTES // (len(cells) // 8 + 200))
        def block(item: int) -> int:
            own = column(attribute_of[item])
            meets = own >= item if ordered else own == item
            return as_mask(meets | (own == int(wildcard_of[item])))

        self.block = block


def as_mask(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
