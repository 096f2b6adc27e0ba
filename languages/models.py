"""What reviewers state about languages. All of it can be revised, and keeps its history."""

from django.core.validators import MaxLengthValidator
from django.db import models
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit, Entity, ReferenceFact
from panels.core.codes import choices, meaning
from panels.core.database.guards import ERASABLE, NO_DELETE
from panels.core.models import Editable, User
from panels.core.names import language_name, pair_name
from panels.method.vocabulary import FixOwner, Gate, GateState

LONGEST_EVIDENCE = 2_000
LONGEST_OWNER = 200


class StatementNote(models.Model):
    """A statement's evidence. It may quote an answer, so it is kept out of the history."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="statement_notes")
    evidence = models.TextField(validators=[MaxLengthValidator(LONGEST_EVIDENCE)])

    guards = ERASABLE

    def __str__(self) -> str:
        return self.evidence


def _text_of(record: "Statement | Fix") -> str | None:
    try:
        return record.note.evidence if record.note else None
    except StatementNote.DoesNotExist:
        return None


class Statement(Editable):
    audit = models.ForeignKey(Audit, models.PROTECT)
    language = models.CharField(_("language"), max_length=35)
    # An erasure deletes the note, and leaves the statement and its history as they were.
    note = models.ForeignKey(
        StatementNote,
        models.DO_NOTHING,
        db_constraint=False,
        null=True,
        related_name="+",
        verbose_name=_("evidence"),
    )
    made_by = models.ForeignKey(User, models.PROTECT, related_name="+", editable=False)
    made_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        abstract = True

    @property
    def evidence(self) -> str | None:
        """None once it has been erased."""
        return _text_of(self)

    def sign(self, note: StatementNote, actor: User) -> None:
        self.note, self.made_by, self.made_at = note, actor, timezone.now()


class GateAssessment(Statement):
    """One gate of one language. A gate without a row is not assessed."""

    gate = models.CharField(_("gate"), max_length=12, choices=choices(Gate))
    state = models.CharField(_("state"), max_length=12, choices=choices(GateState))
    after_verdict = models.BooleanField(_("after the first verdict"), default=False)

    guards = (NO_DELETE,)

    class Meta:
        verbose_name = _("gate assessment")
        verbose_name_plural = _("gate assessments")
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint("audit", "language", "gate", name="a_gate_has_one_state")
        ]

    def __str__(self) -> str:
        return f"{language_name(self.language)}: {meaning(Gate(self.gate))}"


class Tracing(Statement):
    """Who owns the fix for a finding's answers in one language and wave."""

    fact = models.ForeignKey(
        ReferenceFact,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("reference fact"),
    )
    entity = models.ForeignKey(
        Entity, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("entity")
    )
    wave = models.PositiveSmallIntegerField(_("wave"))
    owner = models.CharField(_("who owns the fix"), max_length=8, choices=choices(FixOwner))

    class Meta:
        verbose_name = _("tracing")
        verbose_name_plural = _("tracings")
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                "audit",
                Coalesce("fact", 0, output_field=models.BigIntegerField()),
                Coalesce("entity", 0, output_field=models.BigIntegerField()),
                "language",
                "wave",
                name="a_fix_has_one_owner",
            )
        ]

    def __str__(self) -> str:
        wave = _("Wave %(number)s") % {"number": self.wave}
        return f"{language_name(self.language)}, {wave}"


class Fix(Editable):
    """What someone does about a finding. One that comes back can have a second fix."""

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="fixes")
    fact = models.ForeignKey(
        ReferenceFact,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("reference fact"),
    )
    entity = models.ForeignKey(
        Entity, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("entity")
    )
    owner = models.CharField(_("who does it"), max_length=LONGEST_OWNER)
    note = models.ForeignKey(
        StatementNote,
        models.DO_NOTHING,
        db_constraint=False,
        null=True,
        related_name="+",
        verbose_name=_("action"),
    )
    fixed_on = models.DateField(_("fixed on"), null=True, blank=True)
    dated_at = models.DateTimeField(null=True, editable=False, help_text="When that was entered.")

    class Meta:
        verbose_name = _("fix")
        verbose_name_plural = _("fixes")
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.owner

    @property
    def action(self) -> str | None:
        """None once it has been erased."""
        return _text_of(self)


class LocalDifference(Statement):
    """The reference fact that explains why one country differs within its language."""

    country = models.CharField(_("country"), max_length=2)
    fact = models.ForeignKey(
        ReferenceFact, models.PROTECT, related_name="+", verbose_name=_("reference fact")
    )

    class Meta:
        verbose_name = _("local difference")
        verbose_name_plural = _("local differences")
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                "audit", "country", "language", name="a_cell_has_one_explanation"
            )
        ]

    def __str__(self) -> str:
        return pair_name(self.country, self.language)
