"""The freeze, as the database holds it."""

from panels.core.database.guards import Guard

MESSAGE = "The design is frozen."
# Reading the audit's row with a lock makes a write wait for a freeze that is under way.
FROZEN = "(SELECT frozen_at FROM audits_audit WHERE id = %s.audit_id {share}) IS NOT NULL"
# The foreign key is checked at commit, so a row that names a version which does not exist yet can
# only be stored together with that version.
AMENDING = """NEW.amendment_id IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM audits_designversion WHERE id = NEW.amendment_id)"""


def frozen_design(*, mutable: tuple[str, ...] = (), amendable: bool = False) -> tuple[Guard, ...]:
    adding = f"{FROZEN % 'NEW'} AND NOT ({AMENDING})" if amendable else FROZEN % "NEW"
    return (
        Guard("INSERT", MESSAGE, when=adding),
        Guard("UPDATE", MESSAGE, when=f"{FROZEN % 'OLD'} OR {FROZEN % 'NEW'}", mutable=mutable),
        Guard("DELETE", MESSAGE, when=FROZEN % "OLD"),
    )
