from typing import Any

from languages.findings.reading import findings_of


def worst_findings(user: Any, audit: Any, entity: Any) -> list[Any]:
    return [one for one in findings_of(audit) if one.entity == entity and one.fact][:3]


def fixes_by_wave(audit: Any, entity: Any) -> dict[int, list[str]]:
    return {}
