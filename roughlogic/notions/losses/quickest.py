"""Which notions have a compiled loss, and on which tables it pays to load it."""

from roughlogic.logic.losses import Loss
from roughlogic.notions.measurements.losses import similarity_loss
from roughlogic.notions.notion import Notion
from roughlogic.notions.view import View

_IN_THE_KERNEL = {
    "generalized-decision": "GENERALIZED",
    "positive-region": "POSITIVE",
    "discernibility": "CONFLICTS",
    "indiscernibility": "PAIRS",
    "majority": "MAJORITY",
    "distribution": "ENTROPY",
}


def quick_loss(notion: Notion, full: View) -> Loss | None:
    relation, loss = full.relation, _IN_THE_KERNEL.get(notion.name)
    if loss is None or full.row is not None or relation.is_small:
        return None
    if not relation.partitions():
        return similarity_loss(notion, full)
    from roughlogic.notions.losses.by_partition import PartitionLoss

    return PartitionLoss(relation, loss)
