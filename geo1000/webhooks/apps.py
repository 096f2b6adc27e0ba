from django.apps import AppConfig


class WebhooksConfig(AppConfig):
    name = "geo1000.webhooks"
    label = "workflow"  # as its tables are named
