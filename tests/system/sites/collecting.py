"""What the tests of killed runs do inside a site's process: see `Site.inside`."""

from types import SimpleNamespace

from panels.audits.models import Audit
from panels.audits.tokens.actions import create_token
from panels.collecting.models import Receipt
from panels.collecting.runs import actions, schedule
from panels.collecting.runs.reporting import collection_record
from panels.fieldwork.models import Observation
from panels.judging.queue import waiting_count
from tests.factories import make_user
from tests.panels.collecting.runs.helpers import PRICED, connected
from tests.panels.judging.helpers import make_judge


def scheduled_audit(url, answers, concurrency, cap):
    """Two products share so many answers a wave. Nothing is started."""
    lead = make_user("lead", may_create_audits=True)
    server = SimpleNamespace(address_for=lambda provider: url)
    design = {"repeats": answers // 20, "languages": ["en", "tr", "de", "fr", "es"]}
    audit = connected(lead, server, design=design, concurrency=concurrency, **PRICED)
    actions.set_cap(audit, cap, actor=lead)
    schedule.accept_schedule(audit, **schedule.largest_quote(audit).totals, actor=lead)
    return f"/api/v1/audits/{audit.slug}", create_token(name="Run", scope="write", actor=lead)[1]


def collected():
    answers = Observation.objects.all()
    return {
        "codes": list(answers.values_list("code", flat=True)),
        "texts": list(answers.values_list("text__answer", flat=True)),
        "receipts": Receipt.objects.count(),
        "repeated": sum(row["repeated"] for row in collection_record(answers[0].audit, 1)),
    }


def waiting_for_a_judge():
    audit = Audit.objects.get()
    answers = audit.observations.values_list("text__answer", "model_label")
    return waiting_count(make_judge(audit), audit), list(answers)
