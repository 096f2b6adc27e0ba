"""Writes to an evaluation. Files arrive through `imports`."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from completion_eval.access import require_change
from completion_eval.models import Evaluation, ResultsFile
from panels.core import editing
from panels.core.errors import Refused
from panels.core.models import User


def lock(evaluation: Evaluation) -> Evaluation:
    """Puts changes of the rule and arrivals of files in one order."""
    return Evaluation.objects.select_for_update(no_key=True).get(pk=evaluation.pk)


@transaction.atomic
def create_evaluation(evaluation: Evaluation, *, actor: User) -> Evaluation:
    evaluation.owner = actor
    require_change(actor, evaluation)
    _check_rule(evaluation)
    editing.save(evaluation, actor=actor)
    return evaluation


@transaction.atomic
def change_evaluation(evaluation: Evaluation, *, actor: User, reason: str = "") -> None:
    require_change(actor, evaluation)
    _check_rule(evaluation)
    if lock(evaluation).rule != evaluation.rule and evaluation.files.exists() and not reason:
        message = _("Results are already loaded. Say why the rule changes.")
        raise ValidationError({"reason": message})
    editing.save(evaluation, actor=actor, reason=reason)


@transaction.atomic
def withdraw_file(file: ResultsFile, *, actor: User, reason: str) -> None:
    require_change(actor, file.evaluation)
    in_use = lock(file.evaluation).files.filter(withdrawn=False)
    if not in_use.filter(pk=file.pk).exists():
        return
    if file.is_judgments and in_use.count() > 1:
        raise Refused(_("Runs were scored with these judgments. Withdraw the runs first."))
    file.withdrawn = True
    editing.save(file, actor=actor, reason=reason)


def _check_rule(evaluation: Evaluation) -> None:
    has_rule = any(limit is not None for limit in evaluation.rule.values())
    if has_rule and evaluation.kind != Evaluation.Kind.ANSWERS:
        raise ValidationError(_("An acceptance rule applies only to answers. Leave it empty."))
