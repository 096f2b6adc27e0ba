from django.core.validators import MaxLengthValidator
from django.db import models


def longest(model: type[models.Model], name: str) -> int:
    """A text field's limit, for the forms and serializers whose input ends up in it."""
    field = model._meta.get_field(name)
    assert isinstance(field, models.Field)
    (limit,) = (one.limit_value for one in field.validators if isinstance(one, MaxLengthValidator))
    return int(limit)
