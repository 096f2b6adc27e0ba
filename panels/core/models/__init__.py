from panels.core.models.editable import Editable
from panels.core.models.job import Job
from panels.core.models.key import Key, PersonalKey, SetupLink, SignInLink
from panels.core.models.ledger import Ledger, LedgerEntry
from panels.core.models.reply import KeptReply
from panels.core.models.upload import Upload
from panels.core.models.user import User

__all__ = [
    "Editable",
    "Job",
    "KeptReply",
    "Key",
    "Ledger",
    "LedgerEntry",
    "PersonalKey",
    "SetupLink",
    "SignInLink",
    "Upload",
    "User",
]
