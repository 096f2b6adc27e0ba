from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from panels.audits.permissions import Permission, require
from panels.core.database.bulk import Among
from panels.core.errors import Refused
from panels.core.models import User
from panels.fieldwork.models import Observation, Tag


@transaction.atomic
def set_tags(observation: Observation, names: Iterable[str], *, actor: User) -> list[str]:
    """Make these the observation's tags. They are free text, so the ledger only counts them."""
    require(actor, Permission.READ_FIELDWORK, observation.audit)
    after = sorted({" ".join(name.split()) for name in names} - {""})
    tags = [Tag(observation=observation, name=name) for name in after]
    for tag in tags:
        tag.clean_fields(exclude=["observation"])
    stored = Observation.objects.select_for_update(no_key=True).get(pk=observation.pk)
    if after and stored.erased_at:
        raise Refused(_("This answer was erased, so it takes no tags."))
    before = sorted(observation.tags.values_list("name", flat=True))
    if after != before:
        observation.tags.all().delete()
        Tag.objects.bulk_create(tags)
        observation.audit.log(
            "observation.tagged", actor=actor, observation=observation.code, tags=len(after)
        )
    return after


def tags_by_observation(keys: list[int]) -> defaultdict[int, list[str]]:
    names: defaultdict[int, list[str]] = defaultdict(list)
    tags = Tag.objects.filter(Among(F("observation"), keys))
    for key, name in sorted(tags.values_list("observation", "name")):
        names[key].append(name)
    return names
