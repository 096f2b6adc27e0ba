"""Private links that set the site up, sign someone in, or reset a password."""

from datetime import timedelta

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from panels.core.errors import Refused
from panels.core.keys import site_link
from panels.core.models import SetupLink, SignInLink, User

LIFETIME = timedelta(days=1)
# Leads what `geo1000 run` starts on a site with no account, until it becomes the first account.
COMMAND_LINE = "command-line@geo1000.invalid"


class DeadLink(Refused):
    def __init__(self) -> None:
        super().__init__(_("This link has been used, has expired or was withdrawn."))


def is_unclaimed() -> bool:
    """The demo's accounts, and people whom they invite, leave the site without an administrator."""
    if User.objects.filter(is_demo=True).exists():
        return not User.objects.filter(is_staff=True).exists()
    return not User.objects.exclude(email=COMMAND_LINE).exists()


def command_line_account() -> User:
    """For a site that is unclaimed. It has no password, so nobody can sign in with it."""
    found = User.objects.filter(email=COMMAND_LINE).first()
    return found or User.objects.create_user(
        COMMAND_LINE, "Command line", None, may_create_audits=True
    )


@transaction.atomic
def setup_link() -> str | None:
    """While the site is unclaimed, a link that replaces any earlier one."""
    if not is_unclaimed():
        return None
    SetupLink.live().update(ended_at=timezone.now())
    return site_link("accounts:setup", SetupLink.issue(LIFETIME)[1])


@transaction.atomic
def claim_site(key: str, *, email: str, name: str, password: str) -> User:
    link = SetupLink.find(key)
    if not (link and link.end() and is_unclaimed()):
        raise DeadLink
    user = User.objects.filter(email=COMMAND_LINE).first()
    if user is None:
        return User.objects.create_superuser(email, name, password)
    user.email, user.name, user.is_staff = User.objects.normalize_email(email), name, True
    user.set_password(password)
    user.full_clean()
    user.save()
    return user


def sign_in_link(user: User, lifetime: timedelta = LIFETIME) -> str:
    """It works once, when its button is pressed. The user's second step is still asked for."""
    return site_link("accounts:sign_in_link", SignInLink.issue(lifetime, user=user)[1])


def use_sign_in_link(key: str) -> User:
    link = SignInLink.find(key)
    if not (link and link.end()):
        raise DeadLink
    user: User = link.user
    return user


def reset_link(user: User) -> str:
    """It works until the password changes, the user signs in, or PASSWORD_RESET_TIMEOUT passes."""
    token = default_token_generator.make_token(user)
    return site_link("account_reset_password_from_key", user_pk_to_url_str(user), token)
