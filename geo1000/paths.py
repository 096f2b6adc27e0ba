"""Where templates, static files and catalogs are: in the package in a wheel, else beside it."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
RESOURCES = PACKAGE / "_data" if (PACKAGE / "_data").is_dir() else PACKAGE.parent
TEMPLATES = RESOURCES / "templates"
STATIC = RESOURCES / "static"
LOCALE = RESOURCES / "locale"
