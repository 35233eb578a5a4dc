"""A few minimal rules that cover the table, found without listing all rules.

A rule covers the examples that match it and have its conclusion. Each pass takes the examples in
another order, and grows a rule from each that is not yet covered. Greedy set cover then chooses
among the rules of all passes.
"""

import heapq
from collections.abc import Generator, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roughlogic.analysis.rules.distinct_rows import Examples, Found
from roughlogic.analysis.rules.minimal import reducts_of
from roughlogic.analysis.rules.set_cover import needed
from roughlogic.approximation.relation import Integers
from roughlogic.errors import StoppedError
from roughlogic.logic.query import Query
from roughlogic.runtime import progress
from roughlogic.runtime.bitsets import Words, mask_of, members, pack, set_bits, to_masks, to_words

_MOST_PASSES = 12
_PASS_WORK = 3_000_000  # no further pass begins once the passes have done this much work
_RULE_WORK = 2000  # that growing a rule takes, beside one for every 64 cells of the table
_CACHED_BYTES = 2**27
_LONG = 128  # words: longer sets of examples are sampled, or gathered once they are sparse
_SAMPLED = 256  # a sample keeps about this many positive and negative examples, or more


class _Rule(NamedTuple):
    example: int
    attributes: list[int]
    covered: Integers


