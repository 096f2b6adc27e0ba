from panels.audits.models.access import ApiToken, GuestLink, Invitation
from panels.audits.models.audit import Audit, DesignVersion
from panels.audits.models.base import Amendable, DesignRecord, FromWave
from panels.audits.models.content import EntityName, Prompt, PromptText
from panels.audits.models.fact import ReferenceFact
from panels.audits.models.language import Language
from panels.audits.models.snapshot import Snapshot, SnapshotPart
from panels.audits.models.subjects import Entity, Product
from panels.audits.models.team import Affiliation, Membership, Organisation, Role
from panels.audits.models.wave import Wave

__all__ = [
    "Affiliation",
    "Amendable",
    "ApiToken",
    "Audit",
    "DesignRecord",
    "DesignVersion",
    "Entity",
    "EntityName",
    "FromWave",
    "GuestLink",
    "Invitation",
    "Language",
    "Membership",
    "Organisation",
    "Product",
    "Prompt",
    "PromptText",
    "ReferenceFact",
    "Role",
    "Snapshot",
    "SnapshotPart",
    "Wave",
]
