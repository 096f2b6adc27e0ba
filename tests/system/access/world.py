"""The small demo, with a record for each name in routes.txt, and someone of each kind."""

from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.utils import timezone

from geo1000 import admin
from geo1000.demo import monitor, script
from geo1000.demo.answers import OLD_PAGE
from geo1000.demo.story import build_demo
from geo1000.publishing.actions import ask
from geo1000.publishing.full_bundle import actions as full_bundle
from geo1000.publishing.models import Timestamp
from geo1000.publishing.replies.replying import give_statement
from geo1000.publishing.reports import sharing
from geo1000.publishing.reports.preparing import prepare
from geo1000.results.recompute import recompute
from geo1000.webhooks.events import collect
from geo1000.webhooks.models import Delivery, Event, Webhook
from languages.findings.fixes import save_fix
from languages.models import Fix
from panels.audits.models import Audit, EntityName
from panels.audits.team.changing_email import key_for
from panels.audits.team.invitations import invite
from panels.audits.tokens.actions import create_token
from panels.audits.waves import open_wave
from panels.collecting.runs.schedule import accept_schedule, largest_quote
from panels.core.accounts.links import reset_link, sign_in_link
from panels.core.models import User
from panels.fieldwork.keys import entry_key
from panels.fieldwork.models import Slot
from panels.fieldwork.questions.holds import take_next
from panels.fieldwork.validity import check_validity, waiting_requests
from panels.fieldwork.vendors import make_entry_links
from panels.history.checking import check_ledger
from panels.judging.judges import declaration_of
from panels.judging.known_answers.drafts import Written
from panels.judging.known_answers.making import write
from panels.judging.known_answers.practice import next_practice
from panels.judging.labels.reading import open_labels
from panels.judging.models import Item
from panels.judging.quality.pausing import pause
from panels.judging.queue import next_item
from panels.method.links import address_of, number_of
from sentinels.alarms import escalating
from sentinels.alarms.raising import raise_alarms
from tests.factories import make_draft, make_frozen, make_member, make_user
from tests.geo1000.publishing.helpers import close
from tests.geo1000.publishing.replies.helpers import disputed, failures, judged_audit, offer
from tests.geo1000.publishing.reporting import sealed_report
from tests.panels.collecting.runs.helpers import PRICED, connected, finish, start
from tests.panels.fieldwork.helpers import consenting, observe, open_slot, screenshot
from tests.panels.judging.helpers import make_judge, rate_as
from tests.panels.judging.labels.helpers import check_all, label_all, labelled_audit
from tests.providers.fixtures import make_connection
from tests.providers.server import ProviderServer
from tests.question_audits import answer_all, make_question_audit, make_question_draft
from tests.sentinels.alarming import escalate
from tests.system.access.visitor import Visitor


class World:
    def __init__(self):
        self.team, self.audit, self.draft, self.evaluation = build_demo()
        self.outsider = make_user("outsider", may_create_audits=True)
        self.neighbour = make_frozen(self.outsider)
        self.administrator = User.objects.create_superuser("admin@example.org", "Admin", None)
        self.ids = {"audit": self.audit.slug, "draft": self.draft.slug, "monitor": monitor.SLUG}
        self.ids |= _labels(self) | _questions(self)
        self.ids |= _reports(self)
        self.ids |= _answers(self)
        self.ids |= _connections(self)
        self.ids |= _runs(self)
        self.ids |= _replies(self)
        for records in (_design, _review, _fieldwork, _judging, _publishing, _webhook, _accounts):
            self.ids |= records(self)
        self.ids |= _quality(self)
        self.ids |= _findings(self)
        recompute(self.audit)
        recompute(self.neighbour)
        people = {
            role: getattr(self.team, role) for role in ("lead", "auditor", "reviewer", "viewer")
        }
        people |= {"judge": self.team.first_judge, "outsider": self.outsider}
        people |= {"administrator": self.administrator, "coordinator": self.coordinator}
        for user in people.values():
            TOTP.activate(user, generate_totp_secret())
            RecoveryCodes.activate(user)
        self.callers = {name: Visitor(user) for name, user in people.items()}
        self.callers["anonymous"] = Visitor()
        self.admin_records = [
            {"model": model._meta.label_lower.replace(".", "/"), "record": self._one(model).pk}
            for model in admin.site._registry
        ]

    def addresses(self, row, **other_ids):
        each = self.admin_records if "model" in row.names else [{}]
        return [row.address.format(**self.ids | record | other_ids) for record in each]

    def agree(self, observation, outcome, **fields):
        for judge in self.team.judges:
            rate_as(judge, observation, outcome, **fields)
        raise_alarms(self.audit)
        return observation

    def _one(self, model):
        if model is Audit:
            return self.audit
        audits = [self.audit, self.draft, self.collecting, self.question_draft]
        return model.objects.filter(audit__in=audits).earliest("pk")


