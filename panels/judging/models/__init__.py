from panels.judging.models.declaration import Declaration, Proficiency
from panels.judging.models.rating import Item, Rating, RatingText, Recusal
from panels.judging.models.rulings import Closure, EarlyVerdict, Reopening

__all__ = [
    "Closure",
    "Declaration",
    "EarlyVerdict",
    "Item",
    "Proficiency",
    "Rating",
    "RatingText",
    "Recusal",
    "Reopening",
]
