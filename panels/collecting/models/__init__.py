from panels.collecting.models.connection import Connection, ModelChoice, StoredKey
from panels.collecting.models.receipt import RawReply, Receipt
from panels.collecting.models.run import CollectionPlan, Collector, Lane, PendingRequest, Run

__all__ = [
    "CollectionPlan",
    "Collector",
    "Connection",
    "Lane",
    "ModelChoice",
    "PendingRequest",
    "RawReply",
    "Receipt",
    "Run",
    "StoredKey",
]