def _questions(world):
    """A question audit with a wave open, and a draft of one, both with the demo's team."""
    lead = world.team.lead
    world.questions, world.question_draft = make_question_audit(lead), make_question_draft(lead)
    for audit in (world.questions, world.question_draft):
        for member in world.audit.memberships.exclude(user=lead):
            audit.memberships.create(user=member.user, role=member.role)
    answer_all(world.questions)
    draft = world.question_draft
    return {
        "questions": world.questions.slug,
        "question_draft": draft.slug,
        "product": draft.products.first().pk,
        "entity": draft.entities.first().pk,
        "question": draft.prompt_set.first().pk,
        "asked_language": draft.language_set.first().pk,
    }


def _answers(world):
    """One that was collected, and a question audit in which an auditor has a question to ask."""
    asking = make_question_audit(world.team.lead, name="Asked in the browser", arrival="auditors")
    for member in world.audit.memberships.exclude(user=world.team.lead):
        asking.memberships.create(user=member.user, role=member.role)
    return {
        "answer": world.questions.observations.earliest("pk").pk,
        "asking": asking.slug,
        "planned": take_next(asking, "en", actor=world.team.auditor).code,
    }


def _connections(world):
    """No job is run here, so nothing is sent to this address."""
    draft = world.question_draft
    product = draft.products.create(name="Lyra API", arrival="connection")
    draft.language_set.create(tag="mt")  # with one wording left for a model to draft
    draft.prompt_set.last().texts.create(audit=draft, language="mt", text="Kemm jiswa {entity}?")
    connection = make_connection(draft, product, "http://127.0.0.1:9/v1")
    return {"connected": product.pk, "connection": connection.pk}


def _runs(world):
    """The provider is gone afterwards, and no collector runs."""
    lead = world.team.lead
    with ProviderServer() as server:
        server.script = lambda asked: "no_credit" if asked.model == "vega-2" else None
        world.collecting = audit = connected(lead, server, design={"name": "Collected"}, **PRICED)
        accept_schedule(audit, **largest_quote(audit).totals, actor=lead)
        finish(start(audit))
    for member in world.audit.memberships.exclude(user=lead):
        audit.memberships.create(user=member.user, role=member.role)
    return {"collecting": audit.slug, "collected": audit.observations.earliest("pk").pk}


def _labels(world):
    """An assisted audit whose first wave is drawn and checked, and whose second can be drawn."""
    world.assisted = audit = labelled_audit(world.team.lead, name="Assisted monitor")
    for member in world.audit.memberships.exclude(user=world.team.lead):
        audit.memberships.create(user=member.user, role=member.role)
    check_all(audit, 1)
    open_wave(audit.wave_set.get(number=2), actor=world.team.lead)
    answer_all(audit, 2)
    label_all(audit, wave=2)
    close(audit)
    open_labels(audit, 2, ["en"], actor=world.team.lead)
    recompute(audit)
    labelled = audit.observations.filter(wave=2, language="en").earliest("pk")
    return {"assisted": audit.slug, "drawn_wave": 1, "labelled_wave": 2, "labelled": labelled.code}


