from panels.judging.models.appeals import Appeal, AppealText, UnheardAppeal
from panels.judging.models.declaration import Declaration, Proficiency
from panels.judging.models.hand_back import HandBack, HandBackNote
from panels.judging.models.known_answers import (
    GoldRating,
    KnownAnswer,
    KnownText,
    PracticeRound,
    Trial,
    TrialText,
)
from panels.judging.models.labels import (
    Chance,
    Draw,
    DrawSecret,
    Label,
    LabelReading,
    LabelText,
    Referral,
    Waiver,
)
from panels.judging.models.rating import Item, Rating, RatingText, Recusal
from panels.judging.models.rulings import Closure, EarlyVerdict, Reopening, SendingBack

__all__ = [
    "Appeal",
    "AppealText",
    "Chance",
    "Closure",
    "Declaration",
    "Draw",
    "DrawSecret",
    "EarlyVerdict",
    "GoldRating",
    "HandBack",
    "HandBackNote",
    "Item",
    "KnownAnswer",
    "KnownText",
    "Label",
    "LabelReading",
    "LabelText",
    "PracticeRound",
    "Proficiency",
    "Rating",
    "RatingText",
    "Recusal",
    "Referral",
    "Reopening",
    "SendingBack",
    "Trial",
    "TrialText",
    "UnheardAppeal",
    "Waiver",
]
