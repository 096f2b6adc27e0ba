from datetime import timedelta

import pytest

from geo1000.lifecycle.freezing.actions import freeze
from panels.collecting.runs import actions, collector, pacing
from panels.collecting.runs.progress import Progress
from panels.collecting.runs.quotes import quote
from tests.factories import lead_of
from tests.providers.fixtures import connect_products
from tests.question_audits import make_question_draft

# An answer of 150 tokens costs 0.15, and one at the token limit 1.
PRICED = {"price_input": 0, "price_output": 1000, "price_search": 0, "max_tokens": 1000}


@pytest.fixture
def hasty(monkeypatch):
    """Waits of milliseconds, where a real run waits seconds."""
    monkeypatch.setattr(pacing, "FIRST_WAIT", timedelta(milliseconds=1))
    monkeypatch.setattr(collector, "IDLE", 0.005)


def connected(lead, server, *, design=None, **connection):
    """Frozen. By default each of two products is to give eight answers a wave."""
    audit = make_question_draft(lead, **design or {})
    connect_products(audit, server, **connection)
    audit.model_choices.filter(product__name="Vega Chat").update(model="vega-2")
    freeze(audit, actor=lead)
    return audit


def start(audit, number=1):
    wave = audit.wave_set.get(number=number)
    return actions.start_run(wave, **quote(wave).totals, actor=lead_of(audit))


def finish(run):
    collector.collect()
    run.refresh_from_db()
    return Progress(run)


def resume(run):
    actions.resume_run(run, actor=lead_of(run.audit))
    return finish(run)