def covering_rules(
    examples: Examples, chosen: Integers, query: Query
) -> Generator[Found, None, None]:
    """Yield rules that cover the `chosen` examples, but for those with no rule short enough.

    If time runs out in the first pass, what it has found comes before the `StoppedError`.
    """
    grower, random = _RuleGrower(examples, query), np.random.default_rng(0)
    passes: list[list[_Rule]] = [[]]
    try:
        passes[0].extend(grower.cover(random.permutation(chosen)))
    except StoppedError:
        yield from _as_found(passes[0], examples)
        raise
    work = len(passes[0]) * (_RULE_WORK + examples.codes.size // 64)
    with suppress(StoppedError):
        while len(passes) < _MOST_PASSES and len(passes) * work < _PASS_WORK:
            passes.append(list(grower.cover(random.permutation(chosen))))
    pool = [rule for rules in passes for rule in rules]
    covers = (_needed(rules, len(examples)) for rules in [_greedy(pool, len(examples)), *passes])
    smallest = min(covers, key=len)
    yield from _as_found(smallest, examples)


def _as_found(rules: Iterable[_Rule], examples: Examples) -> Iterable[Found]:
    for rule in sorted(rules, key=lambda rule: (-len(rule.covered), rule.covered[0])):
        yield np.array([rule.example]), to_words([mask_of(rule.attributes)], examples.width)


class _RuleGrower:
    """Grows one rule at a time. A set of examples is a row of words, with a bit for each."""

    def __init__(self, examples: Examples, query: Query) -> None:
        self._examples, self._query = examples, query
        tests, rows = examples.tests, examples.rows
        self._tests = tests._replace(
            columns=[codes[rows] for codes in tests.columns],
            wildcards=[None if flags is None else flags[rows] for flags in tests.wildcards],
        )
        self._attributes = np.arange(examples.width)
        cached = lru_cache(_CACHED_BYTES // (len(examples) // 8 + 200))
        self._passing, self._sides = cached(self._passing_one), cached(self._sides_of)

    def cover(self, order: Integers) -> Iterable[_Rule]:
        count = len(self._examples)
        is_open = np.ones(count, np.bool_)
        open_words = pack(is_open[None])[0]
        for done, example in enumerate(order.tolist()):
            if not is_open[example]:
                continue
            self._query.deadline.check()
            progress.report("covering rows", share=done / len(order))
            conditions = self._examples.conditions(example, self._attributes).tolist()
            passing = np.array(list(map(self._passing, conditions)), np.uint64)
            passing = passing.reshape(len(conditions), len(open_words))
            peers, opposed = self._sides(self._examples.conclusions[example])
            grown = grown_conditions(passing, peers & open_words, opposed)
            attributes = self._short_enough(example, grown)
            if attributes is not None:
                words = np.bitwise_and.reduce(passing[attributes], axis=0) & peers
                covered = set_bits(words[None])[1]
                is_open[covered] = False
                open_words &= ~words
                yield _Rule(example, attributes, covered)

    def _short_enough(self, example: int, attributes: list[int]) -> list[int] | None:
        """Return `attributes`, or else any reduct of the example within the maximum size."""
        if len(attributes) <= self._query.largest:
            return attributes
        apart, _ = self._examples.compare(example)
        for reducts in reducts_of(self._examples, example, apart, self._query):
            if len(reducts):
                return list(members(to_masks(reducts[:1])[0]))
        return None

    def _passing_one(self, condition: int) -> Words:
        words: Words = self._tests.passed(np.array([condition]), slice(len(self._examples)))[0]
        return words

    def _sides_of(self, conclusion: int) -> Words:
        examples = self._examples
        return pack(np.array([examples.conclusions == conclusion, examples.opposed(conclusion)]))


def grown_conditions(passing: Words, wanted: Words, opposed: Words) -> list[int]:
    """Return a minimal choice of conditions that keeps out all `opposed`, and many `wanted` in."""
    return _prune(passing, _grow(passing, np.array([wanted, opposed])), opposed)


def _grow(passing: Words, sides: Words) -> list[int]:
    """Choose conditions until no negative example passes them all.

    `passing` has the examples that pass each condition. `sides` has two sets: the positive
    examples, which are still to be covered, and the negative ones, which have another decision.
    """
    chosen = []
    positives, negatives = _sizes(sides).tolist()
    while negatives:
        if sides.shape[1] > max(_LONG, positives + negatives):
            passing, sides = _gathered(passing, sides)
        stride = min(positives, negatives) // _SAMPLED if sides.shape[1] > _LONG else 1
        sample = sides[:, :: max(1, stride)]
        if stride > 1 and (counts := _sizes(sample)).all():
            best = _best_condition(passing[:, ::stride], sample, *counts.tolist())
        else:
            best = _best_condition(passing, sides, positives, negatives)
        chosen.append(best)
        sides = sides & passing[best]
        positives, negatives = _sizes(sides).tolist()
    return chosen


def _best_condition(passing: Words, sides: Words, positives: int, negatives: int) -> int:
    """Of those that stop a negative, return the one with the most FOIL gain (Quinlan, 1990)."""
    kept, left = _sizes(passing & sides[:, None])
    kept = np.maximum(kept, 1)  # a sample may lack the example itself
    gains = kept * np.log(kept / (kept + left) * ((positives + negatives) / positives))
    return int(np.where(left < negatives, gains, -np.inf).argmax())


def _sizes(sets: Words) -> NDArray[np.uint32]:
    sizes: NDArray[np.uint32] = np.add.reduce(np.bitwise_count(sets), axis=-1, dtype=np.uint32)
    return sizes


def _gathered(passing: Words, sides: Words) -> tuple[Words, Words]:
    """Leave out the examples that are on neither side."""
    _, rest = set_bits(sides[:1] | sides[1:])
    octets, masks = rest >> 3, (1 << (rest & 7)).astype(np.uint8)

    def gathered(sets: Words) -> Words:
        return pack(sets.view(np.uint8).take(octets, axis=1) & masks != 0)

    return gathered(passing), gathered(sides)


def _prune(passing: Words, chosen: list[int], opposed: Words) -> list[int]:
    """Drop each condition that the others make needless. The last one chosen never is."""
    later = list(accumulate((passing[attribute] for attribute in chosen[:0:-1]), np.bitwise_and))
    kept = []
    for attribute, rest in zip(chosen, reversed(later), strict=False):
        if (rest & opposed).any():
            kept.append(attribute)
            opposed = opposed & passing[attribute]
    return kept + chosen[-1:]


def _greedy(pool: Sequence[_Rule], examples: int) -> list[_Rule]:
    """Keep taking the rule that covers most of what is left, the shorter one on a tie."""
    is_open = np.ones(examples, np.bool_)
    heap = sorted((-len(rule.covered), len(rule.attributes), k) for k, rule in enumerate(pool))
    taken = []
    while heap:
        known, length, k = heapq.heappop(heap)
        gain = int(np.count_nonzero(is_open[pool[k].covered]))
        if gain == -known:
            taken.append(pool[k])
            is_open[pool[k].covered] = False
        elif gain:
            heapq.heappush(heap, (-gain, length, k))
    return taken


def _needed(rules: Sequence[_Rule], examples: int) -> list[_Rule]:
    return [rules[k] for k in needed([rule.covered for rule in rules], examples)]
