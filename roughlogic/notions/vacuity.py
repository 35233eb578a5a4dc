"""Why a table that has several classes may yet need no attribute."""

from itertools import chain

from roughlogic.notions.notion import Notion
from roughlogic.notions.view import View

_PROBES = 16  # rows that are tried alone first, since most tables soon show a certain one


def why_nothing_is_needed(notion: Notion, full: View) -> str | None:
    """Return the cause and what to try, if the empty set is the reduct for want of certain rows."""
    relation, cause = full.relation, full.relation.why_all_alike
    if relation.table.decision is None or not (notion.rests_on_certain_rows or cause):
        return None
    probes = [] if relation.partitions() else range(0, len(relation), len(relation) // _PROBES + 1)
    if any(map(_has_certain_row, chain(map(full.of_row, probes), [full]))):
        return None
    if not notion.holds(full, full.under([])):
        return None
    if relation.directed:
        cause = "each row is contradicted by another; check --order and --minimize"
    elif relation.fuzzy:
        cause = "each row equals one of another class, wherever both have values"
    elif cause is None:
        cause = "each row is like one of another class; try the notion 'distribution'"
        cause += ", or finer intervals" * (relation.assumptions.get("cuts") is not None)
        cause += ", or missing cells as values" * (not relation.partitions())
    return f"the empty set is the reduct, since no row is in the positive region: {cause}"


def _has_certain_row(view: View) -> bool:
    view.deadline.check()
    if view.relation.directed:
        return bool(view.consistent.any())
    return bool((view.memberships > 0 if view.relation.fuzzy else view.levels == 1).any())