def _replies(world):
    """One vendor has given a statement, and the other's dispute has no judge."""
    audit = judged_audit(world.team.lead, name="Open for replies")
    for member in world.audit.memberships.exclude(user=world.team.lead):
        audit.memberships.create(user=member.user, role=member.role)
    link, stated = offer(audit), offer(audit, "Vega Chat")
    disputed(link, failures(audit)[0])
    give_statement(stated, "We have corrected this.")
    return {
        "replying": audit.slug,
        "reply": stated.pk,
        "reply_key": link.key,
        "failure": failures(audit)[1].pk,
    }


def _design(world):
    draft = world.draft
    name = EntityName.objects.create(audit=draft, name="Егзампл", script="Cyrl")
    return {
        "name": name.pk,
        "prompt": draft.prompt_set.get().pk,
        "fact": draft.referencefact_set.first().pk,
        "country": draft.country_set.get(code="MT").pk,
        "language": draft.language_set.get(tag="am").pk,
        "tag": "am",
        "priority": draft.priority_set.get().pk,
        "design": 2,
        "wave": 3,
        "next_wave": 4,
        "history": "audits.referencefact",
        "cited_fact": world.audit.referencefact_set.get(statement=script.MAKES).pk,
    }


def _findings(world):
    fix = Fix(audit=world.audit, fact_id=world.ids["cited_fact"])
    done = {"owner": "Web team", "action": "Correct the page.", "fixed_on": timezone.localdate()}
    save_fix(fix, **done, actor=world.team.lead)
    return {"fix": fix.pk, "source": number_of(address_of(OLD_PAGE).page)}


def _review(world):
    """A decision that proposes to monitor the United States, and an escalation under way."""
    audit, reviewer = world.audit, world.team.reviewer
    waiting = audit.alarms.filter(ending="", escalation=None).earliest("number")
    signed = {"evidence": "Read.", "actor": reviewer}

    def decided_by_product(country):
        world.agree(observe(audit, country=country), "CRITICAL")
        escalation = escalate(audit, reviewer, [audit.alarms.latest("number").number])
        escalating.recode(escalation, "PRODUCT", **signed)
        return escalation

    decided = decided_by_product("US")
    escalating.replicate(decided, 2, **signed)
    for slot in audit.slots.filter(panel="REPLICATION", country="US"):
        world.agree(observe(audit, slot=slot), "PASS")
    escalating.target(decided, None, **signed)
    escalating.decide(decided, "SINGLE_EVENT", critical_effect=True, **signed)
    return {"alarm": waiting.number, "escalation": decided_by_product("TZ").number}


def _fieldwork(world):
    audit = world.audit
    observation = world.agree(observe(audit, screenshots=[screenshot()]), "PASS")
    # The last, since its participant begins to answer, and `observe` takes the first.
    slot = audit.slots.filter(wave__number=3, language="am", state=Slot.State.OPEN).latest("number")
    entry_link = audit.entry_links.get()
    free = audit.slots.filter(pk=open_slot(audit, language="ur").pk)
    make_entry_links(audit, free, actor=world.team.lead)
    return {
        "observation": observation.pk,
        "participant": observation.participant_id,
        "digest": observation.evidence.get().digest,
        "removal": waiting_requests(audit).get().pk,
        "slot": slot.number,
        "private_key": consenting(audit, slot),
        "entry_link": entry_link.pk,
        "entry_key": entry_key(audit.entry_links.latest("pk")),  # of a cell that has room
    }


def _judging(world):
    first, second = world.team.judges
    differing = observe(world.audit, language="sw")
    rate_as(first, differing, "PASS")
    rate_as(second, differing, "ISSUE")
    return {
        "code_name": world.audit.code_name,
        "item": next_item(actor=first).pk,
        "rated_item": Item.objects.get(judge=first, observation=world.ids["observation"]).pk,
        "disputed_item": Item.objects.get(judge=first, observation=differing).pk,
    }


