"""`rules`: from what is asked to the way of finding it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from roughlogic.analysis.rules.choosing import Goals, chosen_rules
from roughlogic.analysis.rules.distinct_rows import Examples
from roughlogic.analysis.rules.dominance_cover import dominance_cover
from roughlogic.analysis.rules.exact import exact_rules
from roughlogic.analysis.rules.lem2 import Lem2
from roughlogic.analysis.rules.rule_set import RuleSet
from roughlogic.analysis.rules.searching import all_series, searched_rules
from roughlogic.analysis.rules.tally import recounted
from roughlogic.approximation.relation import Relation, Similar
from roughlogic.approximation.thresholds import Threshold, exact
from roughlogic.errors import InputError, StoppedError, TooLargeError, unknown_name, whole_number
from roughlogic.logic.query import Query, SearchOptions
from roughlogic.runtime.deadline import Deadline, TimeLimit
from roughlogic.tables.table import Table, check_table

METHODS = ("greedy", "lem2", "smallest")

_NOTIONS = ("generalized-decision", "dominance")
_LARGEST_POOL = 3_000_000  # rules, from which a cover is chosen
_SHARE_FOR_LISTING = 0.7  # of the time, if there is no cover until the rules are listed
_CLASHES = {
    "prune": (
        *("cover", "certain", "confidence", "notion dominance"),
        *("missing", "wildcard", "similar"),
    ),
    "method lem2": ("confidence", "support", "notion dominance", "similar", "max-size"),
    "confidence": ("certain", "similar"),
    "support": ("similar",),
}


def rules(
    table: Table,
    *,
    cover: bool = False,
    method: str | None = None,
    certain: bool = False,
    confidence: Threshold | None = None,
    support: int | None = None,
    prune: bool = False,
    notion: str | None = None,
    missing: str | None = None,
    wildcard: str | None = None,
    similar: Similar | None = None,
    max_size: int | None = None,
    limit: int | None = None,
    time_limit: TimeLimit = None,
    threads: int | None = None,
) -> RuleSet:
    """Return all minimal rules or, with `cover`, a few of them that cover every row.

    Parameters
    ----------
    method : How to cover: "greedy" (the default), "lem2", or "smallest" for the fewest rules.
    certain : Only rules with one decision.
    confidence, support : Rules that at least `support` rows match (default 1), of which at least
        the share `confidence` has the decision (default 1).
    prune : A few rules with points, made to hold on new rows.
    notion : "dominance" gives "at least" and "at most" rules.
    missing, wildcard, similar : As for `discernibility`.
    max_size : Only rules with so many conditions or fewer.
    limit, time_limit : If one cuts the work short, `complete` is false.

    >>> table = Table.from_arrays([["red"], ["red"], ["blue"]], ["go", "stop", "go"], ["light"])
    >>> for rule in rules(table):
    ...     print(rule)
    if light = blue then decision = go
    always decision = go (67%) or stop (33%)
    """
    check_table(table)
    if table.decision_column is None:
        raise InputError("rules need a decision, and the table has none")
    for kind, name, known in (("method", method, METHODS), ("notion of rules", notion, _NOTIONS)):
        if name is not None and name not in known:
            raise unknown_name(kind, name, known)
    if method and not cover:
        raise InputError("--method needs --cover")
    _refuse_clashes(
        {"cover": cover, "certain": certain, "prune": prune, "confidence": confidence}
        | {"support": support, "missing": missing, "wildcard": wildcard, "similar": similar}
        | {"max-size": max_size, f"method {method}": True}
        | {f"notion {notion}": True}
    )
    support = whole_number(support, "the support", least=1)
    share = exact(1 if confidence is None else confidence, "the confidence")
    if not 0 < share <= 1:
        raise InputError(f"the confidence must be in (0, 1], such as 0.9 or 90%, not {confidence}")
    options = SearchOptions(max_size=max_size, limit=limit, time_limit=time_limit, threads=threads)
    query = Query.parse(table.attributes, options)
    if prune:
        from roughlogic.analysis.learning import pruned_rules

        return pruned_rules(
            table, max_size=max_size, limit=limit, support=support, time_limit=query.deadline
        )

    relation = Relation(table, missing, similar, notion == "dominance", wildcard=wildcard)
    is_graded = confidence is not None or support is not None
    asked: dict[str, Any] = {"notion": notion or _NOTIONS[0], "cover": cover, "certain": certain}
    asked |= {"max_size": query.max_size, **({"method": method} if method else {})}
    asked |= {"confidence": float(share), "support": support or 1} if is_graded else {}

    def listing(query: Query) -> RuleSet:
        if is_graded or relation.directed:
            return searched_rules(relation, share, support or 1, query, asked)
        return exact_rules(relation, query, asked, cover=False, certain=certain)

    if not cover:
        return listing(query)
    whole = replace(query, limit=None)
    grown: RuleSet | None = None  # a cover that needs no list of all rules
    if method == "lem2":
        grown = Lem2(relation, certain, query.deadline, asked).rules()
    elif not is_graded and not relation.directed:
        if method != "smallest":
            return exact_rules(relation, query, asked, cover=True, certain=certain)
        grown = exact_rules(relation, whole, asked, cover=True, certain=certain)
    elif relation.directed and share == 1 and (support or 1) == 1 and query.max_size is None:
        grown = dominance_cover(relation, query.deadline, asked)
    if grown is None or (method == "smallest" and grown.complete):
        grown = _from_listing(relation, listing, whole, grown, fewest=method == "smallest")
    return _widest(grown, relation.table, query.limit)


def _refuse_clashes(options: dict[str, object]) -> None:
    given = {name for name, value in options.items() if value is not None and value is not False}
    for first in filter(given.__contains__, _CLASHES):
        for second in filter(given.__contains__, _CLASHES[first]):
            raise InputError(f"--{first} does not go with --{second}")


def _from_listing(
    relation: Relation,
    listing: Callable[[Query], RuleSet],
    query: Query,
    grown: RuleSet | None,
    fewest: bool,
) -> RuleSet:
    """Choose a cover among all minimal rules. If that fails, the `grown` one stands unproved."""
    deadline = query.deadline
    sooner = Deadline(deadline.remaining * _SHARE_FOR_LISTING, within=deadline)
    every = listing(
        replace(query, limit=_LARGEST_POOL, deadline=sooner if grown is None else deadline)
    )
    bound, reason = 0, every.stop_reason
    try:
        if not every.complete and len(every) == _LARGEST_POOL:
            raise TooLargeError(
                f"there are over {_LARGEST_POOL:,} minimal rules to choose from; ask for a larger "
                "support (--support) or for short rules (--max-size)"
            )
        if grown is None or every.complete:
            series = _goals(relation, every, Deadline() if grown is None else deadline)
            chosen = chosen_rules(every, relation.table, series, fewest, deadline, query.threads)
            if grown is None or (chosen.complete and len(chosen) <= len(grown)):
                return chosen
            bound, reason = chosen.lower_bound or 0, chosen.stop_reason
    except StoppedError:
        reason = deadline.stop_reason
    except TooLargeError:
        if grown is None:
            raise
        reason = "by too many minimal rules"
    assert grown is not None
    conclusions = len({head.decisions for head in grown.heads})
    return replace(grown, lower_bound=max(bound, conclusions), stop_reason=reason)


def _goals(relation: Relation, every: RuleSet, deadline: Deadline) -> list[Goals]:
    if not every.is_exact:
        _, series = all_series(relation, {})
        return [dict(own.targets) for own in series]
    # An exact rule covers the rows whose generalized decision is its conclusion.
    examples, values = Examples(relation, deadline), relation.table.column(every.decision).values
    concluded, series_of_one = {head.decisions for head in every.heads}, list[Goals]()
    for conclusion, codes in enumerate(examples.decisions.tolist()):
        if (decisions := tuple(values[code] for code in codes if code >= 0)) in concluded:
            holds = np.zeros(len(relation), np.bool_)
            holds[examples.rows[examples.conclusions == conclusion]] = True
            series_of_one.append({decisions: holds})
    return series_of_one


def _widest(cover: RuleSet, table: Table, limit: int | None) -> RuleSet:
    if limit is None or len(cover) <= limit:
        return cover
    first = replace(cover, bodies=cover.bodies[:limit], head_of=cover.head_of[:limit])
    return replace(recounted(first, table), complete=False, stop_reason="by --limit")
