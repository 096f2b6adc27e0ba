from typing import Any

from allauth.mfa.models import Authenticator
from django.core.management.base import BaseCommand, CommandError, CommandParser

from panels.core.accounts.links import reset_link
from panels.core.models import User


class Command(BaseCommand):
    help = "Print a private link with which someone can choose a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")
        parser.add_argument(
            "--remove-second-step",
            action="store_true",
            help="For someone who has lost both their authenticator app and their recovery codes.",
        )

    def handle(self, *args: Any, email: str, remove_second_step: bool, **options: Any) -> None:
        user = User.objects.filter(email__iexact=email, is_active=True).first()
        if user is None:
            raise CommandError(f"No active account has the address {email!r}.")
        if remove_second_step:
            Authenticator.objects.filter(user=user).delete()
        self.stdout.write(reset_link(user))
