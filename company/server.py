"""Run the web server and a worker side by side, and keep them running."""

import http.client
import math
import os
import socket
import time
from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection

from apps.audit import anchors
from apps.core.acting import software
from apps.core.database import safeguards
from company import backups
from company.children import Child, until_interrupted
from company.errors import CannotStart

EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
BACKUP_CHECK_SECONDS = 600


def check_safeguards() -> None:
    if faults := safeguards.faults():
        raise CannotStart(
            "The database's safeguards are not as installed, so nothing will be written to it. "
            f"{' '.join(faults[:5])} Run `verify` to see the damage; `migrate` puts them back."
        )


def claim_address(host: str, port: int, public_url: str | None = None) -> None:
    """Fail early on a port in use, and note the URL that links should carry."""
    try:
        # granian shares its port between workers, so it would not notice a rival by itself.
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise CannotStart(
            f"Cannot listen on {host} port {port}: {str(error).split(' (while')[0]}. "
            "Choose another with --port."
        ) from error
    local = EVERY_ADDRESS.get(host, host)
    url = public_url or os.environ.get("MISSION_CONTROL_PUBLIC_URL")
    url = (url or f"http://{f'[{local}]' if ':' in local else local}:{port}").rstrip("/")
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path or parts.query:
        raise CannotStart(f"The public URL must look like https://research.example, not {url}.")
    settings.PUBLIC_URL = os.environ["MISSION_CONTROL_PUBLIC_URL"] = url
    settings.HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    settings.PUBLIC_URL_FILE.write_text(url)


def serve(host: str, port: int, announce: Callable[[], None], workers: int = 1) -> None:
    web = Child("web server", "company.web", host, port, workers, settings.WEB_THREADS)
    worker, backup = _worker(), Child("backup", "company", "backup", as_owner=True)
    with until_interrupted(web, worker, backup):
        web.start()
        while not _answers(EVERY_ADDRESS.get(host, host), port):
            if not web.is_running:
                raise CannotStart("The web server did not start.")
            time.sleep(0.03)
        worker.start()
        announce()
        # One that is overdue is made at once. A new company has nothing to lose yet.
        is_due = backups.is_due(if_none_since=software("runtime").created_at.timestamp())
        connection.close()
        while True:
            if is_due and not backup.is_running:
                backup.start()
            _keep_running(web, worker, seconds=BACKUP_CHECK_SECONDS)
            is_due = backups.is_due()
    anchors.make()


def work() -> None:
    with until_interrupted(worker := _worker()):
        _keep_running(worker, seconds=math.inf)


def _worker() -> Child:
    return Child("worker", "company", "worker", "--supervised")


def _keep_running(*children: Child, seconds: float) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        for child in children:
            child.keep_running()
        time.sleep(0.25)


def _answers(host: str, port: int) -> bool:
    probe = http.client.HTTPConnection(host, port, timeout=30)
    try:
        probe.request("GET", "/healthz", headers={"Host": "localhost"})
        return probe.getresponse().status == 200
    except OSError, http.client.HTTPException:
        return False
    finally:
        probe.close()
