"""Compile the catalogs for every build, so that no install needs the gettext programs."""

from pathlib import Path
from typing import Any

from babel.messages.frontend import CommandLineInterface
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileCatalogs(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        locale = str(Path(self.root, "locale"))
        if CommandLineInterface().run(["pybabel", "compile", "-D", "django", "-d", locale]):
            raise ValueError("A catalog has errors. Run scripts/messages.py to list them.")
