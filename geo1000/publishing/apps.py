from django.apps import AppConfig


class PublishingConfig(AppConfig):
    name = "geo1000.publishing"
    label = "cards"  # as its tables are named
