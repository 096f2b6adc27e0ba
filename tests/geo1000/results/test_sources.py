import json
from copy import deepcopy

import pytest
from django.urls import reverse

from geo1000.lifecycle.starting.loading import load_study
from panels.audits.models import Audit
from panels.method.figures.unweighted_languages import unweighted_on_card
from panels.method.study_format import write_study
from tests.panels.method.figures.made_up import scoring, study


@pytest.fixture
def loaded(lead, tmp_path):
    write_study(study(scoring(30, 40), {("DE", "de"): 9000}), tmp_path, public=False)
    return load_study(tmp_path, actor=lead)


@pytest.mark.parametrize("kind", Audit.Kind)
def test_every_kind_of_audit_has_a_source(kind):
    audit = Audit(kind=kind)
    assert audit.is_draft == audit.has_own_records == (kind != Audit.Kind.LOADED)


def test_every_page_gets_the_corrected_card_of_a_study_stored_without_weights(loaded, lead, client):
    audit, right = loaded.audit, loaded.card
    wrong = deepcopy(right)
    wrong["languages"]["rows"]["de"]["population"] = 0
    wrong["counts"]["outside_frame"]["cells"] = [{"country": "DE", "language": "de"}]
    assert unweighted_on_card(wrong)
    audit.loaded_studies.create(
        correction=True,
        card_json=json.dumps(wrong),
        file=loaded.file,
        digest=loaded.digest,
        reported_by=loaded.reported_by,
    )
    client.force_login(lead)

    def context(route):
        return client.get(reverse(route, args=[audit.slug])).context

    assert context("results:figures")["card"] == right
    assert context("languages:crossings")["view"].card == right
    assert context("languages:gates")["view"].card == right
