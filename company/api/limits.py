"""How much, how deep and how often."""

import math
import time
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest
from pydantic_core import from_json

from apps.core.refusals import Invalid
from company.api.problems import Rejected


def read_body(request: HttpRequest, largest: int) -> bytes:
    length = request.META.get("CONTENT_LENGTH") or ""
    # Django would read a chunked body as an empty one.
    if not length.isdecimal() and "Transfer-Encoding" in request.headers:
        raise Rejected(411, "LENGTH_REQUIRED", "Send the body with a Content-Length.")
    if length.isdecimal() and int(length) > largest:
        raise Rejected(413, "TOO_LARGE", f"This body can be at most {largest // 2**20} MB.")
    return request.read()


def parse_json(body: bytes) -> Any:
    try:
        values = from_json(body or b"{}")
    except ValueError as error:
        if "recursion limit" in str(error):
            raise _too_deep("body") from None
        raise Rejected(400, "MALFORMED_JSON", f"The body is not JSON: {error}.") from None
    check_values(values)
    return values


def check_values(value: Any, path: tuple[Any, ...] = ()) -> None:
    """Refuse, by name, what PostgreSQL cannot store."""
    if not isinstance(value, dict | list):
        return
    if len(path) >= settings.MAX_JSON_DEPTH:
        raise _too_deep(str(path[0]))
    for key, each in value.items() if isinstance(value, dict) else enumerate(value):
        kind = type(each)
        if (kind is str and "\0" in each) or (type(key) is str and "\0" in key):
            raise Invalid({_name(*path, key): "Text cannot contain a NUL character."})
        if kind is float and not math.isfinite(each):
            raise Invalid({_name(*path, key): "A number must be finite."})
        if kind is dict or kind is list:
            check_values(each, (*path, key))


def refuse_bad_filters(request: HttpRequest, filters: Any, *other_parameters: str) -> None:
    """A filter that was skipped would answer with more than was asked for."""
    problems = {name: " ".join(errors) for name, errors in filters.errors.items()}
    for unknown in request.GET.keys() - {*filters.filters, *other_parameters}:
        problems[unknown] = f"No such filter. Use {', '.join(filters.filters)}."
    if problems:
        raise Invalid(problems)


def _name(*path: Any) -> str:
    return ".".join(map(str, path))


def _too_deep(field: str) -> Invalid:
    return Invalid({field: f"JSON can nest at most {settings.MAX_JSON_DEPTH} levels deep."})


class Rate:
    """One principal's allowance for this minute of the clock. Asking for a spent one refuses."""

    def __init__(self, principal_id: int, what: str, limit: int) -> None:
        minute, second = divmod(int(time.time()), 60)
        self.key, self.wait = f"{what}:{principal_id}:{minute}", 60 - second
        if cache.get(self.key, 0) >= limit:
            message = f"The limit is {limit:,} {what} a minute. Wait {self.wait} seconds."
            raise Rejected(429, "TOO_MANY_REQUESTS", message, {"Retry-After": str(self.wait)})

    def count(self) -> None:
        if not cache.add(self.key, 1, 3600):
            cache.incr(self.key)
