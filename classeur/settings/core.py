from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from classeur.settings.home import prepare_home, stored_secret_key

# Lets Django's generic classes take type parameters at run time.
django_stubs_ext.monkeypatch()

env = environ.Env()

CLASSEUR_HOME = prepare_home(env.str("CLASSEUR_HOME", default="") or "data")
CLASSEUR_URL: str = (env.str("CLASSEUR_URL", default="") or "http://127.0.0.1:8000").rstrip("/")
try:
    CLASSEUR_RATE_LIMIT = int(env.str("CLASSEUR_RATE_LIMIT", default="") or 3000)
except ValueError:
    raise SystemExit("CLASSEUR_RATE_LIMIT must be a number of calls a minute, or 0 for no limit.") from None
_stall_seconds = env.str("CLASSEUR_STALL_SECONDS", default="") or "30"
if not _stall_seconds.isdecimal() or not int(_stall_seconds):
    raise SystemExit("CLASSEUR_STALL_SECONDS must be a number of seconds, 1 or more.")
CLASSEUR_STALL_SECONDS = int(_stall_seconds)

CLASSEUR_EMBEDDINGS_URL: str = env.str("CLASSEUR_EMBEDDINGS_URL", default="").rstrip("/")
CLASSEUR_EMBEDDINGS_MODEL: str = env.str("CLASSEUR_EMBEDDINGS_MODEL", default="")
CLASSEUR_EMBEDDINGS_KEY: str = env.str("CLASSEUR_EMBEDDINGS_KEY", default="").strip()
if CLASSEUR_EMBEDDINGS_URL and not CLASSEUR_EMBEDDINGS_URL.startswith(("http://", "https://")):
    raise SystemExit("CLASSEUR_EMBEDDINGS_URL must look like https://models.example.com/v1.")

DEBUG = False
SECRET_KEY = env.str("CLASSEUR_SECRET_KEY", default="") or stored_secret_key(CLASSEUR_HOME)

_address = urlsplit(CLASSEUR_URL)
if _address.scheme not in ("http", "https") or not _address.hostname or _address.path:
    raise SystemExit("CLASSEUR_URL must look like https://classeur.example.com, with no path.")
ALLOWED_HOSTS = [_address.hostname, "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [CLASSEUR_URL]
if _address.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    # A browser lets no other host set these, not even an agent's site on a sibling name.
    SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "__Host-sessionid", "__Host-csrftoken"
    SECURE_REDIRECT_EXEMPT = [r"^healthz/?$"]
    SECURE_SSL_HOST = _address.netloc
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

_database: dict[str, Any]
if env.str("DATABASE_URL", default=""):
    if not env.str("DATABASE_URL").startswith(("postgres://", "postgresql://", "sqlite://")):
        raise SystemExit("DATABASE_URL must look like postgres://user@host/name.")
    _database = env.db("DATABASE_URL")
else:
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": CLASSEUR_HOME / "classeur.sqlite3"}
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 8,
        # FULL: an acknowledged write survives a power cut. secure_delete: purged text is overwritten.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    }
else:
    _database["ENGINE"] = "classeur.postgresql"
    _database["OPTIONS"] = {"connect_timeout": 5, **_database.get("OPTIONS", {})}
    _database["CONN_HEALTH_CHECKS"] = True
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

PROJECT_APPS = [
    "classeur",
    "api",
    "api.oauth",
    "desk",
    "desk.dashboard",
    "desk.notices",
    "desk.signin",
    "sites",
    "approvals",
    "dossier",
    "records",
    "people",
    "office",
    "office.jobs",
    "office.repeats",
]
INSTALLED_APPS = [
    *PROJECT_APPS,
    "unfold.apps.BasicAppConfig",
    "classeur.apps.DeskAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "oauth2_provider",
    "simple_history",
]

MIDDLEWARE = [
    "sites.hosts.SiteHostMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "api.middleware.AgentCallMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.common.CommonMiddleware",
    "classeur.middleware.CompanyLocaleMiddleware",
    "office.repeats.middleware.RepeatedFormMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]

ROOT_URLCONF = "classeur.urls"
AUTH_USER_MODEL = "office.User"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "office.admin.forms.Renderer"

LANGUAGE_CODE = "en"
LANGUAGES = [("fr", "Français"), ("en", "English")]
LOCALE_PATHS = [Path(__file__).parent.parent / "locale"]
TIME_ZONE = "UTC"

SIMPLE_HISTORY_DATE_INDEX = False
# A note has up to 1,000 characters, and the default field 100.
SIMPLE_HISTORY_HISTORY_CHANGE_REASON_USE_TEXT_FIELD = True

# Served from the installed packages, so there is no collectstatic step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

# A form holds a whole file, percent-encoded. The API applies its own limits.
DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["api.policies.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["api.policies.IsNotPaused"],
    "DEFAULT_THROTTLE_CLASSES": ["api.policies.AgentThrottle"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "api.policies.AlwaysJson",
    "DEFAULT_PARSER_CLASSES": ["api.policies.BoundedJsonParser"],
    "EXCEPTION_HANDLER": "api.policies.exception_handler",
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Classeur",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
    "DISABLE_DOCSTRING_DESCRIPTIONS": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": [],
    "AUTHENTICATION_WHITELIST": [],
    "APPEND_COMPONENTS": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "classeur.logs.DiscreetFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # A refusal is an ordinary answer, and Django's error mail would quote the request.
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
