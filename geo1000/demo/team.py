"""The demo's accounts. They have no password, and none administers the site."""

from typing import NamedTuple

from panels.audits.models import Audit, Role
from panels.audits.team import invitations
from panels.core.models import User
from panels.judging.judges import declaration_of, declare
from panels.judging.models import Proficiency


class Team(NamedTuple):
    lead: User
    auditor: User
    first_judge: User
    second_judge: User
    reviewer: User
    viewer: User

    @property
    def judges(self) -> tuple[User, User]:
        return self.first_judge, self.second_judge


def create_team() -> Team:
    return Team._make(
        User.objects.create_user(
            f"demo-{part.replace('_', '-')}@example.org",
            f"Demo {part.replace('_', ' ')}",
            None,
            is_demo=True,
            may_create_audits=part == Role.LEAD,
        )
        for part in Team._fields
    )


def bring_in(team: Team, audit: Audit) -> None:
    for part, user in team._asdict().items():
        if user != team.lead:
            role = Role.JUDGE if user in team.judges else Role(part)
            link = invitations.invite(audit, user.email, roles=[role], actor=team.lead)[1]
            assert link
            invitations.accept(link.split("/")[-2], actor=user)


def declare_languages(team: Team, audit: Audit) -> None:
    for judge in team.judges:
        declaration = declaration_of(judge, audit)
        declaration.languages = dict.fromkeys(declaration.languages_in_scope, Proficiency.HIGH)
        declare(declaration, actor=judge)
