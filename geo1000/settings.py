"""Settings. Everything that an operator sets is an environment variable: see docs/operations.md."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONE, SELF

from geo1000 import environment as env
from geo1000 import paths, stored_names
from geo1000.installation import sqlite_database, stored_secret
from geo1000.operations import logs
from geo1000.site_languages import SITE_LANGUAGES

django_stubs_ext.monkeypatch()

DATA_DIR = env.read("GEO1000_DATA_DIR", env.folder, "a folder that can be written", "~/.geo1000")
SITE_URL = env.read(
    "GEO1000_URL",
    env.site_url,
    "an address without a path, like https://audits.example.org",
    "http://127.0.0.1:8000",
)
REDIS_URL = env.read("REDIS_URL", env.redis_url, "like redis://HOST:6379/0")
GIVEN_SECRET = env.read("GEO1000_SECRET_KEY", env.secret, "50 or more random characters")
SECRET_FILE = DATA_DIR / "secret"
SECRET_KEY = GIVEN_SECRET or stored_secret(SECRET_FILE)
TIMESTAMP_URL = env.read("GEO1000_TIMESTAMP_URL", env.web_address, "a web address")
TIMESTAMP_CERTIFICATE = env.text("GEO1000_TIMESTAMP_CERTIFICATE")
DEBUG = env.text("GEO1000_DEBUG").lower() in ("1", "true", "yes", "on")

INSTALLED_APPS = [
    "panels.core",
    "panels.audits",
    "panels.countries",
    "panels.fieldwork",
    "panels.collecting",
    "panels.judging",
    "languages",
    "sentinels",
    "completion_eval",
    "geo1000.publishing",
    "geo1000.publishing.replies",
    "geo1000.webhooks",
    "geo1000.operations",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "simple_history",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]
MIDDLEWARE = [
    "geo1000.operations.middleware.site_scheme",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "geo1000.operations.middleware.private_by_default",
    "csp.middleware.CSPMiddleware",
    "geo1000.operations.middleware.SizeLimit",
    "panels.core.act_once.ActOnce",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "panels.core.language_switch.LanguageSwitch",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "simple_history.middleware.HistoryRequestMiddleware",
]
ROOT_URLCONF = "geo1000.urls"
WSGI_APPLICATION = "geo1000.wsgi.application"

# Storage
database = env.read("DATABASE_URL", env.database, "like postgres://USER:PASSWORD@HOST:5432/NAME")
database = database or {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / "geo1000.sqlite3",
}
if database["ENGINE"].endswith("sqlite3"):
    database |= sqlite_database(Path(database["NAME"]))
else:
    database["ENGINE"] = "panels.core.database.postgresql"
    # The threshold applies only to the statements of panels.core.database.prepared.
    defaults = {"connect_timeout": 10, "prepare_threshold": 1}
    database["OPTIONS"] = defaults | database.get("OPTIONS", {})
DATABASES = {"default": database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES: dict[str, dict[str, Any]] = {
    # Throttles count here, so that they hold across processes and while Redis is down.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    # For `{% cache %}`. Each process has its own, so that reading a page writes nothing.
    "template_fragments": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}
STORAGES = {
    "default": env.file_storage(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
MEDIA_ROOT = DATA_DIR / "files"
DATA_UPLOAD_MAX_MEMORY_SIZE = 10**7
MAX_UPLOAD_SIZE = 10**6 * env.read("GEO1000_MAX_UPLOAD_MB", env.whole_number, "a number", "1000")
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
SIMPLE_HISTORY_HISTORY_CHANGE_REASON_USE_TEXT_FIELD = True
SIMPLE_HISTORY_REVERT_DISABLED = True

# For each kind of audit, where its study and its figures come from.
STUDY_SOURCES = {
    "live": "geo1000.results.sources.OwnRecords",
    "rehearsal": "geo1000.results.sources.OwnRecords",
    "loaded": "geo1000.results.sources.LoadedFiles",
}

# Jobs. Their rows are the truth, so a message that the broker loses is only sent again.
JOBS, IMPORTS, WORK = stored_names.JOBS, stored_names.IMPORTS, stored_names.WORK
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"socket_connect_timeout": 2, "socket_timeout": 5, "max_retries": 0}
    if REDIS_URL
    else {"polling_interval": 0.1}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"
CELERY_BEAT_SCHEDULE = {
    "resend jobs": {
        "task": "panels.core.tasks.resend_jobs",
        "schedule": 5,
        "options": {"expires": 30},
    },
    "catch up": {
        "task": "geo1000.operations.tasks.catch_up",
        "schedule": 2,
        "options": {"expires": 10},
    },
    "send webhooks": {
        "task": "geo1000.operations.tasks.send_webhooks",
        "schedule": 5,
        "options": {"expires": 10},
    },
    "collect": {
        "task": "panels.collecting.tasks.collect",
        "schedule": 2,
        "options": {"expires": 10},
    },
    "keep schedules": {
        "task": "panels.collecting.tasks.keep_schedules",
        "schedule": 60,
        "options": {"expires": 60},
    },
    "label arrivals": {
        "task": "panels.judging.tasks.label_arrivals",
        "schedule": 60,
        "options": {"expires": 60},
    },
    "tidy": {"task": "geo1000.operations.tasks.tidy", "schedule": 600},
    "daily check": {"task": "geo1000.operations.tasks.check_if_due", "schedule": 600},
}

# Pages
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [paths.TEMPLATES],
        "APP_DIRS": True,
        "OPTIONS": {
            "libraries": {"card": "geo1000.cards.filters", "history": "panels.history.tags"},
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]
FORM_RENDERER = "panels.core.forms.Renderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [paths.STATIC]
WHITENOISE_USE_FINDERS = True  # no collectstatic step
LANGUAGE_CODE = env.read("GEO1000_LANGUAGE", env.site_language, " or ".join(SITE_LANGUAGES), "en")
LANGUAGES = list(SITE_LANGUAGES.items())
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
LOCALE_PATHS = [paths.LOCALE]
TIME_ZONE = env.read("GEO1000_TIME_ZONE", env.time_zone, "a zone like Europe/Istanbul", "UTC")

# Security
ALLOWED_HOSTS = [urlsplit(SITE_URL).hostname, "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SITE_URL.startswith("https:")
SECURE_SSL_HOST = urlsplit(SITE_URL).netloc
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if SECURE_SSL_REDIRECT else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# Anyone can send forwarded headers, so they count only where the operator says a proxy sets them.
PROXIES = env.read("GEO1000_PROXIES", env.whole_number, "the number of proxies, like 1", "0")
ALLAUTH_TRUSTED_PROXY_COUNT = PROXIES
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if PROXIES else None
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:", "blob:"],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    },
}

# Accounts
AUTH_USER_MODEL = "core.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_ADAPTER = "panels.core.accounts.adapter.Adapter"
ACCOUNT_FORMS = {
    "login": "panels.core.accounts.signing_in.LoginForm",
    "reset_password": "panels.core.accounts.signing_in.ResetPasswordForm",
}
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_SESSION_REMEMBER = True
MFA_ADAPTER = "panels.core.accounts.adapter.SecondStepAdapter"
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_TOTP_ISSUER = "GEO-1000"
MFA_TOTP_TOLERANCE = 1  # a code typed just as it changes still works
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60
VALIDATORS = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{VALIDATORS}.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": f"{VALIDATORS}.CommonPasswordValidator"},
    {"NAME": f"{VALIDATORS}.NumericPasswordValidator"},
    {
        "NAME": f"{VALIDATORS}.UserAttributeSimilarityValidator",
        "OPTIONS": {"user_attributes": ["name", "email"]},
    },
]

# E-mail. Without EMAIL_URL none is sent.
EMAIL_URL = env.text("EMAIL_URL")
vars().update(
    env.read("EMAIL_URL", env.email, "like smtp+tls://USER:PASSWORD@HOST:587", "dummymail://")
)
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.text("GEO1000_EMAIL_FROM", f"geo1000@{urlsplit(SITE_URL).hostname}")

# API
API_RATE = env.read("GEO1000_API_RATE", env.whole_number, "a number", "20000")
API_ANONYMOUS_RATE = env.read("GEO1000_API_ANONYMOUS_RATE", env.whole_number, "a number", "1200")
WEBHOOK_TARGETS = env.read(
    "GEO1000_WEBHOOK_TARGETS", env.targets, "none, or like public,10.1.0.0/16", "public"
)
CONNECTION_TARGETS = env.read(
    "GEO1000_CONNECTION_TARGETS", env.targets, "none, or like public,10.1.0.0/16", "public"
)
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "panels.audits.tokens.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "panels.core.api.paging.Cursor",
    "DEFAULT_SCHEMA_CLASS": "panels.core.api.schema.AutoSchema",
    "DEFAULT_PARSER_CLASSES": [
        "panels.core.api.parsers.JSONParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_THROTTLE_CLASSES": ["panels.core.api.throttling.PerMinute"],
    "EXCEPTION_HANDLER": "panels.core.api.problems.as_problem",
    "NUM_PROXIES": PROXIES,
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "GEO-1000",
    "VERSION": "1",
    "DESCRIPTION": (
        "All that the pages do, with the same permissions. Make a token on "
        "[your account's page](/account/tokens/). Lists have `results` and `next`. "
        "A reply of 202 is a job: ask `jobs/{job}/` until it has ended."
    ),
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],  # Choices stay with their fields, whose names often clash.
}

LOGGING = logs.CONFIGURATION
