"""A card outside the site: Django's templates, without its apps or a database."""

from django.template import Context, Engine
from django.utils.safestring import mark_safe

from geo1000 import paths
from panels.method.card import AnyCard

LIBRARIES = {"i18n": "django.templatetags.i18n", "card": "geo1000.cards.filters"}


def standalone_page(card: AnyCard) -> str:
    """One HTML file that needs nothing else."""
    engine = Engine(dirs=[str(paths.TEMPLATES)], libraries=LIBRARIES)
    stylesheet = mark_safe((paths.STATIC / "card.css").read_text("utf-8"))  # noqa: S308
    context = Context({"card": card, "stylesheet": stylesheet}, use_l10n=False)
    return engine.get_template("cards/standalone.html").render(context)
