"""A private PostgreSQL cluster that runs for as long as any command uses it.

Three file locks say what is going on, and the kernel drops each when its holder dies:
`control` is held while starting or stopping, `users` is shared by every running command,
and `server` is inherited by PostgreSQL itself. So no pid file has to be believed.
"""

import fcntl
import hashlib
import locale
import logging
import os
import pwd
import shutil
import signal
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO
from urllib.parse import quote

import psycopg
from psycopg import sql

from company.errors import CannotStart
from company.home import make_home, secret
from company.postgres import binaries

DATABASE = "mission_control"
OWNER, APPLICATION = "mission_control_owner", "mission_control_app"
SOCKET_NAME = ".s.PGSQL.5432"
LONGEST_SOCKET_PATH = 103
PATIENCE_SECONDS, WATCH_SECONDS = 120, 0.5


class Cluster:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.folder = home / "postgres"
        self.data = self.folder / "data"
        self.log = home / "postgres.log"
        self._server: subprocess.Popen | None = None

    def url(self, role: str = APPLICATION, database: str = DATABASE) -> str:
        password = secret(self.home, f"{role}.password")
        host = quote(str(self.socket_folder))
        return f"postgresql://{role}:{password}@/{database}?host={host}&port=5432"

    @contextmanager
    def running(self) -> Iterator[Cluster]:
        self._prepare_folders()
        with self._lock_file("users") as users:
            try:
                with self._control():
                    fcntl.flock(users, fcntl.LOCK_SH)
                    self._start()
                with self._restarted_after_a_crash():
                    yield self
            finally:
                with self._control():
                    fcntl.flock(users, fcntl.LOCK_UN)
                    if _try_lock(users):
                        self._stop()
                        fcntl.flock(users, fcntl.LOCK_UN)

    @contextmanager
    def _restarted_after_a_crash(self) -> Iterator[None]:
        leaving = threading.Event()

        def watch() -> None:
            while not leaving.wait(WATCH_SECONDS):
                try:
                    with self._control():
                        if not self._is_up():
                            self._start()
                except (CannotStart, OSError, psycopg.Error) as error:
                    logging.getLogger(__name__).error("%s", error)
                    leaving.wait(10 * WATCH_SECONDS)

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            leaving.set()
            watcher.join()

    @cached_property
    def socket_folder(self) -> Path:
        fits = len(bytes(self.folder / SOCKET_NAME)) <= LONGEST_SOCKET_PATH
        # libpq reads a comma as a list of hosts, and the server gives quotes a meaning.
        if fits and str(self.folder).isascii() and not set(',"') & set(str(self.folder)):
            return self.folder
        # Named from a secret, so that no other user can make this folder first.
        name = hashlib.sha256(bytes(self.home) + secret(self.home, "socket-name").encode())
        return Path("/tmp") / f"mission-control-{name.hexdigest()[:20]}"

    @cached_property
    def _user(self) -> dict:
        """Popen's arguments for the operating-system user that runs PostgreSQL."""
        if os.geteuid() != 0:
            return {}
        if self.folder.exists() and (made := self.folder.stat()).st_uid != 0:
            return {"user": made.st_uid, "group": made.st_gid, "extra_groups": []}
        for name in ("postgres", "nobody"):
            with suppress(KeyError):
                account = pwd.getpwnam(name)
                return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
        raise CannotStart("PostgreSQL will not run as root. Add a user named postgres.")

    def _prepare_folders(self) -> None:
        make_home(self.home)
        if self._user:
            self.home.chmod(self.home.stat().st_mode | 0o011)
            if subprocess.call(["test", "-x", self.home], cwd="/", **self._user):
                raise CannotStart(
                    f"PostgreSQL runs as an unprivileged user, who cannot reach {self.home}. "
                    "Set MISSION_CONTROL_HOME to a place outside any private folder, "
                    "such as /var/lib/mission-control."
                )
        self._make_private(self.folder)

    def _make_private(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)
        uid = self._user.get("user", os.geteuid())
        if folder.lstat().st_uid not in (uid, os.geteuid()):
            raise CannotStart(f"{folder} belongs to another user. Run the command as that user.")
        os.chown(folder, uid, self._user.get("group", -1), follow_symlinks=False)

    def _lock_file(self, name: str) -> IO[str]:
        return _open_private(self.home / f"{name}.lock")

    @contextmanager
    def _control(self) -> Iterator[None]:
        with self._lock_file("control") as control:
            fcntl.flock(control, fcntl.LOCK_EX)
            yield

    def _is_up(self) -> bool:
        with self._lock_file("server") as server:
            return not _try_lock(server)

    def _start(self) -> None:
        if self._server and self._server.poll() is not None:
            self._server = None
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            if self._server and self._server.poll() is not None:
                break
            if not self._is_up():
                self._launch()
            try:
                connection = psycopg.connect(self.url(OWNER, "postgres"), autocommit=True)
            except psycopg.OperationalError as error:
                if "password authentication failed" in str(error):
                    raise CannotStart(
                        f"{self.home / OWNER}.password no longer opens the database. "
                        "Put back the file that was made with it."
                    ) from error
                time.sleep(0.02)
            else:
                with connection:
                    return self._create_database(connection)
        last_words = " ".join(self.log.read_text(errors="replace").splitlines()[-3:])
        raise CannotStart(f"PostgreSQL did not start. {self.log} ends: {last_words}")

    def _launch(self) -> None:
        made_by = int((self.data / "PG_VERSION").read_text()) if self.data.exists() else None
        programs = binaries.find(self.home, made_by, self._user)
        if made_by is None:
            self._initialise(programs)
        self._make_private(self.socket_folder)
        # No server holds the lock, so these are left from a crash, whoever has that pid now.
        (self.data / "postmaster.pid").unlink(missing_ok=True)
        (self.socket_folder / f"{SOCKET_NAME}.lock").unlink(missing_ok=True)
        options = ["listen_addresses=", f'unix_socket_directories="{self.socket_folder}"']
        options += ["port=5432", "timezone=UTC", "jit=off", "log_min_error_statement=panic"]
        with self._lock_file("server") as server, _open_private(self.log) as log:
            fcntl.flock(server, fcntl.LOCK_EX)
            self._server = subprocess.Popen(
                [programs / "postgres", "-D", self.data, *(f"--{option}" for option in options)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[server.fileno()],
                **self._process_options(),
            )

    def _initialise(self, programs: Path) -> None:
        # Built aside and renamed, so an interrupted first start leaves no half-made cluster.
        draft, password = self.folder / "draft", self.folder / "password"
        shutil.rmtree(draft, ignore_errors=True)
        password.write_text(secret(self.home, f"{OWNER}.password"))
        password.chmod(0o644)
        options = [f"--username={OWNER}", f"--pwfile={password}", "--auth=scram-sha-256"]
        options += ["--encoding=UTF8", "--locale=C", f"--lc-ctype={_unicode_locale()}"]
        done = subprocess.run(
            [programs / "initdb", "--data-checksums", *options, draft],
            capture_output=True,
            text=True,
            errors="replace",
            **self._process_options(),
        )
        password.unlink()
        if done.returncode:
            raise CannotStart(f"PostgreSQL could not make its files: {done.stderr.strip()}")
        # Here and not on the command line, so that ALTER SYSTEM can overrule it.
        with (draft / "postgresql.conf").open("a") as settings:
            settings.write(_tuning())
        draft.rename(self.data)

    def _process_options(self) -> dict:
        # Its own session keeps Ctrl-C away from a server that other commands may still use.
        environment = {"LC_ALL": "C", "PATH": os.defpath}
        return {"env": environment, "cwd": "/", "start_new_session": True, **self._user}

    def _create_database(self, connection: psycopg.Connection) -> None:
        if not connection.execute("SELECT to_regrole(%s)", [APPLICATION]).fetchall()[0][0]:
            password = secret(self.home, f"{APPLICATION}.password")
            create = sql.SQL("CREATE ROLE {} LOGIN PASSWORD {}")
            connection.execute(create.format(sql.Identifier(APPLICATION), password))
            connection.execute("REVOKE ALL ON DATABASE postgres, template1 FROM PUBLIC")
        if not connection.execute("SELECT FROM pg_database WHERE datname=%s", [DATABASE]).rowcount:
            connection.execute(f"CREATE DATABASE {DATABASE}")

    def _stop(self) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        asked = False
        while self._is_up() and time.monotonic() < deadline:
            if not asked:
                # A server that is still starting has not written its pid yet.
                with suppress(FileNotFoundError, ValueError, ProcessLookupError):
                    pid = int((self.data / "postmaster.pid").read_text().partition("\n")[0])
                    os.kill(pid, signal.SIGINT)
                    asked = True
            time.sleep(0.01)
        if self._server:
            self._server.wait(PATIENCE_SECONDS)
            self._server = None
        if self.socket_folder != self.folder:
            shutil.rmtree(self.socket_folder, ignore_errors=True)


def _tuning() -> str:
    """PostgreSQL's defaults assume a spinning disk and very little memory."""
    megabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2**20
    buffers = min(max(megabytes // 16, 128), 1024)
    return f"shared_buffers = {buffers}MB\nrandom_page_cost = 1.1\nwork_mem = 16MB\n"


def _open_private(path: Path) -> IO[str]:
    return os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "a")


def _try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _unicode_locale() -> str:
    """A locale that knows the case of non-ASCII letters, whatever the user's own is."""
    before = locale.setlocale(locale.LC_CTYPE)
    try:
        for name in ("C.UTF-8", "en_US.UTF-8"):
            with suppress(locale.Error):
                return locale.setlocale(locale.LC_CTYPE, name)
        return "C"
    finally:
        locale.setlocale(locale.LC_CTYPE, before)
