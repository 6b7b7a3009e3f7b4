"""One log line for each request, and none that holds a sign-in link."""

import logging
import re
import time
from collections.abc import Callable
from typing import Any

from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpResponse

SECRET_PATH = re.compile(r"(/(?:link|welcome)/)[^/\s]+")
log = logging.getLogger("company.request")


class WithoutSecrets(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = SECRET_PATH.sub(r"\1-", record.getMessage()), ()
        vars(record).pop("request", None)  # Django attaches it, and its text is the whole address.
        return True


def log_requests(get_response: Callable[[Any], HttpResponse]) -> Callable:
    if not log.isEnabledFor(logging.INFO):
        raise MiddlewareNotUsed

    def respond(request: Any) -> HttpResponse:
        began = time.perf_counter()
        response = get_response(request)
        # Only a principal that the request has looked up already: logging makes no query.
        caller = getattr(request, "auth", None)
        principal = caller.principal if caller else getattr(request, "_cached_user", None)
        facts = {
            "status": response.status_code,
            "milliseconds": round((time.perf_counter() - began) * 1000, 1),
            "principal": getattr(principal, "username", "") or None,
        }
        log.info("%s %s", request.method, request.path, extra=facts)
        return response

    return respond
