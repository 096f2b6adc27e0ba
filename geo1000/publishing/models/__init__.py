from geo1000.publishing.models.cards import (
    LoadedStudy,
    PublicationDecision,
    PublicationRequest,
    PublishedCard,
    Timestamp,
    Withdrawal,
)
from geo1000.publishing.models.reports import (
    Logo,
    PrivateReport,
    PublicReport,
    ReportDecision,
    ReportExcerpt,
    ReportLink,
)

__all__ = [
    "LoadedStudy",
    "Logo",
    "PrivateReport",
    "PublicReport",
    "PublicationDecision",
    "PublicationRequest",
    "PublishedCard",
    "ReportDecision",
    "ReportExcerpt",
    "ReportLink",
    "Timestamp",
    "Withdrawal",
]
