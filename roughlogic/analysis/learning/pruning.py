"""From a table to its pruned rules."""

from contextlib import suppress

import numpy as np

from roughlogic.analysis.learning.bins import Flags, Floats, binned
from roughlogic.analysis.learning.growing import Grower
from roughlogic.analysis.learning.scorecard import LabelledRows, Scorecard
from roughlogic.analysis.learning.search import Search
from roughlogic.analysis.learning.wording import conditions_of
from roughlogic.analysis.rules.building import scored_rules
from roughlogic.analysis.rules.rule_set import RuleSet
from roughlogic.errors import InputError, StoppedError, TooLargeError, whole_number
from roughlogic.runtime.deadline import Deadline, TimeLimit
from roughlogic.runtime.seeds import generator
from roughlogic.tables.columns import Codes
from roughlogic.tables.table import Table

DEFAULT_SECONDS = 60
DEFAULT_SIZE = 4
DEFAULT_LIMIT = 100
MOST_CLASSES = 500

_MOST_ROWS = 50_000
_MOST_SHARES = 2**17  # rows times classes
_NEVER = 99.0  # points that a class lacks if all its rows weigh nothing


def pruned_rules(
    table: Table,
    *,
    max_size: int | None = None,
    limit: int | None = None,
    support: int | None = None,
    weights: Floats | None = None,
    time_limit: TimeLimit = None,
) -> RuleSet:
    """Return at most `limit` rules that add points to their classes, made to hold on new rows.

    Each has at most `max_size` conditions, and matches at least `support` rows. A row counts as
    `weights` rows in learning, and as one in the rules' figures.

    >>> table = Table.from_arrays([[age] for age in range(30)], ["no"] * 18 + ["yes"] * 12, ["age"])
    >>> pruned_rules(table).classify(Table.from_arrays([[3], [40]], names=["age"])).decisions
    ['no', 'yes']
    """
    decision = table.decision_column
    assert decision is not None
    max_size, limit = whole_number(max_size, "the maximum size"), whole_number(limit, "the limit")
    support = whole_number(support, "the support", 1)
    asked = {"prune": True, "max_size": max_size, "limit": limit, "support": support}
    deadline = Deadline.of(time_limit).or_default(DEFAULT_SECONDS)
    weights = np.ones(len(table)) if weights is None else weights
    counted = table if weights.all() else table.take(weights > 0)
    labels, weights = decision.codes[weights > 0], weights[weights > 0]
    classes = np.unique(labels)
    if len(classes) > MOST_CLASSES:
        raise TooLargeError(
            f"the decision {decision.name!r} has {len(classes):,} classes, and pruned rules take "
            f"at most {MOST_CLASSES}; if it is a measurement, cut it into a few classes first"
        )
    if not len(classes):
        raise InputError("every row has the weight zero")

    sample = _sample(labels, min(_MOST_ROWS, _MOST_SHARES // len(classes)))
    learned_from = LabelledRows(np.searchsorted(classes, labels[sample]), weights[sample])
    card = Scorecard.without_rules(learned_from)
    rules, complete = [], len(classes) == 1 or not table.columns
    if not complete:
        with suppress(StoppedError):
            bins = binned(counted, weights, deadline)
            sampled = bins._replace(cells=bins.cells.compress(sample, axis=1))
            size = DEFAULT_SIZE if max_size is None else max_size
            grower = Grower(sampled, size, support or 1, deadline)
            most = DEFAULT_LIMIT if limit is None else limit
            search = Search(card, grower, len(table.columns), most, deadline)
            with suppress(StoppedError):
                search.run()
                complete = True
            card = search.calibrated()
            rules = [
                (conditions_of(rule.body, counted, bins), int(classes[rule.target]), points)
                for rule, points in zip(card.rules, card.rule_points.round(2).tolist(), strict=True)
            ]
    rules.sort(key=lambda rule: (rule[1], -rule[2]))

    # Sampling the classes at different rates shifts their base points by a known amount.
    rates = card.truth.sum(axis=1) / np.bincount(labels, weights)[classes]
    starts = card.points[: len(classes)] - np.log(rates)
    base = np.full(len(decision.values), -_NEVER)
    base[classes] = (starts - starts.max()).round(2)
    return scored_rules(table, rules, base.tolist(), asked, complete, deadline.stop_reason)


def _sample(labels: Codes, most: int) -> Flags:
    """Flag about `most` rows, always the same ones. Only the largest classes lose any."""
    sizes = np.bincount(labels)
    caps = np.unique([0, *sizes])
    cap = np.interp(most, np.minimum(sizes, caps[:, None]).sum(axis=1), caps)
    taken: Flags = generator(0).random(len(labels)) * sizes[labels] < max(cap, 30)
    return taken
