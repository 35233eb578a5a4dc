"""A function over named attributes, and the questions that users ask of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Unpack

from roughlogic.documents.notation import braced, conjunction, counted
from roughlogic.documents.parts import Formula, Part
from roughlogic.documents.result import Shown
from roughlogic.errors import InputError, NoReductError, StoppedError, TooLargeError, whole_number
from roughlogic.logic.clauses.cnf import ClauseSource, Cnf
from roughlogic.logic.counting.counts import Counts, Stats
from roughlogic.logic.counting.estimates import Estimate
from roughlogic.logic.counting.tally import Goal
from roughlogic.logic.engines import in_reading_order, list_reducts
from roughlogic.logic.graded.tradeoff_result import Tradeoff
from roughlogic.logic.lists.reducts import Reducts
from roughlogic.logic.lists.samples import Draws, Sample
from roughlogic.logic.losses import Loss
from roughlogic.logic.minimum.bounds import Bounds
from roughlogic.logic.minimum.costs import Costs
from roughlogic.logic.minimum.result import Minimum, stated_costs
from roughlogic.logic.missed_clauses import MissedClauses
from roughlogic.logic.query import Engine, Query, SearchOptions, mask_of_names, searching
from roughlogic.logic.question import Cluster, Question
from roughlogic.logic.results import ClauseSummary, Core
from roughlogic.logic.streams import Batches, Listing, named
from roughlogic.runtime.bitsets import Words, members, sizes, union
from roughlogic.runtime.deadline import Deadline, TimeLimit
from roughlogic.runtime.files import StrPath
from roughlogic.runtime.parallel import thread_count
from roughlogic.runtime.seeds import or_new

if TYPE_CHECKING:
    from sympy.logic.boolalg import Boolean

_SHOWN_CLAUSES = 24


class Function(Shown, ABC):
    """A property of attribute sets. Its reducts have it, and none of their proper subsets does.

    No query changes it. `assumptions` says how it was derived.
    """

    source: ClauseSource | None = None  # None where the property has no CNF
    epsilon = Fraction(0)  # a set has the property if it keeps all but this share, by `loss`
    counts_by_listing = False  # whether that is quicker than building the whole CNF
    everything_holds = True  # whether all attributes together are known to have the property
    shows_clauses = False  # whether they are so few that displaying them is no work

    def __init__(self, attributes: Sequence[str], assumptions: Mapping[str, Any]) -> None:
        self.attributes = tuple(attributes)
        self.assumptions = dict(assumptions)
        self.note: Callable[[Deadline], dict[str, str]] | None = None  # one that takes work to find

    def stated(self, deadline: Deadline) -> dict[str, Any]:
        """Return the assumptions of an answer. They may have a note, if there is time for it."""
        return self.assumptions | (self.note(deadline) if self.note else {})

    @cached_property
    def loss(self) -> Loss | None:
        """What grades the property, if anything does."""
        return MissedClauses(self.source) if isinstance(self.source, Cnf) else None

    @abstractmethod
    def cnf(self, time_limit: TimeLimit = None, threads: int | None = None) -> Cnf:
        """Return the absorbed clauses as bitsets, or raise `InputError` if there is no CNF."""

    @abstractmethod
    def _holds(self, chosen: int) -> bool: ...

    @abstractmethod
    def _list(self, query: Query) -> Listing:
        """Yield the reducts that `query` admits. Its limit is the caller's to apply."""

    def _core(self, deadline: Deadline) -> int:
        if self.source is not None:
            return self.source.core(deadline)
        common = (1 << self._width) - 1
        for batch in self._list(Query(self._width, deadline=deadline)):
            common &= ~union(~batch)
            if not common:
                break
        return common

    def _minimum(self, query: Query, costs: Costs | None, every: bool) -> Minimum:
        from roughlogic.logic.minimum.finding import find_minimum

        return find_minimum(self.attributes, self._solver(query.engine), query, costs, every=every)

    def _solver(self, engine: Engine) -> Callable[[Bounds], None]:
        from roughlogic.logic.minimum.by_subsets import solve_by_subsets
        from roughlogic.logic.minimum.finding import solve_clauses

        if engine == "greedy" and (self.loss is not None or self.source is None):
            from roughlogic.logic.graded.greedy import greedy

            loss, exact_test = self._needed_loss("the greedy engine"), self._holds
            return partial(greedy, loss, self.epsilon, holds=None if self.epsilon else exact_test)
        if engine in ("auto", "search") and self.counts_by_listing and self.loss is not None:
            from roughlogic.logic.graded.minimum import solve

            return partial(solve, self.loss, self.epsilon)
        if self.source is not None:
            return partial(solve_clauses, self.source, self._list)
        return partial(solve_by_subsets, self._list, lambda chosen, _: self._holds(chosen))

    def kept(self, names: Iterable[str], time_limit: TimeLimit = None) -> float:
        """Return the share, from 0 to 1, that these attributes keep of what all of them do.

        It is measured by the notion's loss or, for plain clauses, by the number that are missed.

        >>> import roughlogic as rl
        >>> rl.families.matching(8).kept(["1", "3", "4"])
        0.5
        """
        loss, deadline = self._needed_loss("a share that is kept"), Deadline.of(time_limit)
        return loss.kept(loss.of(mask_of_names(names, self.attributes), deadline), deadline)

    def holds(self, names: Iterable[str]) -> bool:
        """Return whether the set of these attributes has the property.

        >>> import roughlogic as rl
        >>> pairs = rl.families.matching(4)
        >>> pairs.holds(["1", "3"]), pairs.holds(["1", "2"])
        (True, False)
        """
        return self._holds(mask_of_names(names, self.attributes))

    def core(self, time_limit: TimeLimit = None) -> Core:
        """Return the attributes that every reduct holds; raise `StoppedError` if time runs out.

        >>> import roughlogic as rl
        >>> sorted(rl.discernibility(rl.example("weather")).core())
        ['outlook', 'wind']
        """
        names = self.names(self._core(deadline := Deadline.of(time_limit)))
        return Core.of(names, self.attributes, self.stated(deadline))

    @property
    def clauses(self) -> tuple[frozenset[str], ...]:
        """The absorbed clauses, shortest first."""
        return tuple(named(in_reading_order(self.cnf().words, self._width), self.attributes))

    def info(self, time_limit: TimeLimit = None) -> ClauseSummary:
        """Count the variables and the absorbed clauses.

        >>> import roughlogic as rl
        >>> rl.families.ring(5).info().clauses
        5
        """
        lengths = sizes(self.cnf(deadline := Deadline.of(time_limit)).words).tolist()
        extremes = (min(lengths), max(lengths)) if lengths else None
        return ClauseSummary(list(self.attributes), len(lengths), extremes, self.stated(deadline))

    @searching
    def reducts(self, *, cluster: Cluster = None, **options: Unpack[SearchOptions]) -> Reducts:
        """Stream the reducts as sets of names. Afterwards, `.complete` says if that was all.

        >>> import roughlogic as rl
        >>> [sorted(reduct) for reduct in rl.families.matching(4).reducts(require="1")]
        [['1', '3'], ['1', '4']]
        """
        return Reducts(self.question(options, cluster))

    @searching
    def batches(self, *, cluster: Cluster = None, **options: Unpack[SearchOptions]) -> Batches:
        """Stream the reducts as `uint64` arrays, one a row: bit k is `attributes[k]`.

        >>> import roughlogic as rl
        >>> next(rl.families.matching(2).batches()).tolist()
        [[1], [2]]
        """
        return self.question(options, cluster).batches()

    @searching
    def counts(
        self,
        *,
        checkpoint: StrPath | None = None,
        cluster: Cluster = None,
        **options: Unpack[SearchOptions],
    ) -> Counts:
        """Count the reducts by size. A count that a limit cut short has `complete` false.

        >>> import roughlogic as rl
        >>> rl.families.ring(10).counts()
        Counts(by_size={5: 2, 6: 15}, complete=True)
        """
        question = self.question(options, cluster)
        tally = question.tally(Goal(), checkpoint)
        return Counts(tally.sizes(), tally.complete, **_circumstances(question, tally.counters))

    @searching
    def count(
        self,
        *,
        checkpoint: StrPath | None = None,
        cluster: Cluster = None,
        **options: Unpack[SearchOptions],
    ) -> int:
        """Return the number of reducts, or raise `StoppedError` with the partial `Counts`.

        >>> import roughlogic as rl
        >>> rl.families.ring(10).count(max_size=5)
        2
        """
        counts = self.counts(checkpoint=checkpoint, cluster=cluster, **options)
        if not counts.complete:
            raise StoppedError("stopped by a limit, before all reducts were counted", counts)
        return counts.count

    @searching
    def stats(
        self,
        *,
        checkpoint: StrPath | None = None,
        cluster: Cluster = None,
        **options: Unpack[SearchOptions],
    ) -> Stats:
        """Like `counts`, and also count the reducts that hold each attribute.

        >>> import roughlogic as rl
        >>> rl.families.matching(4).stats().frequency
        {'1': 2, '2': 2, '3': 2, '4': 2}
        """
        question = self.question(options, cluster)
        tally = question.tally(Goal(frequency=True), checkpoint)
        frequency = dict(zip(self.attributes, tally.frequency.tolist(), strict=True))
        core = useful = useless = None
        with suppress(StoppedError):
            in_all, in_any = question.in_all_and_any(tally)
            masks = in_all, in_any & ~in_all, (1 << self._width) - 1 & ~in_any
            core, useful, useless = map(question.names, masks)
        about = _circumstances(question, tally.counters)
        return Stats(tally.sizes(), tally.complete, frequency, core, useful, useless, **about)

    @searching
    def draw(self, n: int, *, seed: int | None = None, **options: Unpack[SearchOptions]) -> Draws:
        """Like `sample`, for any `n`: the result holds the reducts as one array, its `rows`.

        >>> import roughlogic as rl
        >>> rl.families.ring(100).draw(1000, seed=1).rows.shape
        (1000, 2)
        """
        question, seed = self.question(options), or_new(seed)
        question.refuse_limit("a sample")
        tally = question.tally(Goal.drawing(n, seed, self._width))
        if not tally.complete:
            raise StoppedError("a uniform sample takes a whole count, and time ran out first")
        if not tally.count:
            raise NoReductError("no reduct meets the constraints")
        return Draws(tally.drawn, self.attributes, int(seed), question.assumptions)

    @searching
    def sample(
        self, n: int, *, seed: int | None = None, **options: Unpack[SearchOptions]
    ) -> Sample:
        """Draw a list of `n` reducts, uniformly from all that meet the constraints.

        Draws are with replacement. They take a whole count: if time runs out first, this raises
        `StoppedError`.

        >>> import roughlogic as rl
        >>> [len(reduct) for reduct in rl.families.matching(100).sample(3, seed=1)]
        [50, 50, 50]
        """
        return Sample(self.draw(n, seed=seed, **options))

    @searching
    def sample_batch(
        self, n: int, *, seed: int | None = None, **options: Unpack[SearchOptions]
    ) -> Words:
        """Return the reducts of `sample` as one array, in the form of `batches`.

        >>> import roughlogic as rl
        >>> rl.families.matching(2).sample_batch(2, forbid="1").tolist()
        [[2], [2]]
        """
        return self.draw(n, seed=seed, **options).rows

    @searching
    def estimate(
        self,
        *,
        seed: int | None = None,
        probes: int | None = None,
        **options: Unpack[SearchOptions],
    ) -> Estimate:
        """Estimate the number of reducts, and the time to list them.

        Four times as many `probes` halve the interval. Raises `StoppedError` if time runs out
        before there is anything to go by.

        >>> import roughlogic as rl
        >>> rl.families.ring(10).estimate().interval
        (17, 17)
        """
        question, seed = self.question(options), or_new(seed)
        question.refuse_limit("an estimate")
        found = question.estimate(seed, whole_number(probes, "probes", least=1))
        complete = found.exact or not question.query.deadline.expired
        return replace(found, seed=int(seed), complete=complete, assumptions=question.assumptions)

    @searching
    def minimum(
        self,
        costs: Costs | None = None,
        *,
        all: bool = False,
        top: int | None = None,
        **options: Unpack[SearchOptions],
    ) -> Minimum:
        """Find a smallest reduct or, with `costs` by name, a cheapest; with `all`, every such.

        With `top`, find so many of the smallest or cheapest, in order. An attribute with no cost
        costs 1. Raises `NoReductError` if no reduct meets the constraints.

        >>> import roughlogic as rl
        >>> best = rl.families.matching(4).minimum(costs={"1": 5, "4": 0.5})
        >>> sorted(best.reduct), best.cost, best.optimal
        (['2', '4'], 1.5, True)
        """
        query = replace(Query.parse(self.attributes, options), top=whole_number(top, "top", 1))
        if all and top:
            raise InputError("give --top or --all, not both: --all lists just the ties for best")
        if query.limit is not None and not all:
            why = "--top has its own number" if top else "there is one answer"
            raise InputError(f"--limit needs --all (in Python, all=True): {why}")
        if query.engine == "greedy" and (all or top):
            raise InputError("the greedy engine finds one reduct, so it takes no --all or --top")
        found = self._minimum(query, costs, all)
        if found.reduct is not None:
            found = replace(found, kept=self._kept_by_reduct(found.reduct, query.deadline))
        elif found.sufficient is None and self.everything_holds and not query.forbid:
            found = replace(found, sufficient=frozenset(self.attributes))
        assumptions = self.stated(query.deadline) | query.constraints(self.attributes)
        assumptions |= stated_costs(self.attributes, costs)
        is_stopped = query.engine != "greedy" or query.deadline.expired
        reason = query.deadline.stop_reason if is_stopped else None
        return replace(found, assumptions=assumptions, stop_reason=reason)

    @searching
    def tradeoff(self, **options: Unpack[SearchOptions]) -> Tradeoff:
        """For each size, find the set that keeps most, until one keeps all, or 1 − ε.

        With no `time_limit` it stops after 20 seconds. Each size says if it is proved.

        >>> import roughlogic as rl
        >>> [best.kept for best in rl.families.matching(4).tradeoff().sizes]
        [0.5, 1.0]
        """
        from roughlogic.logic.graded.tradeoff import DEFAULT_SECONDS, tradeoff

        query, loss = Query.parse(self.attributes, options), self._needed_loss("a trade-off")
        deadline = query.deadline.or_default(DEFAULT_SECONDS)
        found = tradeoff(self.attributes, loss, self.epsilon, query, deadline)
        assumptions = self.stated(deadline) | query.constraints(self.attributes)
        return replace(found, assumptions=assumptions)

    def to_cnf(self) -> "Boolean":
        """Return the absorbed clauses as a sympy expression.

        >>> import roughlogic as rl
        >>> rl.families.matching(4).to_cnf()
        (1 | 2) & (3 | 4)
        """
        from roughlogic.logic.symbolic import cnf_expression

        return cnf_expression(self.clauses)

    def to_dnf(self, most_terms: int | None = 10_000, time_limit: TimeLimit = None) -> "Boolean":
        """Return the minimal DNF, whose terms are the reducts, as a sympy expression.

        sympy is slow on many terms, so more than `most_terms` raise `TooLargeError` at once.
        `time_limit` is for finding them, and raises `StoppedError`.

        >>> import roughlogic as rl
        >>> rl.families.threshold(4).to_dnf()
        (1 & 4) | (2 & 4) | (1 & 2 & 3)
        """
        from roughlogic.logic.symbolic import dnf_expression

        deadline = Deadline.of(time_limit)
        self.cnf(deadline)  # a property with no CNF is not equal to the DNF of its reducts
        reducts = self.reducts(limit=most_terms, time_limit=deadline)
        terms = list(reducts)
        if not reducts.complete:
            deadline.check()
            raise TooLargeError(
                f"the DNF has over {most_terms:,} terms; stream them with reducts(), "
                "or raise most_terms"
            )
        return dnf_expression(terms)

    def preview(self) -> list[Part]:
        keys = ("decision", "notion", *self.assumptions.get("parameters", ()), "row")
        stated = {key: self.assumptions.get(key) for key in keys}
        facts = [f"{key} {value}" for key, value in stated.items() if value is not None]
        over = f"{counted(self._width, 'attribute')} {braced(self.attributes, 12)}"
        title = "; ".join([f"Function of {over}", *facts])
        if not (self.shows_clauses or isinstance(self.source, Cnf)):
            return [title]
        cnf = self.cnf()
        first = in_reading_order(cnf.words[:1000], self._width)[:_SHOWN_CLAUSES]
        clauses = [self.ordered(clause) for clause in named(first, self.attributes)]
        return [title, Formula(conjunction(clauses, _SHOWN_CLAUSES, len(cnf)))]

    def ordered(self, names: Iterable[str]) -> list[str]:
        """Return `names` in column order."""
        wanted = set(names)
        return [name for name in self.attributes if name in wanted]

    def names(self, mask: int) -> frozenset[str]:
        """Return the attributes whose bits are set in `mask`."""
        return frozenset(self.attributes[position] for position in members(mask))

    def question(self, options: SearchOptions, cluster: Cluster = None) -> Question:
        """Check the keywords of a search, and return them in the form that the engines take."""
        query = Query.parse(self.attributes, options)
        if query.engine == "greedy":
            raise InputError("the greedy engine finds one reduct, so only minimum takes it")
        return Question(self, self._list, query, cluster)

    def _kept_by_reduct(self, reduct: frozenset[str], deadline: Deadline) -> float | None:
        from roughlogic.logic.minimum.greedy import Grace

        with suppress(StoppedError):
            return self.kept(reduct, Grace(deadline)) if self.epsilon else 1.0
        return None

    def _needed_loss(self, purpose: str) -> Loss:
        if self.loss is None:
            notion = self.assumptions.get("notion")
            what = "a test" if notion is None else f"the notion {notion!r}"
            raise InputError(f"{purpose} needs a monotone loss, and {what} has none here")
        return self.loss

    @property
    def _width(self) -> int:
        return len(self.attributes)


class CnfFunction(Function):
    """A monotone CNF over named attributes. Its reducts are its minimal hitting sets."""

    source: ClauseSource

    def __init__(
        self,
        attributes: Sequence[str],
        source: ClauseSource,
        assumptions: Mapping[str, Any],
        shows_clauses: bool = False,
    ) -> None:
        super().__init__(attributes, assumptions)
        self.source = source
        self.shows_clauses = shows_clauses

    def cnf(self, time_limit: TimeLimit = None, threads: int | None = None) -> Cnf:
        return self.source.whole(Deadline.of(time_limit), thread_count(threads))

    def _holds(self, chosen: int) -> bool:
        return self.source.is_hit_by(chosen)

    def _list(self, query: Query) -> Listing:
        return list_reducts(self.source, query)


def _circumstances(question: Question, counters: object) -> dict[str, Any]:
    reason = question.query.deadline.stop_reason
    return {"counters": counters, "assumptions": question.assumptions, "stop_reason": reason}
