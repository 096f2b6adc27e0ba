from typing import Any

from django.apps import AppConfig
from django.core.management import call_command
from django.db.models.signals import post_migrate, pre_migrate

from panels.core.database import guards


def before_migrating(plan: list[Any], **_: Any) -> None:
    if plan:
        guards.drop_guards()


def after_migrating(**_: Any) -> None:
    call_command("createcachetable", verbosity=0)
    guards.install_guards()


class CoreConfig(AppConfig):
    name = "panels.core"

    def ready(self) -> None:
        # SQLite rebuilds a table to alter it, and loses or trips over its triggers.
        pre_migrate.connect(before_migrating, sender=self)
        post_migrate.connect(after_migrating, sender=self)
