import os
import signal
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psutil
import psycopg
import pytest

from company.errors import CannotStart
from company.postgres.cluster import Cluster
from tests.support.processes import Commands, eventually

as_root = pytest.mark.skipif(
    os.geteuid() != 0, reason="only root needs another user for PostgreSQL"
)


@pytest.fixture
def home(scratch, settings):
    """Reuses the programs that the test run installed, if it had to install any."""
    with pytest.MonkeyPatch.context() as patch:
        for installed in settings.HOME.glob("postgresql-*/bin"):
            patch.setenv("MISSION_CONTROL_POSTGRES_BIN", str(installed))
        yield scratch / "home"


def ask(cluster, statement):
    with psycopg.connect(cluster.url()) as connection:
        return connection.execute(statement).fetchone()[0]


def postmaster(cluster):
    return psutil.Process(int((cluster.data / "postmaster.pid").read_text().split()[0]))


def test_it_runs_until_its_last_user_leaves(home):
    first = Cluster(home).running()
    cluster = first.__enter__()
    server = postmaster(cluster)
    with Cluster(home).running():
        first.__exit__(None, None, None)
        assert ask(cluster, "SELECT 1") == 1
    eventually(lambda: not server.is_running() or server.status() == psutil.STATUS_ZOMBIE)
    assert not (cluster.data / "postmaster.pid").exists()


def test_it_is_private(home):
    with Cluster(home).running() as cluster:
        assert ask(cluster, "SHOW listen_addresses") == ""
        assert stat.S_IMODE(cluster.socket_folder.stat().st_mode) == 0o700
        assert postmaster(cluster).uids().effective != 0
        with pytest.raises(psycopg.OperationalError, match="password"):
            psycopg.connect(cluster.url(), user="mission_control_owner")
    assert not any(file.stat().st_mode & 0o077 for file in home.iterdir())


def test_a_stale_pid_file_that_names_a_living_stranger(home):
    with Cluster(home).running() as cluster:
        pid_file = cluster.data / "postmaster.pid"
        text, user = pid_file.read_text(), postmaster(cluster).uids().effective
    with subprocess.Popen(["sleep", "60"], user=user) as stranger:
        pid_file.write_text(f"{stranger.pid}\n" + text.partition("\n")[2])
        os.chown(pid_file, user, -1)
        with Cluster(home).running() as cluster:
            assert ask(cluster, "SELECT 1") == 1
        assert stranger.poll() is None
        stranger.kill()


def test_it_comes_back_after_being_killed(home):
    with Cluster(home).running() as cluster:
        postmaster(cluster).send_signal(signal.SIGKILL)
        with Cluster(home).running() as again:
            assert ask(again, "SELECT 1") == 1


@pytest.mark.parametrize("name", ["with some spaces", "long" * 40, "quote\"d, it's é"])
def test_awkward_homes(home, name):
    home.mkdir(mode=0o711)
    with Cluster(home / name).running() as cluster:
        assert ask(cluster, "SELECT 1") == 1
    assert cluster.socket_folder == cluster.folder or not cluster.socket_folder.exists()


def test_a_locale_that_is_not_utf8(home, monkeypatch):
    monkeypatch.setenv("LC_ALL", "de_DE.ISO-8859-1")
    with Cluster(home).running() as cluster:
        assert ask(cluster, "SHOW server_encoding") == "UTF8"
        assert ask(cluster, "SELECT upper('é')") == "É"


def test_two_commands_starting_at_once_on_a_new_home(home):
    commands = Commands(MISSION_CONTROL_HOME=home, LC_ALL="C", PYTHONUTF8="0")
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(commands.run, ["database_url", "database_url"])
    assert first == second
    assert "consistent" in commands.run("verify")
    assert not (Cluster(home).data / "postmaster.pid").exists()


def test_it_asks_for_the_version_that_made_the_cluster(home, monkeypatch):
    with Cluster(home).running() as cluster:
        monkeypatch.setenv(
            "MISSION_CONTROL_POSTGRES_BIN", postmaster(cluster).cmdline()[0].rpartition("/")[0]
        )
    (cluster.data / "PG_VERSION").write_text("99\n")
    with pytest.raises(CannotStart, match="no PostgreSQL 99"), Cluster(home).running():
        pass


@as_root
def test_as_root_it_loosens_no_folder_but_the_home(home):
    home.mkdir(mode=0o700)
    with pytest.raises(CannotStart, match="cannot reach"), Cluster(home / "inside").running():
        pass
    assert stat.S_IMODE(home.stat().st_mode) == 0o700
    with Cluster(home).running():
        assert stat.S_IMODE(home.stat().st_mode) == 0o711
