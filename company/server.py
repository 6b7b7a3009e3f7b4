"""Run the web server and a worker side by side, and stop them together."""

import http.client
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection

from apps.audit import anchors
from apps.core.database import safeguards
from company import backups
from company.errors import CannotStart

EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
GRACE_SECONDS, BACKUP_CHECK_SECONDS = 15, 600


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
    children: dict[str, subprocess.Popen] = {}
    backup: subprocess.Popen | None = None
    try:
        children["web server"] = _spawn("company.web", host, port, workers, settings.WEB_THREADS)
        while not _answers(EVERY_ADDRESS.get(host, host), port):
            _watch(children, 0.03)
        children["worker"] = _spawn("company", "worker", "--supervised")
        announce()
        connection.close()
        while True:
            for _ in range(BACKUP_CHECK_SECONDS * 2):
                _watch(children, 0.5)
            if backups.is_due() and (backup is None or backup.poll() is not None):
                backup = _spawn("company", "backup", as_owner=True)
    except KeyboardInterrupt:
        pass
    finally:
        running = [*children.values(), *([backup] if backup and backup.poll() is None else [])]
        for child in running:
            child.terminate()
        for child in running:
            with suppress(subprocess.TimeoutExpired):
                child.wait(GRACE_SECONDS)
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
    anchors.make()


def _spawn(module: str, *arguments: object, as_owner: bool = False) -> subprocess.Popen:
    environment = {k: v for k, v in os.environ.items() if as_owner or k != "DATABASE_OWNER_URL"}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *map(str, arguments)],
        env=environment,
        stdin=subprocess.PIPE,
        start_new_session=True,
    )


def _watch(children: dict[str, subprocess.Popen], seconds: float) -> None:
    time.sleep(seconds)
    for name, child in children.items():
        if child.poll() is not None:
            raise CannotStart(f"The {name} stopped (exit {child.returncode}).")


def _answers(host: str, port: int) -> bool:
    probe = http.client.HTTPConnection(host, port, timeout=30)
    try:
        probe.request("GET", "/healthz", headers={"Host": "localhost"})
        return probe.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
    finally:
        probe.close()
