"""Small steps on runs of words, such as sets of variables."""

from roughlogic.logic.search.workspace import ONE, Flat, Numbers
from roughlogic.runtime.compiled import step
from roughlogic.runtime.intrinsics import LANES, peek, poke, signed


@step
def copy_set(source: Flat, start: int, target: Flat, to: int, words: int) -> None:
    for word in range(words):
        poke(target, to + word, peek(source, start + word))


@step
def add_to_set(sets: Flat, at: int, variable: int) -> None:
    poke(sets, at + (variable >> 6), peek(sets, at + (variable >> 6)) | ONE << (variable & 63))


@step
def has(sets: Flat, at: int, variable: int) -> int:
    return int(signed(peek(sets, at + (variable >> 6))) >> (variable & 63) & 1)


@step
def add_to(numbers: Numbers, at: int, amount: int) -> None:
    poke(numbers, at, signed(peek(numbers, at)) + amount)


@step
def whole_vectors(words: int) -> int:
    return words + LANES - 1 & -LANES
