import hashlib
import math
import os
from datetime import timedelta
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psycopg
from django.utils.csp import CSP
from psycopg.conninfo import conninfo_to_dict

from company.errors import CannotStart
from company.home import home, secret, variable_of

HOME = home()
CHECKOUT = Path(__file__).resolve().parent.parent
# Gives the random value that the home keeps under a name.
HOME_SECRET = partial(secret, HOME)
SECRET_KEY = HOME_SECRET("secret-key")

# `serve` notes where it listens, so that other commands print links that work.
PUBLIC_URL_FILE = HOME / "public-url"
PUBLIC_URL = (
    os.environ.get("MISSION_CONTROL_PUBLIC_URL")
    or (PUBLIC_URL_FILE.read_text() if PUBLIC_URL_FILE.exists() else "http://127.0.0.1:8000")
).rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", urlsplit(PUBLIC_URL).hostname or ""]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

INSTALLED_APPS = [
    "company",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "guardian",
    "ninja",
    "pgtrigger",
    "procrastinate.contrib.django",
    "apps.core",
    "apps.org",
    "apps.missions",
    "apps.knowledge",
    "apps.research",
    "apps.strategy",
    "apps.portfolio",
    "apps.audit",
]
MIDDLEWARE = [
    "company.logs.log_requests",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "company.api.problems.only_problems",
    "company.api.tracing.trace_requests",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "apps.core.middleware.RequestHygieneMiddleware",
    "apps.core.middleware.SignInRequiredMiddleware",
    "company.pages.pulse.note_ledger_head",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "company.urls"
WSGI_APPLICATION = "company.wsgi.application"
TIME_ZONE = "UTC"
USE_I18N = False

try:
    _login: dict[str, Any] = conninfo_to_dict(os.environ.get("DATABASE_URL", ""))
except psycopg.ProgrammingError:
    raise CannotStart("DATABASE_URL is not a PostgreSQL connection URL.") from None
WEB_THREADS = 4
DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": _login.pop("dbname", "mission_control"),
        "OPTIONS": {**_login, "prepare_threshold": 1},
        "CONN_HEALTH_CHECKS": True,
    }
}
# Set only while `migrate` runs as the owner: the role to grant the application's privileges to.
APPLICATION_ROLE = os.environ.get("MISSION_CONTROL_APPLICATION_ROLE", "")
# `migrate` installs the triggers from the models, so each rule is written in one place.
PGTRIGGER_MIGRATIONS = False
PROCRASTINATE_AUTODISCOVER_MODULE_NAME = "jobs"
# By default it drops a tick that is ten minutes late, so a machine that is off at night would miss all.
PROCRASTINATE_PERIODIC_DEFAULTS = {"max_delay": math.inf}

AUTH_USER_MODEL = "core.Principal"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
    "guardian.backends.ObjectPermissionBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
ANONYMOUS_USER_NAME = None
GUARDIAN_MONKEY_PATCH_USER = GUARDIAN_MONKEY_PATCH_GROUP = False
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign_in"
LOGIN_REDIRECT_URL = "overview"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "core/locked_out.html"
AXES_USERNAME_CALLABLE = "apps.core.pages.sign_in.attempted_name"
# By name, not address: behind a proxy everyone shares one address.
AXES_LOCKOUT_PARAMETERS = ["username"]
# The other two ask for HSTS on subdomains and in browsers' lists, which the domain's owner decides.
SILENCED_SYSTEM_CHECKS = ["axes.W006", "security.W005", "security.W021"]

# Browsers share cookies across ports, and the demo may run beside a real company.
_company = hashlib.sha256(SECRET_KEY.encode()).hexdigest()[:8]
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = f"session-{_company}", f"csrf-{_company}"
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST, SECURE_HSTS_SECONDS = urlsplit(PUBLIC_URL).netloc, 180 * 24 * 3600
    # Probes, and agents on the server's own network, do not pass the proxy.
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^api/"]
SECURE_CSP: dict[str, Any] = {
    "default-src": [CSP.NONE],
    "script-src": [CSP.SELF],
    "style-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "connect-src": [CSP.SELF],
    "form-action": [CSP.SELF],
    "base-uri": [CSP.NONE],
    "frame-ancestors": [CSP.NONE],
}
# For the pages whose libraries inject styles: plotly.js and Swagger UI.
CSP_WITH_INLINE_STYLES: dict[str, Any] = {**SECURE_CSP, "style-src": [CSP.SELF, CSP.UNSAFE_INLINE]}
MAX_UPLOAD_BYTES = 100 * 2**20
DATA_UPLOAD_MAX_NUMBER_FILES = 2000
# What one backtest, or the reading of one upload, may take.
try:
    RUN_SECONDS = float(os.environ.get("MISSION_CONTROL_RUN_SECONDS", 600))
    RUN_MEGABYTES = int(os.environ.get("MISSION_CONTROL_RUN_MEGABYTES", 4096))
