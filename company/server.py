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

from apps.core.database import safeguards
from company.errors import CannotStart

EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
GRACE_SECONDS = 15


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
    try:
        children["web server"] = _spawn("company.web", host, port, workers, settings.WEB_THREADS)
        while not _answers(EVERY_ADDRESS.get(host, host), port):
            _watch(children, 0.03)
        children["worker"] = _spawn("company", "worker", "--supervised")
        announce()
        connection.close()
        while True:
            _watch(children, 0.5)
    except KeyboardInterrupt:
        pass
    finally:
        for child in children.values():
            child.terminate()
        for child in children.values():
            with suppress(subprocess.TimeoutExpired):
                child.wait(GRACE_SECONDS)
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()


def _spawn(module: str, *arguments: object) -> subprocess.Popen:
    environment = {key: value for key, value in os.environ.items() if key != "DATABASE_OWNER_URL"}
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
