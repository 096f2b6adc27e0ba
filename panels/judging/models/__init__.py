from panels.judging.models.declaration import Declaration, Proficiency
from panels.judging.models.rating import Item, Rating, RatingText
from panels.judging.models.rulings import Closure, Reopening

__all__ = ["Closure", "Declaration", "Item", "Proficiency", "Rating", "RatingText", "Reopening"]
