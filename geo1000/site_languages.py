"""The languages that the site and the card are written in, each under its own name."""

SITE_LANGUAGES = {"en": "English", "tr": "Türkçe"}
