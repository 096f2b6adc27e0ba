"""The database holds what a question audit adds to the design and to an answer."""

from functools import partial

from django.db import connection

from panels.audits.models import Audit, Entity, Product
from tests.geo1000.lifecycle.test_frozen_design import refused
from tests.question_audits import answer_all


def test_none_of_it_can_be_changed_added_or_removed(question_audit):
    audit, answer = question_audit, answer_all(question_audit)[0]
    other_product = audit.products.exclude(pk=answer.product_id).get()
    for rows, change in [
        (Audit.objects, {"study_kind": "population"}),
        (Audit.objects, {"repeats": 9}),
        (audit.language_set, {"judged": False}),
        (audit.prompt_set, {"is_open": True}),
        (audit.products, {"from_wave": 2}),
        (audit.entities, {"role": "rival"}),
        (audit.referencefact_set, {"valid_until": "2030-01-01"}),
        (audit.versions, {"secret": ""}),
        (audit.observations.filter(pk=answer.pk), {"product": other_product, "repeat": 9}),
        (audit.observations, {"entity": None}),
    ]:
        refused(partial(rows.update, **change))
    for model in (Product, Entity):
        refused(partial(model.objects.create, audit=audit, name="Late"))
    with connection.cursor() as cursor:
        for table in ("audits_product", "audits_entity", "fieldwork_observation"):
            refused(partial(cursor.execute, f"DELETE FROM {table}"))
