import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from company.bench.load import free_port

MANAGE = Path(__file__).parents[2] / "manage.py"


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return value


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    printed: str

    @property
    def links(self):
        return re.findall(r"http://\S+/(?:link|welcome)/\S+", self.printed)


class Commands:
    manage = MANAGE

    def __init__(self, **environment):
        self.environment = {**os.environ, **{k: str(v) for k, v in environment.items()}}

    def start(self, *arguments, **options):
        return subprocess.Popen(
            [sys.executable, self.manage, *map(str, arguments)],
            env=self.environment,
            text=True,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, **options},
        )

    def run(self, *arguments, fails=False):
        process = self.start(*arguments)
        printed = process.communicate(timeout=300)[0]
        assert bool(process.returncode) == fails, printed
        assert "Traceback" not in printed, printed
        return printed

    def with_(self, **environment):
        return Commands(**{**self.environment, **environment})

    @contextmanager
    def serving(self, name):
        port = free_port()
        # Its errors go to the test's own output, where a failure will show them.
        process, printed = self.start(name, "--port", port, stderr=None), ""
        try:
            while "Ctrl-C" not in printed:
                line = process.stdout.readline()
                assert line, printed
                printed += line
            yield Server(process, f"http://127.0.0.1:{port}", printed)
        finally:
            process.send_signal(signal.SIGINT)
            process.wait(60)
            process.stdout.close()
