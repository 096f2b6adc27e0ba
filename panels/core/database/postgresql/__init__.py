"""Django's PostgreSQL backend, fitted to the site and to connection poolers."""
