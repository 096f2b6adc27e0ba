"""Reading a wave's labels before its checks are done, and what follows from that."""

from collections.abc import Collection, Iterable

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.models import Audit
from panels.audits.models.language import require_in_scope
from panels.audits.permissions import Permission, audits_for, require
from panels.core.database.bulk import Among
from panels.core.errors import Refused
from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.judging.blinding import barred_for, open_to, visible_labels
from panels.judging.judge_names import name_keys
from panels.judging.labels.storing import require_assisted
from panels.judging.models import Item, LabelReading, Referral
from panels.judging.queue import READABLE

MOST_REFERRED = 50


@transaction.atomic
def open_labels(audit: Audit, wave: int, languages: Collection[str], *, actor: User) -> None:
    """From now on the actor checks none of these answers, unless the lead waives that."""
    require(actor, Permission.READ_RESULTS, audit)
    _require_labelled(audit, wave)
    require_in_scope(audit, *languages)
    record_reading(audit, [(wave, tag) for tag in languages], actor)


def record_reading(audit: Audit, read: Iterable[tuple[int, str]], reader: User) -> None:
    """Of waves and languages. Call it while the audit is locked."""
    known = set(audit.labelreadings.filter(reader=reader).values_list("wave", "language"))
    for wave, tag in sorted({*read} - known):
        LabelReading.objects.create(audit=audit, wave=wave, language=tag, reader=reader)
        of_these = {"observation__wave": wave, "observation__language": tag}
        held = Item.objects.filter(judge=reader, observation__audit=audit, **of_these)
        held.filter(leased_until__isnull=False).delete()
        audit.log("labels.opened", actor=reader, wave=wave, language=tag)


def has_barred_checks(judge: User) -> bool:
    """Whether checks wait that this judge would get, had they not read the labels."""
    read = LabelReading.objects.filter(reader=judge, audit__in=audits_for(judge, Permission.JUDGE))
    answers = Observation.objects.filter(audit__in=read.values("audit"))
    return answers.filter(open_to(judge.pk), barred_for(judge.pk)).exists()


def barred_names(audit: Audit) -> set[tuple[str, int, str]]:
    """For imported ratings: a reader's names, with each wave and language closed to them."""
    readings = audit.labelreadings.exclude(wave__in=audit.waivers.values("wave"))
    return {
        (name, reading.wave, reading.language)
        for reading in readings.select_related("reader")
        for name in name_keys(reading.reader)
    }


@transaction.atomic
def waive_blinding(audit: Audit, wave: int, *, actor: User) -> None:
    """The card counts the checks that readers of the labels then make."""
    require(actor, Permission.MANAGE, audit)
    _require_labelled(audit, wave)
    if audit.waivers.get_or_create(wave=wave, defaults={"made_by": actor})[1]:
        audit.log("labels.waived", actor=actor, wave=wave)


@transaction.atomic
def refer(audit: Audit, codes: Collection[str], *, actor: User) -> int:
    """Send labelled answers to a judge. Gives how many could go, and were not with one already."""
    require(actor, Permission.READ_RESULTS, audit)
    policies.lock(audit)
    if not 1 <= len(codes) <= MOST_REFERRED:
        message = _("Choose from 1 to %(most)s answers.") % {"most": MOST_REFERRED}
        raise ValidationError({"answers": message})
    labels = visible_labels(actor, audit).filter(observation__code__in=codes)
    keys = list(labels.values_list("pk", flat=True))
    if len(keys) < len(set(codes)):
        raise ValidationError({"answers": _("Choose answers whose labels you have opened.")})
    judged = audit.language_set.filter(judged=True).values("tag")
    answers = Observation.objects.filter(Among(F("pk"), keys), language__in=judged)
    if not answers.exists():
        raise Refused(_("No judge reads this language."))
    held = answers.filter(READABLE, awaits_judges=False, outcome="")
    sent = list(held.select_for_update(no_key=True, of=["self"]).values_list("pk", flat=True))
    if sent:
        Referral.objects.bulk_create(Referral(observation_id=key, made_by=actor) for key in sent)
        answers.filter(pk__in=sent).update(awaits_judges=True)
        audit.log("labels.referred", actor=actor, added=len(sent))
    return len(sent)


def _require_labelled(audit: Audit, wave: int) -> None:
    require_assisted(policies.lock(audit))
    if not audit.drawsecrets.filter(wave=wave).exists():
        raise Refused(_("This wave has no labels yet."))
