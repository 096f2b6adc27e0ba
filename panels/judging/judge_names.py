"""A file knows a judge only by name. One person is one judge, however the name was typed."""

from unicodedata import combining

from panels.core.models import User
from panels.tables.spelling import loose, normalize


def name_key(name: str) -> str:
    """Without case, accents, spaces and joining signs. Ratings store it, so it must not change."""
    letters = normalize("NFKD", loose(name))
    return "".join(sign for sign in letters if not combining(sign) and sign not in " ._-") or name


def name_keys(user: User) -> set[str]:
    """What a file may call a member of the team."""
    return {name_key(name) for name in (user.name, user.email, *user.former_names) if name}
