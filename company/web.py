"""The web server's process: `python -m company.web HOST PORT WORKERS THREADS`."""

import sys

from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels
from granian.server.mp import WorkerProcess

from company.lifeline import stop_with_parent

if __name__ == "__main__":
    if sys.platform == "linux":
        # Forked from a process that has Django loaded, workers share it and restart at once.
        import company.wsgi  # noqa: F401

        WorkerProcess._spawn_method = "fork"
    stop_with_parent()
    host, port, workers, threads = sys.argv[1:]
    Granian(
        "company.wsgi:application",
        address=host,
        port=int(port),
        interface=Interfaces.WSGI,
        workers=int(workers),
        blocking_threads=int(threads),
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.error,
    ).serve()
