"""A pooler such as PgBouncer may run each transaction in another session of the server.

Behind one, nothing may therefore outlast a transaction: no plan, setting, cursor or lock.
"""

from typing import Any

from django.db.backends.postgresql import base, operations


class DatabaseOperations(operations.DatabaseOperations):
    def last_executed_query(self, cursor: Any, sql: str, params: Any) -> str:
        """For the query log. psycopg keeps no text of a statement that the server has prepared."""
        return super().last_executed_query(cursor, sql, params) or sql


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations
    behind_pooler = False

    def init_connection_state(self) -> None:
        super().init_connection_state()
        link = self.connection
        # A pooler greets its client with a process id of its own making.
        [process] = link.execute("SELECT pg_backend_pid()", prepare=False).fetchone()
        self.behind_pooler = process != link.info.backend_pid
        if self.behind_pooler:
            link.prepare_threshold = None
        else:
            # In a large audit it spends a third of a second compiling queries of milliseconds.
            link.execute("SET jit = off")

    def chunked_cursor(self) -> Any:
        self.ensure_connection()
        if self.behind_pooler and not self.in_atomic_block:
            return self.cursor()
        return super().chunked_cursor()
