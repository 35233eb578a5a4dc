"""A cover from a list of all minimal rules: by greedy set cover, or with the fewest rules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from roughlogic.analysis.rules.matching import NO_CONDITION, Bodies, Tests, matches
from roughlogic.analysis.rules.rule_set import RuleSet
from roughlogic.analysis.rules.set_cover import greedy, needed
from roughlogic.analysis.rules.tally import RuleTally
from roughlogic.approximation.relation import Flags, Integers
from roughlogic.errors import StoppedError, TooLargeError
from roughlogic.logic.clauses.absorption import absorb
from roughlogic.logic.clauses.cnf import Cnf
from roughlogic.logic.function import CnfFunction
from roughlogic.runtime import progress
from roughlogic.runtime.bitsets import pack, set_bits, to_masks, to_words, unpack, word_count
from roughlogic.runtime.deadline import Deadline
from roughlogic.tables.table import Table

# Conclusions of which each follows from the one before, with the rows that each is right for.
Goals = Mapping[tuple[str, ...], Flags]

MOST_PAIRS = 2**33  # of a rule and a row, for one conclusion
_FLAGS_AT_ONCE = 2**24


def chosen_rules(
    every: RuleSet,
    table: Table,
    series: Sequence[Goals],
    fewest: bool,
    deadline: Deadline,
    threads: int,
) -> RuleSet:
    """Cover each row by the first conclusion of each series that has a rule for it.

    With `fewest`, the result has a `lower_bound`. It is incomplete if time ran out before there
    was a cover, or if `every` is.
    """
    tally, bound, complete = RuleTally(every, table), 0, False
    left = sum(map(len, series))
    with suppress(StoppedError):
        for goals in series:
            is_open = np.ones(len(table), np.bool_)
            for decisions, holds in goals.items():
                progress.report("choosing rules", f"for {' or '.join(decisions)}")
                is_own = np.array([head.decisions == decisions for head in every.heads], np.bool_)
                bodies, rows = every.bodies[is_own[every.head_of]], np.flatnonzero(holds & is_open)
                shortest = _coverings(bodies, tally.tests, rows, deadline)
                chosen = greedy(list(shortest), deadline)
                covered = [set_bits(to_words([mask], len(rows)))[1] for mask in chosen]
                chosen = [chosen[k] for k in needed(covered, len(rows))]
                if fewest and every.complete and not deadline.expired:
                    share = Deadline(deadline.remaining / left, within=deadline)
                    chosen, least = _fewest(list(shortest), chosen, len(rows), share, threads)
                    bound += least
                tally.add(bodies[[shortest[mask] for mask in chosen]], decisions)
                is_open[rows[unpack(to_words(chosen, len(rows)), len(rows)).any(axis=0)]] = False
                left -= 1
        complete = every.complete
    reason = deadline.stop_reason if deadline.expired else "by the time limit"
    return replace(
        tally.rules(),
        complete=complete,
        lower_bound=bound if fewest else None,
        stop_reason=reason if every.complete else every.stop_reason,
    )


def _coverings(bodies: Bodies, tests: Tests, rows: Integers, deadline: Deadline) -> dict[int, int]:
    """Map each set of `rows` that a rule covers to the shortest such rule."""
    if len(bodies) * len(rows) > MOST_PAIRS:
        raise TooLargeError(
            f"{len(bodies):,} rules for {len(rows):,} rows are too many to choose from; "
            "ask for a larger support (--support) or for short rules (--max-size)"
        )
    order = np.argsort((bodies != NO_CONDITION).sum(axis=1), kind="stable")
    words = np.zeros((len(bodies), word_count(len(rows))), np.uint64)
    for part, some, matched in matches(bodies[order], tests, rows, deadline):
        first = int(np.searchsorted(rows, some[0])) // 64
        words[part, first : first + matched.shape[1]] = matched
    shortest: dict[int, int] = {}
    for part in _parts(len(bodies), len(rows), deadline):
        for mask, rule in zip(to_masks(words[part]), order[part].tolist(), strict=True):
            shortest.setdefault(mask, rule)
    shortest.pop(0, None)
    return shortest


def _fewest(
    masks: Sequence[int], known: list[int], rows: int, deadline: Deadline, threads: int
) -> tuple[list[int], int]:
    """Return the fewest of `masks` with the union that `known` has, and a lower bound."""
    if len(known) <= 2:  # greedy would have taken one that covers all
        return known, len(known)
    with suppress(StoppedError):
        everything = to_words([(1 << rows) - 1], rows)
        # A rule is of no use if another covers all its rows.
        widest = absorb(to_words(masks, rows) ^ everything, deadline, threads) ^ everything
        parts: Iterable[slice] = _parts(len(widest), rows, deadline)
        clauses = np.hstack([pack(unpack(widest[part], rows).T) for part in parts])
        names = list(map(str, range(len(widest))))
        function = CnfFunction(names, Cnf(clauses, len(widest), deadline, threads), {})
        least = function.minimum(time_limit=deadline, threads=threads)
        if least.reduct is not None and len(least.reduct) < len(known):
            known = to_masks(widest[sorted(map(int, least.reduct))])
        return known, max(2, int(least.lower_bound))
    return known, 2


def _parts(rules: int, rows: int, deadline: Deadline) -> Iterator[slice]:
    step = 64 * word_count(_FLAGS_AT_ONCE // (rows + 64))
    for start in range(0, rules, step):
        deadline.check()
        yield slice(start, start + step)
