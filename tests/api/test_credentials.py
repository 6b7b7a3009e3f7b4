import re

import pytest

from apps.core import keys
from apps.core.actions.credentials import register_key, revoke_credential, rotate_credential
from apps.core.actions.people import remove_person
from apps.core.models import Credential, Event, Refusal
from apps.org.actions.staffing import pause_agent, resume_agent
from tests.support import credentials
from tests.support.cast import refused, who
from tests.support.credentials import http, problem

DRAFT = {"desk": "EQUITIES", "claim": "Prices trend", "rationale": "Slow news"}
INVITATION = {"name": "Second", "username": "second", "roles": ["board"]}


@pytest.mark.parametrize("header", [None, "Bearer", "Bearer mc_wrong", "Basic Ym9hcmQ6eA==", "x"])
def test_a_missing_or_wrong_credential_is_401_even_beside_a_session(browse, header):
    response = browse("board").get(
        "/api/v1/me", headers={"Authorization": header} if header else {}
    )
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
    assert response["Content-Type"] == "application/problem+json"


def test_a_token_opens_no_page(db, client):
    headers = {"Authorization": f"Bearer {credentials.token('board')}"}
    assert client.get("/", headers=headers).status_code == 302


def test_a_bad_signature_does_not_fall_back_to_a_good_token(db):
    caller = http(Authorization=f"Bearer {credentials.token('quant')}")
    assert caller.get("me").status_code == 200
    assert caller.get("me", headers={"Signature": "a=:AAAA:"}).status_code == 401


def test_an_expired_token(api, owner):
    quant = api("quant")
    owner("SET session_replication_role = replica; UPDATE core_credential SET expires_at = now()")
    with problem(401, "EXPIRED_CREDENTIAL"):
        quant.me()


@pytest.mark.parametrize("signed", [False, True])
def test_revocation_and_suspension_hold_from_the_next_request(api, signed):
    quant = api("quant", signed)
    pause_agent(who("board"), agent="QUANT", reason="Looping")
    with problem(403, "INACTIVE_PRINCIPAL"):
        quant.me()
    resume_agent(who("board"), agent="QUANT", reason="Mended")
    assert quant.me()["name"] == "QUANT"
    revoke_credential(who("board"), credential=Credential.objects.get())
    with problem(401, "REVOKED_CREDENTIAL"):
        quant.me()


def test_a_removed_persons_token_stops(api):
    auditor = api("auditor")
    remove_person(who("board"), person="auditor")
    with problem(401, "REVOKED_CREDENTIAL"):
        auditor.me()


def test_each_event_names_its_credential(api):
    for signed in (False, True):
        ref = api("quant", signed).act("propose_hypothesis", **DRAFT)["ref"]
        event = Event.objects.get(subject__ref=ref, kind="research.hypothesis.insert")
        used = Credential.objects.latest("id")
        assert event.credential == (f"key:{used.thumbprint}" if signed else f"token:{used.ref}")


def test_a_token_is_stored_nowhere(command, owner):
    token = command.run("token", "QUANT").strip()
    assert credentials.client(token=token).me()["name"] == "QUANT"
    for table in ("core_credential", "core_event"):
        assert not owner.one(f"SELECT count(*) FROM {table} t WHERE strpos(t::text, %s) > 0", token)


def test_permissions_and_keys_change_only_by_signature_or_session(api, sql):
    by_token = api("board")
    for action, values in [("invite_person", INVITATION), ("issue_token", {"principal": "quant"})]:
        assert action not in by_token.me()["may_write"]
        with problem(403, "SIGNATURE_REQUIRED"):
            by_token.act(action, **values)
        assert api("board", signed=True).act(action, **values)["secrets"]
    assert Refusal.objects.count() == 2
    with sql.refused("board", "sensitive_writes_are_signed"):
        sql("SET LOCAL mc.credential = 'token:CRD-0001'")
        sql.update(who("viewer"), is_active=False)


def test_nobody_gets_a_credential_for_the_software(db, command):
    assert "Nobody can act as the built-in software" in command.run("token", "engine", fails=True)


def test_a_credential_cannot_be_revived_extended_or_moved(sql):
    credentials.token("quant")
    credential = revoke_credential(who("board"), credential=Credential.objects.get())
    with sql.refused("board", "revoke_credential"):
        sql.update(credential, revoked_at=None)
    for change in ({"expires_at": "2999-01-01"}, {"principal_id": who("ceo")}):
        with sql.refused("board", "credential_is_immutable"):
            sql.update(credential, **change)


def test_an_operator_issues_and_rotates_in_the_browser(browse):
    operator = browse("board")
    assert "mcpServers" in operator.get("/r/AGT-0006/").text
    assert "mcpServers" not in browse("viewer").get("/r/AGT-0006/").text
    shown = operator.post("/do/issue_token/?principal=quant", {"principal": "quant"}).text
    old = credentials.client(token=re.search(r"mc_[\w-]{43}", shown)[0])
    assert old.me()["name"] == "QUANT"

    shown = operator.post("/do/rotate_credential/", {"credential": "CRD-0001"}).text
    assert credentials.client(token=re.search(r"mc_[\w-]{43}", shown)[0]).me()["name"] == "QUANT"
    with problem(401, "REVOKED_CREDENTIAL"):
        old.me()


def test_a_key_is_replaced_by_a_key(api):
    quant = api("quant", signed=True)
    with refused("INVALID_INPUT", "new public one"):
        rotate_credential(who("board"), credential="CRD-0001")
    assert quant.me()
    new = keys.generate()
    rotated = rotate_credential(
        who("board"), credential="CRD-0001", public_key=new.as_pem(private=False).decode()
    )
    assert rotated.thumbprint == new.thumbprint()


def test_a_key_has_one_holder_and_its_private_half_is_refused(db):
    key = keys.generate()
    with refused("INVALID_INPUT", "private key"):
        register_key(who("board"), principal="quant", public_key=key.as_dict(private=True))
    register_key(
        who("board"), principal="quant", public_key={**key.as_dict(private=False), "kid": "a"}
    )
    with refused("ALREADY_EXISTS"):
        register_key(
            who("board"), principal="ceo", public_key={**key.as_dict(private=False), "kid": "b"}
        )


def test_new_key_writes_a_private_file_once(command, tmp_path):
    file = tmp_path / "agent.pem"
    register_key(who("board"), principal="quant", public_key=command.run("new_key", file))
    assert file.stat().st_mode & 0o777 == 0o600
    assert credentials.client(key=file).me()["name"] == "QUANT"
    assert "never overwritten" in command.run("new_key", file, fails=True)
