from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_vary_headers
from django.utils.csp import CSP, build_policy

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
        # plotly.js injects styles, so only a page that draws may have inline ones.
        if not response.streaming and b"<figure data-chart" in response.content:
            response[CSP.HEADER_ENFORCE] = build_policy(settings.CSP_WITH_INLINE_STYLES)
        return response


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def process_view(self, request: Any, view_func: Any, *arguments: Any) -> Any:
        # Django's own looks the session up first, even for a view that needs none.
        if getattr(view_func, "login_required", True):
            return super().process_view(request, view_func, *arguments)

    def handle_no_permission(self, request: Any, view_func: Any) -> Any:
        return signed_out() if request.htmx else super().handle_no_permission(request, view_func)


def signed_out() -> HttpResponse:
    """No redirect, which would take away what was typed. The page offers to sign in beside it."""
    return HttpResponse("Your sign-in has expired.", "text/plain", status=401)
