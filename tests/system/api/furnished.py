"""A site with one of everything, and the values that lead a request to each."""

import re
from dataclasses import dataclass

from completion_eval.actions import create_evaluation
from completion_eval.models import Evaluation
from geo1000.publishing.reports.sharing import make_link
from geo1000.results.recompute import recompute
from geo1000.webhooks.events import collect
from geo1000.webhooks.models import Delivery, Event, Webhook
from languages.findings.fixes import save_fix
from languages.models import Fix
from panels.audits.models import EntityName, Membership
from panels.audits.team.invitations import invite
from panels.audits.tokens.actions import create_token
from panels.audits.waves import open_wave
from panels.core.models import Job
from panels.fieldwork.models import EntryLink
from panels.fieldwork.validity import check_validity
from panels.fieldwork.vendors import make_entry_links
from panels.judging.known_answers.drafts import Written
from panels.judging.known_answers.making import write
from panels.judging.known_answers.practice import next_practice
from panels.judging.queue import next_item
from panels.method.links import number_of
from sentinels.models import Priority
from tests.factories import make_draft, make_frozen, make_member, make_user
from tests.geo1000.publishing.helpers import close, publish
from tests.geo1000.publishing.reporting import sealed_report
from tests.panels.fieldwork.helpers import auditor_of, consenting, observe, open_slot, screenshot
from tests.panels.judging.helpers import judge, make_judge
from tests.panels.judging.labels.helpers import labelled_audit
from tests.providers.fixtures import make_connection
from tests.question_audits import make_question_audit, make_question_draft
from tests.sentinels.alarming import escalate, seen

DESIGN = re.compile(
    r"audits/{slug}/($|(names|facts|prompts|schedule|countries|languages|frame|cycle|priorities"
    r"|plan|freeze)/)"
)
AUDITS = {
    "question_draft": re.compile(r"audits/{slug}/(products|entities|questions|connections)/"),
    "questions": re.compile(
        r"audits/{slug}/(versions/(additions|questions)|results/answers|mentions)/"
    ),
    "draft": DESIGN,
}


@dataclass
class Furnished:
    slugs: dict
    users: dict
    ids: dict
    fields: dict
    link_key: str

    def user_for(self, path):
        if path.startswith("/api/v1/judging/"):
            return self.users["judge"]
        captures = path.endswith(("{number}/observations/", "/take/")) and "/slots/" in path
        return self.users["auditor" if captures else "lead"]

    def parameters(self, path):
        """Each is known by the word before it."""
        named = re.findall(r"(?<=/)([\w{}-]+)/(?={(\w+)})", path)
        known = {name: self.ids.get(name, self.ids.get(before)) for before, name in named}
        if "slug" in known:
            known["slug"] = self.slugs[
                next((n for n, at in AUDITS.items() if at.search(path)), "frozen")
            ]
        if "/judges/" in path:
            known["user"] = self.users["judge"].pk
        if "labels/" in path:
            known |= {"slug": self.slugs["assisted"]} | dict.fromkeys(known.keys() & {"wave"}, 1)
        return {name: str(value) for name, value in known.items() if value is not None}


def furnish():
    lead = make_user("lead", may_create_audits=True, is_staff=True)
    draft, audit = make_draft(lead, name="Draft"), make_frozen(lead, waves=3)
    Membership.objects.create(audit=audit, user=lead, role="reviewer")
    webhook = Webhook.objects.create(
        audit=audit, url="/", events=Event.values, made_by=lead, last_entry=0, last_alarm=0
    )
    fact = audit.referencefact_set.get()
    observation = judge(observe(audit, screenshots=[screenshot()]), "ISSUE", fact=fact.pk)
    fix = Fix(audit=audit, fact=fact)
    save_fix(fix, owner="Web team", action="Correct the page.", fixed_on=None, actor=lead)
    seen(audit)
    close(audit)
    card, report = publish(audit), sealed_report(audit)
    open_wave(audit.wave_set.get(number=2), actor=lead)
    escalate(audit, lead)
    collect()
    observe(audit, links=["https://example.org/"])
    rater = make_judge(audit, "rater")
    link_key = consenting(audit)
    make_entry_links(audit, audit.slots.filter(wave__number=2), actor=lead)
    make_member(audit, "reviewer", "second-reviewer")
    viewer = make_member(audit, "viewer")
    evaluation = Evaluation(name="Trial")
    create_evaluation(evaluation, actor=lead)
    question_draft = make_question_draft(lead)
    ids = {
        "products": question_draft.products.first().pk,
        "entities": question_draft.entities.first().pk,
        "questions": question_draft.prompt_set.first().pk,
        "alarms": 1,
        "escalations": 1,
        "version": 1,
        "wave": 2,
        "extension": "csv",
        "table": "languages",
        "countries": "TR",
        "country": "US",
        "tag": "tr",
        "language": "en",
        "model": "audits.audit",
        "record": audit.pk,
        "user": viewer.pk,
        "users": viewer.pk,
        "connection": make_connection(question_draft, None, "", provider="openai").pk,
        "declarations": audit.code_name,
        "digest": observation.evidence.get().digest,
        "entry-links": EntryLink.objects.first().pk,
        "evaluations": evaluation.pk,
        "facts": draft.referencefact_set.get().pk,
        "findings": fact.pk,
        "fixes": fix.pk,
        "sources": number_of("example.org"),
        "invitations": invite(audit, "guest@example.org", roles=["viewer"], actor=lead)[0].pk,
        "item": next_item(actor=rater).pk,
        "job": Job.objects.create(arguments={}, actor=lead, state="done").pk,
        "known-answers": write(audit, Written("practice", "tr", "A.", "PASS", "B."), actor=lead).pk,
        "trial": next_practice(audit, "tr", actor=rater).pk,
        "message": Delivery.objects.first().message,
        "names": EntityName.objects.create(audit=draft, name="Example", script="Latn").pk,
        "observations": observation.pk,
        "organisations": audit.organisations.create(name="North Radio").pk,
        "participants": observation.participant_id,
        "priorities": Priority.objects.create(audit=draft, country="MT", factors={}).pk,
        "prompts": draft.prompt_set.get().pk,
        "publications": card.request_id,
        "removals": check_validity(observation, "WRONG_PROMPT", actor=auditor_of(audit)).pk,
        "report": report.pk,
        "link": make_link(report, "The client", actor=lead)[0].pk,
        "slots": open_slot(audit).number,
        "tokens": create_token(name="Script", actor=lead)[0].pk,
        "webhook": webhook.pk,
    }
    recompute(audit)
    fields = {
        "country": "US",
        "language": "en",
        "languages": ["en"],
        "wave": 2,
        "rank": 0,
        "observation": observation.code,
        "alarms": [1],
        "fact": fact.pk,
        "key": fact.pk,
        "cursor": "",
    }
    users = {"lead": lead, "judge": rater, "auditor": auditor_of(audit)}
    slugs = {
        "assisted": labelled_audit(lead).slug,
        "draft": draft.slug,
        "frozen": audit.slug,
        "question_draft": question_draft.slug,
    }
    slugs["questions"] = make_question_audit(lead).slug
    return Furnished(slugs, users, ids, fields, link_key)