def _quality(world):
    """A judge with practice to do in one language, and another who is paused."""
    audit, lead = world.audit, world.team.lead
    known = write(audit, Written("practice", "ur", "Yes.", "ISSUE", "It is not so."), actor=lead)
    paused = make_judge(audit, "paused-judge", ["en"])
    pause(declaration_of(paused, audit), "On leave.", actor=lead)
    return {
        "known": known.pk,
        "practice": next_practice(audit, "ur", actor=world.team.first_judge).pk,
        "paused": paused.pk,
    }


def _publishing(world):
    audit, lead, reviewer = world.audit, world.team.lead, world.team.reviewer
    stamp = {"audit": audit, "token": b"A made-up token", "at": timezone.now()}
    Timestamp.objects.create(card=audit.cards.get(), **stamp)
    of_design = Timestamp.objects.create(design=audit.versions.get(number=2), **stamp)
    removed = audit.observations.filter(wave=2, outcome="PASS").earliest("pk")
    check_validity(removed, "WRONG_PROMPT", note="Another prompt", actor=reviewer)
    request = ask(audit, reason="One answer was to another prompt.", actor=lead)
    for user in (lead, reviewer):
        full_bundle.export(audit, actor=user)
    return {
        "card": 1,
        "request": request.pk,
        "timestamp": of_design.pk,
        "evaluation": world.evaluation.pk,
        "file": world.evaluation.files.get().pk,
    }


def _reports(world):
    """Made while the published card still has the audit's figures."""
    lead, report = world.team.lead, sealed_report(world.audit, client="Example Instruments")
    sharing.make_public(report, with_quotes=True, actor=lead)
    (link, address), (revoked, dead) = (sharing.make_link(report, n, actor=lead) for n in "AB")
    sharing.revoke_link(revoked, actor=lead)
    return {
        "report": report.pk,
        "draft_report": prepare(world.audit, actor=lead).pk,
        "fingerprint": report.sealing.fingerprint,
        "report_link": link.pk,
        "report_key": address.partition("key=")[2],
        "revoked_key": dead.partition("key=")[2],
    }


def _webhook(world):
    """Its address leads nowhere, and no test runs its jobs."""
    audit, from_the_start = world.audit, {"last_entry": 0, "last_alarm": 0}
    webhook = Webhook.objects.create(
        audit=audit, url="/", events=Event.values, made_by=world.team.lead, **from_the_start
    )
    collect()
    return {"webhook": webhook.pk, "delivery": Delivery.objects.filter(webhook=webhook)[0].message}


def _accounts(world):
    lead, departed = world.team.lead, make_user("departed", may_create_audits=True)
    stranded = make_draft(departed, name="Stranded audit")
    User.objects.filter(pk=departed.pk).update(is_active=False)
    invitation, link = invite(world.audit, "invited@example.org", roles=["judge"], actor=lead)
    newcomer = make_user("newcomer")
    world.coordinator = make_member(world.audit, "coordinator")
    organisation = world.audit.organisations.create(name="North Radio")
    for user in (world.coordinator, *world.team.judges):
        world.audit.affiliations.create(user=user, organisation=organisation)
    return {
        "organisation": organisation.pk,
        "member": world.team.second_judge.pk,
        "invitation": invitation.pk,
        "invitation_key": link.split("/")[-2],
        "site_invitation": invite(None, "new@example.org", actor=world.administrator)[0].pk,
        "stranded": stranded.pk,
        "token": create_token(name="The lead's script", actor=lead)[0].pk,
        "job": check_ledger(world.audit, actor=lead).pk,
        "setup_key": "the-site-is-claimed",
        "email_key": key_for("moved@example.org", lead),
        "sign_in_key": sign_in_link(newcomer).split("/")[-2],
        "reset_key": reset_link(newcomer).split("/")[-2],
    }
