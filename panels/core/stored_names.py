"""Between a job's or an import's code and the name that the database knows it by."""

from collections.abc import Mapping
from typing import Any


def stored_name(code: Any, paths: Mapping[str, str]) -> str:
    """`paths` is the setting JOBS or IMPORTS. Code that it does not list cannot be stored."""
    names = {path: name for name, path in paths.items()}
    return names[f"{code.__module__}.{code.__name__}"]
