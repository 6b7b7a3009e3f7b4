"""What a request is told when it fails through no fault of its own."""

import errno
import shutil
import sys

import psycopg
from django import db
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from company.api.problems import Rejected, problem

# PostgreSQL stops altogether when it cannot make its next log file, which has this size.
WAL_FILE_BYTES = 16 * 2**20


def diagnose(error: BaseException | None) -> Rejected:
    is_database = isinstance(error, db.OperationalError | db.InterfaceError)
    if (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or isinstance(getattr(error, "__cause__", None), psycopg.errors.DiskFull)
        or (is_database and shutil.disk_usage(settings.HOME).free < WAL_FILE_BYTES)
    ):
        return Rejected(507, "DISK_FULL", "The server's disk is full. An operator must free space.")
    if is_database or isinstance(error, ConnectionError):
        away = f"The {'database' if is_database else 'file storage'} does not answer."
        return Rejected(503, "UNAVAILABLE", f"{away} Try again shortly.", {"Retry-After": "1"})
    return Rejected(500, "INTERNAL_SERVER_ERROR", "Something failed. The server's log says why.")


def server_error(request: HttpRequest) -> HttpResponse:
    failure = diagnose(sys.exception())
    if request.path.startswith("/api/"):
        return problem(failure)
    if request.headers.get("HX-Request"):
        return HttpResponse(failure.message, "text/plain; charset=utf-8", status=failure.status)
    return HttpResponse(render_to_string("500.html", {"failure": failure}), status=failure.status)
