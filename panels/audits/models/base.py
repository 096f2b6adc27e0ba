from typing import ClassVar

from django.db import models
from django.utils.translation import gettext_lazy as _

from panels.audits.guards import frozen_design
from panels.audits.models.audit import Audit, DesignVersion
from panels.core.database.guards import Guard
from panels.core.models import Editable


class DesignRecord(Editable):
    """A part of the design: editable until the freeze, and never after."""

    audit = models.ForeignKey(Audit, models.PROTECT)

    guards: ClassVar[tuple[Guard, ...]] = frozen_design()
    # The rule that a change after the freeze would break.
    rule: ClassVar[str] = "N07"

    class Meta:
        abstract = True


class Amendable(DesignRecord):
    """A part of the design to which an amendment may add rows."""

    amendment = models.ForeignKey(
        DesignVersion,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("amendment"),
    )

    guards = frozen_design(amendable=True)

    class Meta:
        abstract = True


class FromWave(Amendable):
    """What an amendment adds holds from the first wave that had not opened."""

    from_wave = models.PositiveSmallIntegerField(_("from wave"), default=1)

    class Meta:
        abstract = True
