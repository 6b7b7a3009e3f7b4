"""The database's owner tampers, and an outsider with an anchor finds out."""

import json
from email.message import EmailMessage
from email.policy import SMTP
from hashlib import sha256

import pytest

from apps.audit import anchors, verification
from apps.audit.proof import command, statements
from apps.core import keys
from apps.core.models import Event
from apps.research.models import Finding
from tests.support.cast import draft, finding, judged, objection, refused
from tests.support.sql import together

pytestmark = pytest.mark.usefixtures("db")


def faults(*outside):
    return "\n".join(verification.run(outside).faults)


def rebuild_the_chain(owner):
    """A careful forger changes a row, its event, and every hash after it."""
    owner("UPDATE research_hypothesis SET claim = 'Prices revert'")
    first = Event.objects.filter(kind="research.hypothesis.insert").earliest("seq")
    head = first.prev_hash
    for link in list(anchors.links(Event.objects.filter(seq__gte=first.seq))):
        payload = link.payload.replace("Prices trend", "Prices revert")
        forged = link._replace(payload_hash=sha256(payload.encode()).hexdigest(), prev_hash=head)
        head = sha256(forged.hashed()[1]).hexdigest()
        owner(
            "UPDATE core_event SET payload = %s, payload_hash = %s, prev_hash = %s, "
            "chain_hash = %s WHERE seq = %s",
            *(payload, forged.payload_hash, forged.prev_hash, head, link.seq),
        )


@pytest.fixture
def forger(owner):
    owner("SET session_replication_role = replica")
    return owner


def test_each_forgery_of_research_is_named(forger):
    registration = judged(dataset="edge")
    doubt = objection(finding(registration.hypothesis), "COST_UNDERSTATED")
    result = registration.open_run.results.earliest("id")
    assert faults() == ""
    forger.update(result, value=9)
    forger.copy(result, ref="RES-9999", run_id=1)
    forger("DELETE FROM research_objection")
    forger("ALTER TABLE research_result DISABLE TRIGGER USER")
    forger("DROP INDEX alert_is_raised_once")
    forger("UPDATE pg_proc SET prosrc = 'SELECT true' WHERE proname = 'mc_is_own_key'")
    said = faults()
    for named in (
        f"{result.ref} (result): the row differs",
        "(result): no sound event records this row",
        f"{doubt.ref} (objection): the row that event",
        "on research_result is missing or disabled",
        "The constraint alert_is_raised_once on audit_alert is missing",
        "The function mc_is_own_key was altered",
    ):
        assert named in said


def test_a_safeguard_that_was_weakened_under_its_own_name_is_named(owner):
    stamp = (
        "SELECT tgname FROM pg_trigger WHERE tgrelid = 'org_desk'::regclass AND tgname ~ 'stamp'"
    )
    name = owner.one(stamp)
    owner(f"""
        CREATE OR REPLACE TRIGGER {name} BEFORE INSERT OR UPDATE ON org_desk
            FOR EACH ROW WHEN (false) EXECUTE FUNCTION {name}();
        CREATE TRIGGER extra BEFORE UPDATE ON org_desk FOR EACH ROW EXECUTE FUNCTION {name}();
        ALTER TABLE research_run DROP CONSTRAINT run_shows_its_work,
            ADD CONSTRAINT run_shows_its_work CHECK (status <> ''), ALTER seconds DROP NOT NULL;
        DROP INDEX answered_once;
        CREATE UNIQUE INDEX answered_once ON research_run (registration_id, computed_by) WHERE false;
        ALTER TABLE core_principal DROP CONSTRAINT core_principal_username_key;
        ALTER TABLE research_progress DISABLE TRIGGER ALL""")
    assert sorted(faults().splitlines()) == [
        "The constraint answered_once on research_run was altered.",
        "The constraint run_shows_its_work on research_run was altered.",
        "The foreign key research_progress.experiment_id is missing or disabled.",
        "The trigger 1_stamp on org_desk was altered.",
        "The trigger extra on org_desk is not one of Mission Control's.",
        "core_principal.username is no longer unique.",
        "research_run.seconds can now be empty.",
    ]


def test_a_dropped_table_or_column_is_named(owner):
    owner("DROP TABLE research_objection CASCADE; ALTER TABLE research_run DROP note CASCADE")
    assert sorted(faults().splitlines()) == [
        "The column research_run.note is missing.",
        "The table research_objection is missing.",
    ]


def test_a_column_that_no_event_has_is_a_difference(owner):
    hypothesis = draft()
    owner("ALTER TABLE research_hypothesis ADD COLUMN later integer")
    assert f"{hypothesis.ref} (hypothesis): the row differs" in faults()


def test_a_saved_email_is_an_anchor_file(tmp_path):
    anchor, message = anchors.make(), EmailMessage()
    message.set_content(f"Keep this.\n\n{anchor.text}", cte="quoted-printable")
    (tmp_path / "saved.eml").write_bytes(message.as_bytes(policy=SMTP))
    assert statements.anchors_in(tmp_path / "saved.eml") == [anchor]


