"""The first run and signing in. Passwords and the second step are django-allauth's."""
