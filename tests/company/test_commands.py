import os
import signal
import socket
from urllib.request import urlopen

import psutil
import psycopg
import pytest

from apps.audit import verification
from apps.core.models import Event
from apps.research.models import Hypothesis
from company.bench.load import free_port
from tests.support import databases
from tests.support.cast import fresh, registered
from tests.support.processes import Commands, eventually


def alive(processes):
    return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


def test_the_demo_starts_from_nothing_and_ctrl_c_leaves_no_process(scratch):
    commands = Commands(MISSION_CONTROL_HOME=scratch / "home")
    with commands.serving("demo") as server:
        assert len(server.links) == 3
        assert b"Sign in as Board member" in urlopen(server.links[0]).read()
        assert commands.run("login_link", "viewer").startswith(server.url)
        with psycopg.connect(commands.run("database_url").strip()) as connection:
            assert connection.info.user == databases.APPLICATION
        family = psutil.Process(server.process.pid).children(recursive=True)
        assert any(process.name() == "postgres" for process in family)
    assert server.process.returncode == 0
    assert alive(family) == []


@pytest.mark.company("demo")
def test_the_demos_facts_were_all_computed_through_actions(db):
    assert not Event.objects.filter(action="sql").exists()
    writers = Event.objects.filter(kind="research.result.insert").values_list("actor__username")
    assert {name for (name,) in writers} == {"engine", "custodian"}
    assert {"REFUTED", "INCONCLUSIVE"} <= {*Hypothesis.objects.values_list("state", flat=True)}


def test_the_demo_refuses_a_real_company(command):
    assert "holds a real company" in command.run("demo", fails=True)


def test_the_worker_runs_a_backtest_and_the_web_process_stays_light(served):
    hypothesis = registered().hypothesis
    eventually(lambda: fresh(hypothesis).verdict)
    assert urlopen(f"{served.url}/healthz").status == 200
    for child in psutil.Process(served.process.pid).children(recursive=True):
        assert "DATABASE_OWNER_URL" not in child.environ()
        if "company.web" in child.cmdline():
            assert not any("numpy" in mapped.path for mapped in child.memory_maps())


def test_children_do_not_outlive_a_killed_server(served):
    family = psutil.Process(served.process.pid).children(recursive=True)
    served.process.send_signal(signal.SIGKILL)
    eventually(lambda: alive(family) == [])


def test_a_port_in_use(command):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        said = command.run("serve", "--port", taken.getsockname()[1], fails=True)
    assert "Choose another with --port" in said


def test_it_will_not_serve_without_its_triggers_until_migrate_restores_them(command, owner):
    owner("ALTER TABLE research_result DISABLE TRIGGER USER")
    assert "on research_result is missing or disabled" in command.run("serve", fails=True)
    command.run("migrate")
    command.run("verify")


def test_it_will_not_run_with_the_owners_login(db, command):
    url = databases.environment(db)["DATABASE_OWNER_URL"]
    commands = command.with_(DATABASE_URL=url)
    assert "act as the tables' owner" in commands.run("worker", fails=True)
    assert "a role of its own" in commands.run("migrate", fails=True)


def test_it_will_not_open_a_newer_versions_database(command, owner):
    owner("INSERT INTO django_migrations (app, name, applied) VALUES ('core', '9999_next', now())")
    assert "A newer Mission Control" in command.run("migrate", fails=True)


@pytest.mark.parametrize("url", ["nonsense", "postgresql:///nothing?host=/nonexistent"])
def test_a_bad_database_url_is_a_sentence(url):
    assert "DATABASE_URL" in Commands(DATABASE_URL=url).run("verify", fails=True)


def test_a_mistyped_command_makes_no_database(scratch):
    said = Commands(MISSION_CONTROL_HOME=scratch / "home").run("serv", fails=True)
    assert "no command serv" in said
    assert not (scratch / "home").exists()


@pytest.mark.parametrize("name", ["verify", "backup"])
def test_a_mistyped_home_is_neither_vouched_for_nor_backed_up(scratch, name):
    assert "no company in" in Commands(MISSION_CONTROL_HOME=scratch / "hmoe").run(name, fails=True)


def test_a_link_to_where_the_company_does_not_answer_says_so(command, served):
    assert "does not answer" not in command.run("login_link", "board")
    away = command.with_(MISSION_CONTROL_PUBLIC_URL=f"http://127.0.0.1:{free_port()}")
    assert "This company does not answer at" in away.run("login_link", "board")


def test_overdue_daily_work_runs_once_when_the_company_is_next_up(command, owner, scratch):
    old = scratch / "daily-20000101T000000.000000Z.tar"
    old.touch()
    os.utime(old, (0, 0))
    daily = ["verify", "forget_old_jobs", "forget_old_sessions"]
    done = "SELECT count(*) FROM procrastinate_jobs WHERE task_name ~ %s AND status = 'succeeded'"
    for _ in ("overdue", "done already"):
        with command.with_(MISSION_CONTROL_BACKUPS=scratch).serving("serve"):
            eventually(lambda: len(list(scratch.glob("daily-*"))) == 2)
            # Registered last, so the others have had their turn.
            eventually(lambda: owner.one(done, "tell_people$"))
            eventually(lambda: [owner.one(done, f"{name}$") for name in daily] == [1, 1, 1])
        owner("DELETE FROM procrastinate_jobs WHERE task_name ~ 'tell_people$'")
        owner("DELETE FROM procrastinate_periodic_defers WHERE task_name ~ 'tell_people$'")
    assert verification.last().seq