def test_a_cut_tail_shows_against_an_anchor(forger):
    before = anchors.head()[0]
    draft()
    anchors.make()
    forger("DELETE FROM core_event WHERE seq > %s", before)
    assert f"The ledger ends at event {before}" in faults()


def test_a_rebuilt_chain_shows_only_against_an_anchor(forger):
    draft()
    kept = statements.sign(anchors.signing_key(), "anchor", *anchors.head())
    assert "independently anchored up to" in verification.run([kept]).assurance
    rebuild_the_chain(forger)
    anchors.make()
    assert faults() == ""
    assert "not independently anchored" in verification.last().assurance
    assert "the chain was rewritten" in faults(kept)


def test_a_restore_that_the_anchor_key_did_not_sign_excuses_nothing(forger, sql):
    seq, head = anchors.head()
    kept = statements.sign(anchors.signing_key(), "anchor", seq + 50, "0" * 64)
    excuse = statements.sign(keys.generate(), "restore", seq, head)
    with sql.as_("runtime"):
        sql.insert("core_restoration", last_event=seq, statement=excuse.text, review="")
    assert "its tail was cut" in faults(kept)


def test_writers_raise_no_false_alarm():
    def write():
        return [(draft(), anchors.make()) for _ in range(15)]

    assert together([faults, write, write])[0] == ""


@pytest.fixture
def taken_away(browse, tmp_path):
    def download(path, name, by="auditor"):
        (tmp_path / name).write_bytes(browse(by).get(path).getvalue())
        return tmp_path / name

    return download


def check(*arguments):
    command.main([str(each) for each in arguments])


def test_an_export_verifies_with_no_database_and_withholds_what_is_private(
    taken_away, command, browse
):
    kept = taken_away("/audit/anchor/", "anchor.txt")
    with refused("OUT_OF_SCOPE"):
        draft("risk")
    export = taken_away("/audit/export/", "ledger.jsonl")
    assert json.loads(export.read_text().splitlines()[-1])["payload"] is None
    assert '"payload": null' not in taken_away("/audit/export/?everything", "all").read_text()
    nowhere = command.with_(DATABASE_URL="none", MISSION_CONTROL_HOME="/proc/none")
    assert "independently anchored up to" in nowhere.run("verify_export", export, "--anchor", kept)
    assert browse("viewer").get("/audit/export/").status_code == 403


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda lines: lines[:-1], "its tail was cut"),
        (lambda lines: lines[:9] + lines[10:], "events are missing"),
        (lambda lines: [*lines[:-1], lines[-1][:40]], "cut short"),
        (lambda lines: [line.replace("trend", "revert") for line in lines], "payload was altered"),
        (lambda lines: ["ref,claim"], "not an export"),
    ],
)
def test_a_changed_export_fails(taken_away, capsys, change, named):
    draft()
    export = taken_away("/audit/export/", "ledger.jsonl")
    export.write_text("\n".join(change(export.read_text().splitlines())))
    with pytest.raises(SystemExit) as caught:
        check(export, f"--public-key={anchors.signing_key().thumbprint()}")
    assert named in f"{capsys.readouterr().out}{caught.value}"


def test_an_export_under_another_key_fails(taken_away, capsys):
    export = taken_away("/audit/export/", "ledger.jsonl")
    with pytest.raises(SystemExit):
        check(export, f"--public-key={keys.generate().thumbprint()}")
    assert "not the key that you trust" in capsys.readouterr().out


def test_a_dossier_is_checked_against_the_ledger(taken_away, capsys):
    registration = judged(dataset="edge")
    effect = registration.verdict.effect
    found = finding(
        registration.hypothesis,
        statement="</script><b>It is so",
        interpretation=f"It is [[{effect.ref}]]",
    )
    doubt = objection(found, "COST_UNDERSTATED")
    dossier = taken_away(f"/audit/dossier/{Finding.objects.get().ref}/", "d.html", by="viewer")
    page = dossier.read_text()
    assert all(each.ref in page for each in (found, doubt, registration, registration.open_run))
    assert "<b>It is so" not in page
    assert f"<p>It is {effect.value:.4g} ({effect.ref})</p>" in page
    given = [taken_away("/audit/export/", "l"), "--anchor", taken_away("/audit/anchor/", "a")]
    check(*given, "--dossier", dossier)
    assert "The dossier is as it was signed" in capsys.readouterr().out
    dossier.write_text(page.replace("I doubt it", "I believe it"))
    with pytest.raises(SystemExit, match="altered after it was signed"):
        check(*given, "--dossier", dossier)


def test_another_companys_anchor_is_named_as_such():
    foreign = statements.sign(keys.from_secret("another"), "anchor", 5, "0" * 64)
    assert "It is another company's" in faults(foreign)
