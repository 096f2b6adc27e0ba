from django.urls import path

from panels.audits.web import audit_routes, only_for
from panels.method.vocabulary import StudyKind
from sentinels.alarms.api import AlarmViewSet, EscalationViewSet, ProposalViewSet
from sentinels.alarms.views import alarms, escalations

urlpatterns = [
    path("alarms/", alarms.Inbox.as_view(), name="alarms"),
    path("alarms/<int:number>/", alarms.AlarmPage.as_view(), name="alarm"),
    path("alarms/raise/", alarms.RaiseAlarm.as_view(), name="raise-alarm"),
    path("alarms/end/", alarms.EndAlarms.as_view(), name="end-alarms"),
    path("alarms/escalate/", alarms.Escalate.as_view(), name="escalate"),
    path("alarms/monitoring/<str:country>/", alarms.AcceptProposal.as_view(), name="monitor"),
    path("alarms/escalations/<int:number>/", escalations.Steps.as_view(), name="escalation"),
    path(
        "alarms/escalations/<int:number>/<slug:step>/",
        escalations.Steps.as_view(),
        name="escalation",
    ),
]


api_urlpatterns = only_for(
    StudyKind.POPULATION,
    [
        *audit_routes("alarms", AlarmViewSet, "alarm"),
        *audit_routes("escalations", EscalationViewSet, "escalation"),
        *audit_routes("monitoring-proposals", ProposalViewSet, "monitoring-proposal"),
    ],
)
