"""The method as pure code: no Django, no database."""
