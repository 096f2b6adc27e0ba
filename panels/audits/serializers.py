from panels.audits.models import Audit
from panels.core.serializers import RecordSerializer


class AuditSerializer(RecordSerializer[Audit]):
    class Meta:
        model = Audit
        read_only_fields = [
            *("slug", "kind", "cycle", "frozen_at", "registration_public", "frame_source"),
        ]
        fields = [
            *read_only_fields,
            *("revision", "name", "entity", "product", "surface", "plan", "owner", "synthetic"),
            *("new_chat", "signed_in", "memory", "web_search"),
            *("people_per_wave", "fairness_target", "expected_response", "reserves", "seed"),
            *("method", "exploratory", "estimate", "candidate", "max_unknown", "min_cover"),
            *("judging_guide", "double_rated_share"),
        ]
