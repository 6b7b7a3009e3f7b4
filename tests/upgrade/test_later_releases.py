"""`migrate` takes a stored company through ordinary changes, and is safe with bad ones."""

import httpx2
import pytest

from tests.support.processes import eventually
from tests.upgrade.conftest import RELEASED
from tests.upgrade.releases import Release

SOURCE = ("apps/**/*.py", "apps/*/*.sql", "company/**/*.py")
VENUE = """

class Venue(Entity):
    name = models.TextField()

    prefix, title_sql = "VEN", "name"
"""
FILL = """
def fill(apps, editor):
    for name in ("London", "Tokyo"):
        apps.get_model("audit.Venue").objects.create(name=name)
    first = apps.get_model("research.Hypothesis").objects.filter(ref="HYP-0001")
    first.update(urgency=1, claim="Oil zigzags")
"""
SHOUT = 'migrations.RunSQL("UPDATE research_hypothesis SET claim = upper(claim)")'


@pytest.fixture
def release(tmp_path):
    return Release(tmp_path / "release")


def add_a_column(release):
    column = r"\g<0>    urgency = models.IntegerField(default=3)\n"
    release.replace(r"    claim = models\..*\n", column, "apps/research/models/hypotheses.py")


def rename_a_model(release):
    release.replace(r"\bEscalation\b", "CallForHelp", *SOURCE)
    meta = r'prefix = "ESC"\s+class Meta:\n'
    release.replace(meta, r'\g<0>        db_table = "audit_escalation"\n', *SOURCE)


def make_every_ordinary_change(release, company):
    add_a_column(release)
    rename_a_model(release)
    # The timeline's sentence for an archive import names this column.
    places = ("apps/knowledge/**/*.py", "apps/core/matrix/knowledge.py", "company/pages/stories.py")
    release.replace(r"\badded\b", "gained", *places)
    release.replace("mc_is_spent", "mc_is_used_up", *SOURCE)
    release.append("apps/audit/models/alerts.py", VENUE)
    release.replace(
        r'    "audit.Alert"', r'    "audit.Venue": [],\n\g<0>', "apps/core/matrix/audit.py"
    )
    release.make_migrations(company)
    release.add_migration("audit", "migrations.RunPython(fill)", FILL, after=["research"])


def test_ordinary_changes_are_recorded_and_the_company_goes_on(stored, release):
    sql, later, before = stored.owner, release.on(stored), stored.values()
    make_every_ordinary_change(release, stored)
    assert "independently anchored up to" in later.run(
        "verify", "--anchor", RELEASED / "anchor.txt"
    )
    assert stored.lost_since(before) >= {
        "research_hypothesis.claim",
        "knowledge_archiveimport.added",
    }
    assert "research_hypothesis.updated_at" not in stored.lost_since(before)
    recorded = dict(
        sql("SELECT kind, count(*) FROM core_event WHERE action = 'migrate' GROUP BY 1")
    )
    assert recorded["research.hypothesis.update"] == sql.one(
        "SELECT count(*) FROM research_hypothesis"
    )
    assert recorded["audit.venue.insert"] == 2
    assert sql.one("SELECT to_regproc('mc_is_spent')") is None

    with (
        later.serving("serve") as server,
        httpx2.Client(base_url=server.url, timeout=60) as browser,
    ):
        link = later.run("login_link", "auditor").strip()
        token = next(iter(browser.get(link).cookies.values()))
        browser.post(link, data={"csrfmiddlewaretoken": token})
        assert "called for a person" in browser.get("/timeline/?topic=oversight").text
        assert "gained 2 to the archive" in browser.get("/timeline/?topic=research").text
        assert "ESC-0001" in browser.get("/list/escalation/").text
        assert "wrote call for help" in browser.get("/r/ESC-0001/").text
        assert "upgraded hypothesis" in browser.get("/r/HYP-0001/").text
        assert "HYP-0001" in browser.get("/search/?q=zigzags").text
    assert sql.one("SELECT title FROM core_record WHERE ref = 'VEN-0002'") == "Tokyo"

    sql("SET session_replication_role = replica")
    sql("UPDATE research_hypothesis SET urgency = 9 WHERE ref = 'HYP-0002'")
    assert "HYP-0002 (hypothesis): the row differs" in later.run("verify", fails=True)


def test_a_new_company_gets_the_same_migrations(empty, release):
    make_every_ordinary_change(release, empty)
    assert "The record is consistent" in release.on(empty).run("verify")
    venues = empty.owner(
        "SELECT ref, title FROM core_record WHERE kind = 'audit.venue' ORDER BY id"
    )
    assert venues.fetchall() == [("VEN-0001", "London"), ("VEN-0002", "Tokyo")]


def test_the_upgrade_test_notices_a_value_that_is_dropped_or_altered(stored, release):
    before = stored.values()
    drop = 'migrations.RunSQL("ALTER TABLE knowledge_actor DROP name, ADD name text DEFAULT 0")'
    release.add_migration("research", f"{SHOUT}, {drop}")
    release.on(stored).run("migrate")
    assert stored.lost_since(before) >= {"research_hypothesis.claim", "knowledge_actor.name"}


def test_an_upgrade_launders_no_tampered_row(stored, release):
    add_a_column(release)
    release.make_migrations(stored)
    later = release.on(stored)
    # The forger also makes the stored digest say whatever the event does.
    stored.owner("""SET session_replication_role = replica;
        UPDATE research_hypothesis SET claim = 'Forged' WHERE ref = 'HYP-0002';
        CREATE OR REPLACE FUNCTION mc_digest(content text) RETURNS text LANGUAGE sql AS $$
            SELECT encode(sha256(convert_to(replace(content, 'Forged',
                'A moving-average crossover times the S&P 500'), 'UTF8')), 'hex') $$""")
    before, named = stored.rules(), "HYP-0002 (hypothesis): the row differs"
    said = later.run("serve", fails=True)
    assert named in said
    assert "it was not upgraded" in said
    assert stored.rules() == before
    later.run("migrate", "--despite-faults")
    said = later.run("verify", fails=True)
    assert named in said
    assert "Faults found: 1." in said


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("SELECT 1 / 0", "division by zero"),
        ("DELETE FROM research_forecast", "Nothing is deleted from the record"),
        ("DELETE FROM core_event", "An event never changes"),
        ("ALTER TABLE audit_escalation RENAME TO audit_callforhelp", "set its Meta.db_table"),
    ],
)
def test_a_migration_that_fails_or_would_lose_rows_changes_nothing(
    stored, release, statement, reason
):
    values, rules = stored.values(), stored.rules()
    release.add_migration("audit", f'{SHOUT}, migrations.RunSQL("{statement}")')
    assert reason in release.on(stored).run("migrate", fails=True)
    assert (stored.values(), stored.rules()) == (values, rules)


def test_a_killed_migration_changes_nothing_and_the_company_opens(stored, release):
    values, rules = stored.values(), stored.rules()
    release.add_migration("audit", f'{SHOUT}, migrations.RunSQL("SELECT pg_advisory_lock(1)")')
    stored.owner("SELECT pg_advisory_lock(1)")
    with release.on(stored).start("migrate") as process:
        waiting = "SELECT count(*) FROM pg_stat_activity WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        eventually(lambda: stored.owner.one(waiting))
        process.kill()
    stored.owner("SELECT pg_advisory_unlock(1)")
    assert (stored.values(), stored.rules()) == (values, rules)
    assert "The record is consistent" in stored.commands.run("verify")
