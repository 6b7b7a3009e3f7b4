"""Every error that the API gives is an RFC 9457 problem."""

from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse

from apps.core.refusals import Refused

MEDIA_TYPE = "application/problem+json"


class Rejected(Refused):
    """The request never reached an action, so it is not recorded."""

    def __init__(self, status: int, code: str, message: str, headers: dict | None = None) -> None:
        super().__init__(code, "", message)
        self._status, self.headers = status, headers

    @property
    def status(self) -> int:
        return self._status


def problem(refusal: Refused) -> JsonResponse:
    body = {
        "type": f"urn:mission-control:problem:{refusal.code}",
        "title": refusal.code.replace("_", " ").capitalize(),
        "status": refusal.status,
        "detail": refusal.message,
        "code": refusal.code,
        "rule": refusal.rule or None,
        "fields": refusal.fields,
    }
    headers = getattr(refusal, "headers", None)
    return JsonResponse(body, status=refusal.status, content_type=MEDIA_TYPE, headers=headers)


def only_problems(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable:
    """Middleware for the errors that Django answers by itself, such as 404, 405 and 500."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not request.path.startswith("/api/"):
            return response
        if response.status_code >= 400 and response.get("Content-Type") != MEDIA_TYPE:
            status = HTTPStatus(response.status_code)
            allowed = {"Allow": response["Allow"]} if "Allow" in response else None
            message = f"{status.description or status.phrase}. See /api/v1/docs."
            response = problem(Rejected(status, status.name, message, allowed))
        response["Cache-Control"] = "no-store"
        return response

    return respond
