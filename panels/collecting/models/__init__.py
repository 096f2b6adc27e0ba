from panels.collecting.models.connection import Connection, ModelChoice, StoredKey

__all__ = ["Connection", "ModelChoice", "StoredKey"]
