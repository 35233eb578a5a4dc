"""One part, tallied by the search or by a decision diagram, whichever is done first.

Nothing cheap tells whether a diagram will stay small, so it is tried beside the search. It gets a
small share of the work that the whole search is forecast to take. A search that will end soon is
hardly slowed, and one that would never end hands most of its time to the diagram. Sparse clauses
usually make a small diagram, so there it gets as much as the search from the start.
"""

from contextlib import suppress

from roughlogic.documents.quantities import rounded
from roughlogic.logic.clauses.incidence import is_sparse
from roughlogic.logic.counting.parts import Part
from roughlogic.logic.counting.tally import Goal, Tally
from roughlogic.logic.counting.twins import WeightedTree
from roughlogic.logic.search.forecast import Forecast
from roughlogic.logic.search.frontier import Frontier
from roughlogic.logic.search.side_work import SideWork, Steps
from roughlogic.logic.search.spreading import spread
from roughlogic.logic.search.tree import WORK_PER_MILLISECOND, SearchTree, Want
from roughlogic.logic.search.workers import Workers
from roughlogic.runtime import progress

_SHARE_OF_FORECAST = 1 / 25
_MOST_CELLS = 2**27  # clauses times variables, for a diagram
_MOST_TIMES_SEARCH = 4  # the diagram's most, so that short runs still advance the search


class PartCounter:
    """Call `step` until `finished`. `tally` always holds the reducts counted so far."""

    def __init__(self, part: Part, goal: Goal) -> None:
        cnf, query, class_sizes = part.cnf, part.query, part.class_sizes
        self.part = part
        self.tally = Tally(cnf.width, goal)
        self.nodes = self.tasks = self.diagram_nodes = 0
        self.credit = 0.0  # work that the diagram gets beyond its share

        twins = WeightedTree(cnf, query, class_sizes) if (class_sizes > 1).any() else None
        want = Want.REDUCTS if goal.draws else Want.FREQUENCY if goal.frequency else Want.COUNTS
        self.frontier = Frontier(twins or SearchTree(cnf, query), want)
        self.forecast = Forecast(self.frontier)
        self._chances = twins.chances if twins else None
        self._outcomes = self.frontier.explore(query.threads, query.deadline)
        self._workers: Workers | None = None
        self._diagram_allowance = 0.0

        self._sparse = is_sparse(cnf.words, cnf.width)
        cells = len(cnf) * cnf.width
        preparation = 2 * WORK_PER_MILLISECOND + 8 * cells + 30_000 * cnf.width
        self.diagram: SideWork[Tally | None] = SideWork(self._by_diagram(), preparation)
        self.diagram.ended = query.engine == "search" or cells > _MOST_CELLS

    @property
    def finished(self) -> bool:
        return not self.frontier.tasks

    def move_to(self, workers: Workers) -> None:
        self.close()
        self._workers = workers
        self._outcomes = spread(self.frontier, workers, self.part.query.deadline)

    def step(self) -> None:
        """Take in one outcome of the search, then give the diagram what is due to it."""
        outcome, query = next(self._outcomes), self.part.query
        self.tally.add(outcome.by_size, outcome.frequency, outcome.reducts, self._chances)
        self.nodes += outcome.nodes
        self.tasks += 1

        # A seed's draws depend on which method ends first, so that must not depend on the threads.
        threads = 1 if self.tally.goal.draws else query.threads
        workers = self._workers.count if self._workers else threads
        self.forecast.follow(outcome, workers, query.deadline, needed=not self.diagram.ended)
        if not self.finished and not self.diagram.ended:
            self._advance_diagram(outcome.work, workers)
        if self.finished:
            self.close()

    def report(self, phase: str) -> None:
        if progress.watched():
            found = f"{rounded(self.tally.count)} reducts"
            self.forecast.report(phase, found, self.nodes)

    def close(self) -> None:
        """Release the threads, and cancel what is running."""
        self._outcomes.close()

    def _advance_diagram(self, searched: int, workers: int) -> None:
        self._diagram_allowance += _MOST_TIMES_SEARCH * searched / workers
        whole = min(self.forecast.whole_work, 2**80)  # or it might not fit a float
        share = max(_SHARE_OF_FORECAST * whole, self.forecast.work if self._sparse else 0)
        due = min(self._diagram_allowance, share / workers)
        if tally := self.diagram.run(self.credit + due, self.part.query.deadline):
            self.tally = tally
            self.frontier.tasks.clear()

    def _by_diagram(self) -> Steps[Tally | None]:
        from roughlogic.logic.counting.diagram import build
        from roughlogic.logic.counting.paths import tally_of

        goal = self.tally.goal
        # Counts by size can be cut off afterwards.
        most_size = self.part.query.max_size if goal.frequency or goal.draws else None
        with suppress(MemoryError):  # the search needs next to none
            if diagram := (yield from build(self.part, most_size and self.part.query.largest)):
                tally = tally_of(diagram, self.part, goal)
                self.diagram_nodes = len(diagram.nodes)
                return tally
        return None
