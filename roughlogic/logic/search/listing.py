"""Listing reducts by the compiled search, with reports of progress."""

from contextlib import closing

from roughlogic.logic.clauses.cnf import Cnf
from roughlogic.logic.query import Query
from roughlogic.logic.search.cluster import connected
from roughlogic.logic.search.forecast import Forecast
from roughlogic.logic.search.frontier import Frontier
from roughlogic.logic.search.products import listing_tree
from roughlogic.logic.search.tree import Want
from roughlogic.logic.streams import Listing
from roughlogic.runtime import progress


class SearchListing:
    """After each batch, `frontier` holds exactly the reducts that are still to come."""

    def __init__(self, cnf: Cnf, query: Query) -> None:
        self.frontier = Frontier(listing_tree(cnf, query), Want.REDUCTS)
        self.found = self.nodes = 0
        self._query = query

    def batches(self, cluster: object = None) -> Listing:
        query, forecast = self._query, Forecast(self.frontier)
        with (
            connected(cluster, query) as workers,
            closing(self.frontier.explore(query.threads, query.deadline, workers)) as outcomes,
        ):
            for outcome in outcomes:
                self.found += len(outcome.reducts)
                self.nodes += outcome.nodes
                yield outcome.reducts
                if query.limit is not None:
                    share = self.found / max(query.limit, 1)
                    progress.report("listing", f"{self.found:,} reducts", share)
                elif progress.watched():
                    forecast.follow(outcome, query.threads, query.deadline, needed=True)
                    forecast.report("listing", f"{self.found:,} reducts", self.nodes)
