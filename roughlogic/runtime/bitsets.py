"""Sets of variables, in two forms: variable k is bit k of an `int`, or of a row of words."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint64]  # one set a row; variable k is bit k % 64 of word k // 64


def word_count(width: int) -> int:
    """The words in a row that holds `width` variables."""
    return max(1, (width + 63) // 64)


def mask_of(variables: Iterable[int]) -> int:
    mask = 0
    for variable in variables:
        mask |= 1 << variable
    return mask


def members(mask: int) -> Iterator[int]:
    """Yield the variables in `mask`, lowest first."""
    if mask.bit_count() > 64:  # each step below copies the whole mask
        width = mask.bit_length()
        yield from np.flatnonzero(unpack(to_words([mask], width), width)).tolist()
        return
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def to_words(masks: Iterable[int], width: int) -> Words:
    words = word_count(width)
    data = bytearray().join(mask.to_bytes(8 * words, "little") for mask in masks)
    return np.frombuffer(data, np.uint64).reshape(-1, words)


def to_masks(rows: Words) -> list[int]:
    if rows.shape[1] == 1:
        masks: list[int] = rows[:, 0].tolist()
        return masks
    data, step = rows.tobytes(), 8 * rows.shape[1]
    return [int.from_bytes(data[at : at + step], "little") for at in range(0, len(data), step)]


def pack(flags: NDArray[np.bool_]) -> Words:
    """Turn a matrix of truth values, one set a row, into words."""
    rows, width = flags.shape
    data = np.zeros((rows, 8 * word_count(width)), np.uint8)
    data[:, : (width + 7) // 8] = np.packbits(flags, axis=1, bitorder="little")
    return data.view(np.uint64)


def unpack(rows: Words, width: int) -> NDArray[np.bool_]:
    """Turn words into a matrix of truth values, `width` wide."""
    data = np.ascontiguousarray(rows).view(np.uint8)
    return np.unpackbits(data, axis=1, count=width, bitorder="little").view(np.bool_)


def set_bits(rows: Words) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the row and the variable of each bit that is set, row by row. Empty words are free."""
    flat = rows.ravel()
    filled = np.flatnonzero(flat != 0)
    bits = np.flatnonzero(np.unpackbits(flat[filled].view(np.uint8), bitorder="little").view(bool))
    lines, words = np.divmod(filled, rows.shape[1])
    return lines[bits >> 6], (words << 6)[bits >> 6] + (bits & 63)


def sizes(rows: Words) -> NDArray[np.int64]:
    """The number of variables in each row."""
    if rows.shape[1] == 1:  # a sum over an axis of one is slow
        return np.bitwise_count(rows[:, 0]).astype(np.int64)
    counts: NDArray[np.int64] = np.bitwise_count(rows).sum(axis=1, dtype=np.int64)
    return counts


def union(rows: Words) -> int:
    """The variables that occur in any row."""
    return to_masks(np.bitwise_or.reduce(rows, axis=0, keepdims=True))[0]
