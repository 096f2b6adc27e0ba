from importlib import import_module

from django.apps import AppConfig


class OperationsConfig(AppConfig):
    name = "geo1000.operations"

    def ready(self) -> None:
        # Jobs may be queued by any process that uses the site, and must go to its broker.
        import_module("geo1000.celery")