except ValueError:
    raise CannotStart("MISSION_CONTROL_RUN_SECONDS and _RUN_MEGABYTES are numbers.") from None
MAX_JSON_BYTES, MAX_JSON_DEPTH = 4 * 2**20, 32
# For each principal, in each web process. A refusal costs an event, so it has a lower limit.
REQUESTS_PER_MINUTE, REFUSALS_PER_MINUTE = 30_000, 600

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [CHECKOUT / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "company.pages.navigation.frame",
            ],
            "builtins": ["apps.core.templatetags.records"],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

STATIC_URL = "/static/"
_plotly = Path(str(getattr(find_spec("plotly"), "origin", ""))).parent
STATICFILES_DIRS: list[Any] = [("plotly", _plotly / "package_data")]
if (CHECKOUT / "static").is_dir():  # A wheel carries it inside the company app.
    STATICFILES_DIRS.append(CHECKOUT / "static")
WHITENOISE_USE_FINDERS = True


def _place(name: str) -> str:
    return os.environ.get(variable_of(name)) or str(HOME / name)


def _storage(name: str) -> dict[str, Any]:
    if not (place := _place(name)).startswith("s3://"):
        folder = Path(place).expanduser()
        return {"BACKEND": "apps.core.storage.DurableStorage", "OPTIONS": {"location": folder}}
    if not (find_spec("storages") and find_spec("boto3")):
        raise CannotStart(f"To keep files in {place}, install Mission Control with its s3 extra.")
    bucket, _, prefix = place.removeprefix("s3://").partition("/")
    options = {"bucket_name": bucket, "location": prefix.strip("/")}
    return {"BACKEND": "apps.core.buckets.BucketStorage", "OPTIONS": options}


STORAGES = {
    "default": _storage("artifacts"),
    "anchors": _storage("anchors"),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if "://" in _place("backups"):
    raise CannotStart("MISSION_CONTROL_BACKUPS is a folder.")
BACKUPS = Path(_place("backups")).expanduser()

# Apprise URLs. Each word of the first is USERNAME=URL.
NOTIFY: dict[str, list[str]] = {}
for _word in os.environ.get("MISSION_CONTROL_NOTIFY", "").split():
    _name, _, _url = _word.partition("=")
    if "://" in _name or "://" not in _url:
        raise CannotStart("Each word of MISSION_CONTROL_NOTIFY is USERNAME=URL.")
    NOTIFY.setdefault(_name.lower(), []).append(_url)
SEND_ANCHORS = os.environ.get("MISSION_CONTROL_SEND_ANCHORS", "").split()

LOG_FORMAT = os.environ.get("MISSION_CONTROL_LOG") or "plain"
if LOG_FORMAT not in ("plain", "json"):
    raise CannotStart("MISSION_CONTROL_LOG is plain or json.")
_detail = {"level": "INFO" if LOG_FORMAT == "json" else "WARNING"}
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "fmt": ["levelname", "name", "message"],
            "rename_fields": {"levelname": "level", "name": "logger"},
            "timestamp": "time",
        },
    },
    "filters": {"secrets": {"()": "company.logs.WithoutSecrets"}},
    "handlers": {
        "console": {
            "class": "logging.StreamHandler",
            "formatter": LOG_FORMAT,
            "filters": ["secrets"],
        }
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "company": _detail,
        "procrastinate.worker": _detail,
        # A client's mistake is no warning for an operator.
        "django.request": {"level": "ERROR"},
        "django.security.csrf": {"level": "ERROR"},
    },
}
