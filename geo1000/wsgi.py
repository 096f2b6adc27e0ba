"""The WSGI application. Without Redis it runs its own jobs."""

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from geo1000.celery import start_embedded
from geo1000.installation import warm_up
from panels.core.database.guards import require_guards

application = get_wsgi_application()
require_guards()
warm_up()
if not settings.REDIS_URL:
    start_embedded()
