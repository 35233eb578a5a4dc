"""A query put to a function: the way from it to the engine that lists or counts."""

import time
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any, Protocol

from roughlogic.errors import InputError, StoppedError
from roughlogic.logic.clauses.cnf import ClauseSource, Cnf
from roughlogic.logic.counting.estimates import Estimate
from roughlogic.logic.counting.tally import Goal, Tally, tally_batches
from roughlogic.logic.engines import needs_search
from roughlogic.logic.query import Query
from roughlogic.logic.results import Core
from roughlogic.logic.streams import Batches, Listing
from roughlogic.runtime.bitsets import mask_of, members
from roughlogic.runtime.deadline import Deadline, TimeLimit
from roughlogic.runtime.files import StrPath, locked
from roughlogic.runtime.seeds import generator

Cluster = object  # None, an address, a Dask client or cluster, or an executor


class Askable(Protocol):
    """What a question needs of a `Function`."""

    attributes: tuple[str, ...]
    counts_by_listing: bool

    @property
    def source(self) -> ClauseSource | None: ...
    def cnf(self, time_limit: TimeLimit = None, threads: int | None = None) -> Cnf: ...
    def core(self, time_limit: TimeLimit = None) -> Core: ...
    def stated(self, deadline: Deadline) -> dict[str, Any]: ...


@dataclass(frozen=True)
class Question:
    function: Askable
    listing: Callable[[Query], Listing]  # the function's own way to list reducts
    query: Query
    cluster: Cluster = None

    @property
    def assumptions(self) -> Mapping[str, Any]:
        """Those of the function, and the constraints."""
        function, query = self.function, self.query
        return function.stated(query.deadline) | query.constraints(function.attributes)

    def names(self, mask: int) -> list[str]:
        return [self.function.attributes[position] for position in members(mask)]

    def batches(self) -> Batches:
        listing = self.listing(self.query) if self.cluster is None else self._list_on_cluster()
        return Batches(listing, self.query.limit)

    def tally(self, goal: Goal, checkpoint: StrPath | None = None) -> Tally:
        query, purpose = self.query, None
        if checkpoint is not None or self.cluster is not None:
            purpose = "a cluster" if checkpoint is None else "a checkpoint"
            self.refuse_limit(f"a count with {purpose}")
        with nullcontext() if checkpoint is None else locked(checkpoint):
            try:
                cnf = self._cnf_to_search(purpose)
            except StoppedError:
                return Tally(query.width, goal)
            if cnf is None:
                return tally_batches(self.batches(), query.width, goal)
            from roughlogic.logic.counting.run import CountingRun

            return CountingRun(cnf, query, goal).run(checkpoint, self.cluster)

    def estimate(self, seed: int, probes: int | None) -> Estimate:
        rng = generator(seed)
        if (cnf := self._cnf_to_search(None if probes is None else "probes")) is not None:
            from roughlogic.logic.counting.estimating import estimate

            return estimate(cnf, self.query, rng, probes)
        started = time.monotonic()
        count = sum(map(len, self.listing(self.query)))
        return Estimate(count, (count, count), time.monotonic() - started, exact=True)

    def in_all_and_any(self, tally: Tally) -> tuple[int, int]:
        """Return the attributes in every reduct and those in some, whatever the constraints."""
        query = self.query
        free = replace(query, require=0, forbid=0, max_size=None, limit=None)
        if not tally.complete or replace(query, limit=None) != free:
            if self.function.source is not None:
                cnf = self.function.cnf(query.deadline, query.threads)
                return cnf.core(), cnf.support
            if query.limit is not None and not tally.complete:
                raise StoppedError  # the limit is there to spare the whole listing
            if not (tally := replace(self, query=free).tally(tally.goal)).complete:
                raise StoppedError
        held = list(enumerate(tally.frequency))
        return mask_of(v for v, n in held if n == tally.count), mask_of(v for v, n in held if n)

    def refuse_limit(self, what: str) -> None:
        if self.query.limit is not None:
            raise InputError(f"{what} takes a time limit, but no limit on the number of reducts")

    def searchable_cnf(self, purpose: str) -> Cnf:
        """Return the clauses, for a `purpose` that only the compiled search serves."""
        query = self.query
        if query.engine in ("sympy", "sat"):
            raise InputError(f"only the search engine works with {purpose}, not {query.engine}")
        try:
            return self.function.cnf(query.deadline, query.threads)
        except InputError as error:
            if self.function.source is not None:
                raise
            raise InputError(f"only clauses can be searched with {purpose}, but {error}") from None

    def _cnf_to_search(self, purpose: str | None) -> Cnf | None:
        """Return the clauses if the query goes to the compiled search, as a `purpose` must."""
        function, query = self.function, self.query
        if purpose is not None:
            return self.searchable_cnf(purpose)
        by_listing = function.source is None or function.counts_by_listing
        if by_listing or query.engine == "sat" or query.limit is not None:
            return None
        cnf = function.cnf(query.deadline, query.threads)
        return cnf if needs_search(cnf, query) else None

    def _list_on_cluster(self) -> Listing:
        cnf = self.searchable_cnf("a cluster")
        from roughlogic.logic.search.listing import SearchListing

        yield from SearchListing(cnf, self.query).batches(self.cluster)
