import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from company import loading

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "company.settings")
# Only the web process pools: it alone has many threads taking short turns.
settings.DATABASES["default"]["OPTIONS"]["pool"] = {
    "min_size": 1,
    "max_size": settings.WEB_THREADS,
    "timeout": 10,
}

with loading.for_good():
    application = get_wsgi_application()
    reverse("overview")  # Loads the pages now, not during the first request.
