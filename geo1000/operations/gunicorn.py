"""Gunicorn's settings, for `geo1000 serve --workers N`."""

from geo1000.operations import logs

wsgi_app = "geo1000.wsgi:application"
worker_class = "gthread"
threads = 4
# A worker is replaced when it is silent this long. A long request does not make it silent.
timeout = 120
# Longer than a proxy keeps an idle connection, so that the site never closes one in use.
keepalive = 130
control_socket_disable = True
logconfig_dict = logs.CONFIGURATION
# GEO1000_PROXIES alone decides which forwarded headers count.
forwarded_allow_ips = ""
