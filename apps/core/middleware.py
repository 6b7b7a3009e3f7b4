from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_vary_headers
from django_htmx.http import HttpResponseClientRedirect

# Room for the other fields of a form that carries a file of the largest size.
FORM_OVERHEAD_BYTES = 2**20


class RequestHygieneMiddleware:
    """Refuse early what no page can use, and keep pages out of shared caches."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/api/"):  # It has limits of its own, and answers in JSON.
            return self.get_response(request)
        length = request.META.get("CONTENT_LENGTH") or ""
        if length.isdecimal() and int(length) > settings.MAX_UPLOAD_BYTES + FORM_OVERHEAD_BYTES:
            limit = settings.MAX_UPLOAD_BYTES // 2**20
            return HttpResponse(f"A file can be at most {limit} MB.", "text/plain", status=413)
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return HttpResponse("An address cannot contain NUL.", "text/plain", status=400)
        response = self.get_response(request)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        patch_vary_headers(response, ["HX-Request"])
        return response


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    """Sends the whole window to the sign-in page, not only htmx's fragment."""

    def handle_no_permission(self, request: Any, view_func: Any) -> Any:
        if not request.htmx:
            return super().handle_no_permission(request, view_func)
        page = urlsplit(request.htmx.current_url or "/")._replace(scheme="", netloc="")
        return HttpResponseClientRedirect(redirect_to_login(page.geturl()).url)
