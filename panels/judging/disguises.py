"""How each kind of audit shows its answers to a judge, so that nothing names the product."""

import re
from collections.abc import Callable
from functools import cached_property

from django.db import connection

from panels.audits.models import Audit
from panels.audits.models.content import PLACEHOLDER
from panels.fieldwork.models import Observation, ObservationText
from panels.judging.masking import MASK, masker
from panels.method.mentions import NOT_A_NAME

Mask = Callable[[str], str]
MOST_LABELS = 500
# The two usual ways to point at a cited link: "[1]" and "([title](address))".
POINTER = re.compile(r" ?(?:\[\d{1,2}\](?![(:])|\(\[[^\[\]\n]*\]\(https?://[^()\s]*\)\))")
# It steps through an index from one label to the next, however many answers there are.
LABELS = """
    WITH RECURSIVE labels(label) AS (
        SELECT '' UNION ALL
        SELECT (
            SELECT MIN(model_label) FROM fieldwork_observation
            WHERE audit_id = %s AND product_id IS NOT NULL AND model_label > label
        ) FROM labels WHERE label IS NOT NULL
    ) SELECT label FROM labels WHERE label <> '' LIMIT %s"""


class Disguise:
    """Of a population audit, whose answers are all one product's."""

    def __init__(self, audit: Audit) -> None:
        self.audit = audit
        self._masks: dict[str, Mask] = {}

    @cached_property
    def kept(self) -> list[str]:
        """What is never masked."""
        return [self.audit.entity, *(one.name for one in self.audit.entityname_set.all())]

    def entity_names(self, observation: Observation) -> list[str]:
        """Of the entity that it is about. The first is the main one."""
        return list(dict.fromkeys(self.kept))

    def mask_for(self, observation: Observation) -> Mask:
        audit, label = self.audit, observation.model_label
        if label not in self._masks:
            further = audit.masked_names.splitlines()
            self._masks[label] = masker([audit.product], [label], self.kept, further)
        return self._masks[label]

    def prompt(self, observation: Observation, text: ObservationText) -> str:
        return self.mask_for(observation)(text.prompt)

    def answer(self, observation: Observation, text: ObservationText) -> str:
        return self.mask_for(observation)(text.answer)

    def links(self, observation: Observation, text: ObservationText) -> list[str]:
        return list(map(self.mask_for(observation), text.links))


class QuestionDisguise(Disguise):
    """Several products share the queue, so what is done to one's answers is done to all."""

    @cached_property
    def kept(self) -> list[str]:
        entities = self.audit.entities.all()
        return [name for one in entities for name in (one.name, *one.aliases, *one.domains)]

    def entity_names(self, observation: Observation) -> list[str]:
        entity = observation.entity
        names = dict.fromkeys([entity.name, *entity.aliases]) if entity else [""]
        return [name for name in names if not name.startswith(NOT_A_NAME)] or list(names)

    def mask_for(self, observation: Observation) -> Mask:
        return self._mask

    @cached_property
    def _mask(self) -> Mask:
        products = list(self.audit.products.all())
        listed = "\n".join([self.audit.masked_names, *(one.masked_names for one in products)])
        with connection.cursor() as cursor:
            cursor.execute(LABELS, [self.audit.pk, MOST_LABELS])
            labels = [label for (label,) in cursor.fetchall()]
        return masker([one.name for one in products], labels, self.kept, listed.splitlines())

    def prompt(self, observation: Observation, text: ObservationText) -> str:
        """As designed, since one product's file may frame every question in its own way."""
        wordings = self.audit.prompttext_set.filter(
            prompt=observation.prompt_id, language=observation.language
        )
        designed = wordings.filter(from_wave__lte=observation.wave).last()
        wording = designed.text if designed else text.prompt
        return self._mask(wording.replace(PLACEHOLDER, self.entity_names(observation)[0]))

    def answer(self, observation: Observation, text: ObservationText) -> str:
        return self._mask(POINTER.sub("", text.answer) if text.links else text.answer)

    def links(self, observation: Observation, text: ObservationText) -> list[str]:
        """Products order, repeat and decorate the same links differently."""
        return sorted({self._mask(link.partition("#:~:")[0]) for link in text.links} - {MASK})


def disguise_of(audit: Audit) -> Disguise:
    """It remembers the audit's names, so one serves for many answers."""
    return (QuestionDisguise if audit.is_question_audit else Disguise)(audit)
