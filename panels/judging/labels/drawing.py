"""Drawing the answers that people check. A wave is drawn once, so its budget is final."""

from dataclasses import replace

import polars as pl
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from panels.audits import policies
from panels.audits.models import Audit
from panels.audits.permissions import Permission, require
from panels.collecting.models.run import MOST_CHECKS
from panels.core.database.bulk import Among, insert_rows, look_up
from panels.core.errors import Refused
from panels.core.models import User
from panels.fieldwork.models import Observation
from panels.judging.labelling.standing import labels_to_come, stop_labelling
from panels.judging.labels.storing import lock_labels, require_assisted
from panels.judging.labels.study import with_labels
from panels.judging.models import Chance, Draw, Label
from panels.judging.stored_verdicts import write_verdicts
from panels.judging.verdicts import UNDECIDED
from panels.method.draws.checks import check_chances, draw_checks
from panels.method.study import Study
from panels.method.vocabulary import SURVEY_PANELS, Outcome
from panels.tables.spelling import as_name


def require_drawable(audit: Audit, wave: int) -> None:
    policies.require_frozen(audit)
    require_assisted(audit)
    if audit.draws.filter(wave=wave).exists():
        raise Refused(_("This wave’s checks are drawn, and its budget is final."))
    if not audit.wave_set.filter(number=wave, closed_at__isnull=False).exists():
        raise Refused(_("Close the wave first. Its checks are drawn once, from all its answers."))


@transaction.atomic
def draw(
    audit: Audit, wave: int, budget: int, *, end_labelling: bool = False, actor: User | None
) -> Draw:
    """Labels that may yet come hold the draw, unless the lead chooses to `end_labelling`.

    A schedule has no actor.
    """
    if actor:
        require(actor, Permission.MANAGE, audit)
    if not 1 <= budget <= MOST_CHECKS:
        message = _("Give a number from 1 to %(most)s.") % {"most": MOST_CHECKS}
        raise ValidationError({"budget": message})
    require_drawable(policies.lock(audit), wave)
    forgone = labels_to_come(audit, wave)
    if forgone and not end_labelling:
        raise Refused(_("The judge model has not labelled all of this wave’s answers yet."))
    stop_labelling(audit, wave)
    secret = lock_labels(audit, wave, actor=actor).secret
    chances = check_chances(labelled_study(audit, wave), wave, budget, weights_of(audit))
    lots = draw_checks(chances, secret)
    sampled = lots.filter(pl.col("check_chance") < 1)
    keys = dict(look_up(audit.observations.values_list("code", "pk"), "code", sampled["id"]))
    rows = sampled.select("id", "check_chance", "checked").iter_rows()
    insert_rows(
        Chance, ["observation", "chance", "checked"], ((keys[id_], *lot) for id_, *lot in rows)
    )
    checks = checks_of(audit).filter(wave=wave)
    _send_to_judges(checks)
    for_people = checks.exclude(outcome=Outcome.ACCESS_FAILURE).count()
    made = audit.draws.create(wave=wave, budget=budget, checks=for_people, made_by=actor)
    details = {"budget": budget, "added": sampled.height, "labels_forgone": forgone}
    audit.log("checks.drawn", actor=actor, wave=wave, **details)
    return made


def undrawn_waves(audit: Audit) -> list[int]:
    if not audit.assisted:
        return []
    waves = audit.wave_set.exclude(number__in=audit.draws.values("wave"))
    return list(waves.values_list("number", flat=True))


def checks_of(audit: Audit) -> QuerySet[Observation]:
    """In a wave that is drawn, the answers whose verdicts count."""
    judged = audit.language_set.filter(judged=True).values("tag")
    answers = audit.observations.filter(language__in=judged).exclude(lot__checked=False)
    return answers.filter(entity__isnull=False) if audit.is_question_audit else answers


def held_back() -> QuerySet[Observation]:
    """The answers of assisted audits that no draw, referral or rating has sent to judges."""
    drawn = Draw.objects.filter(audit=OuterRef("audit"), wave=OuterRef("wave"))
    sampled = Q(product__isnull=False) | Q(panel__in=SURVEY_PANELS)
    passed_over = (sampled & ~Q(Exists(drawn))) | Q(lot__checked=False)
    return Observation.objects.filter(
        passed_over, audit__assisted=True, referral=None, ratings=None
    )


def labelled_study(audit: Audit, wave: int) -> Study:
    """With the labels of a wave that is not drawn yet, which the audit's own study leaves out."""
    study = audit.study_source.study()
    labels = Label.objects.filter(observation__audit=audit, observation__wave=wave)
    return replace(study, observations=with_labels(study.completed(), labels))


def weights_of(audit: Audit) -> dict[str, float]:
    return {as_name(entity.name): entity.check_weight for entity in audit.entities.all()}


def _send_to_judges(checks: QuerySet[Observation]) -> None:
    """An answer that was erased before its draw can only be Unknown."""
    held = checks.filter(awaits_judges=False, outcome="")
    locked = held.select_for_update(no_key=True, of=["self"]).order_by("pk")
    keys = list(locked.values_list("pk", flat=True))
    answers = Observation.objects.filter(Among(F("pk"), keys))
    erased = answers.filter(text=None).values_list("pk", flat=True)
    write_verdicts(dict.fromkeys(erased, UNDECIDED), early=True)
    answers.filter(outcome="").update(awaits_judges=True)
