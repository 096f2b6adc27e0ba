"""What each kind of ledger entry is called. The chain and the API hold the codes."""

from collections.abc import Mapping

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from panels.audits.models import Audit

KINDS = {
    "alarm.raised": _("Alarm raised"),
    "alarms.ended": _("Alarms ended"),
    "alarms.updated": _("Alarms brought up to date"),
    "answer.erased": _("Answer erased"),
    "answers.recorded": _("Answers recorded"),
    "audit.created": _("Audit started"),
    "card.published": _("Card published"),
    "card.withdrawn": _("Card withdrawn"),
    "connection.saved": _("Connection saved"),
    "design.amended": _("Design amended"),
    "design.copied": _("Design copied"),
    "design.edited": _("Design edited"),
    "design.frozen": _("Design drawn and frozen"),
    "difference.explained": _("Local difference explained"),
    "difference.reopened": _("Explanation withdrawn"),
    "entry_link.changed": _("Entry link’s return addresses or code changed"),
    "entry_link.revoked": _("Entry link revoked"),
    "entry_links.made": _("Entry links made"),
    "escalation.stepped": _("Escalation step taken"),
    "evidence.exported": _("Full bundle built"),
    "finding.traced": _("Finding traced"),
    "gates.assessed": _("Gates assessed"),
    "judge.declared": _("Judge's declaration made"),
    "judging.closed": _("Answers finished without a further judge"),
    "link.revoked": _("Private link revoked"),
    "observation.recorded": _("Observation recorded"),
    "observation.tagged": _("Observation tagged"),
    "observations.imported": _("Observations imported"),
    "participant.consented": _("Participant agreed to take part"),
    "participant.erased": _("Participant erased"),
    "participant.replaced": _("Participant replaced"),
    "participant.returned": _("Idle participant returned, and got another slot"),
    "publication.approved": _("Publication approved"),
    "publication.cancelled": _("Request to publish cancelled"),
    "publication.outdated": _("Request to publish outdated"),
    "publication.rejected": _("Publication rejected"),
    "publication.requested": _("Publication requested"),
    "publication.unreviewed": _("Published without independent approval"),
    "rating.made": _("Answer rated"),
    "ratings.imported": _("Ratings imported"),
    "ratings.set_aside": _("Ratings set aside after a judge's declaration"),
    "registration.hidden": _("Registration made private"),
    "registration.shown": _("Registration made public"),
    "slot.named": _("People named for a slot"),
    "contacts.imported": _("Contact details imported"),
    "slots.invited": _("Private links made"),
    "study.loaded": _("Study loaded"),
    "team.invitation_revoked": _("Invitation withdrawn"),
    "team.invited": _("Member invited"),
    "team.joined": _("Member joined"),
    "team.lead_appointed_by_administrator": _("Lead appointed by an administrator"),
    "team.member_deactivated": _("Member deactivated"),
    "team.member_reactivated": _("Member reactivated"),
    "team.member_removed": _("Member removed"),
    "team.member_renamed": _("Member changed their name"),
    "team.reset_link_issued": _("Password reset link made"),
    "team.roles_changed": _("Roles changed"),
    "timestamp.received": _("Timestamp received"),
    "validity.applied": _("Validity changed"),
    "validity.confirmed": _("Validity confirmed"),
    "validity.declined": _("Change of validity declined"),
    "validity.requested": _("Change of validity requested"),
    "wave.closed": _("Wave closed"),
    "wave.opened": _("Wave opened"),
    "webhook.added": _("Webhook added"),
    "webhook.stopped": _("Webhook stopped"),
}
IN_A_QUESTION_AUDIT = {
    "observation.tagged": _("Answer tagged"),
    "observations.imported": _("Answers imported"),
    "participant.erased": _("One person’s answers erased"),
}


def kinds_in(audit: Audit) -> Mapping[str, StrOrPromise]:
    return KINDS | IN_A_QUESTION_AUDIT if audit.is_question_audit else KINDS
