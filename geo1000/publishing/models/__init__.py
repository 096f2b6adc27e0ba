from geo1000.publishing.models.cards import (
    LoadedStudy,
    PublicationDecision,
    PublicationRequest,
    PublishedCard,
    Timestamp,
    Withdrawal,
)

__all__ = [
    "LoadedStudy",
    "PublicationDecision",
    "PublicationRequest",
    "PublishedCard",
    "Timestamp",
    "Withdrawal",
]
