import subprocess
import sys
from pathlib import Path

from apps.core.writes.actions import ACTIONS
from apps.org.actions.staffing import set_charters
from apps.org.models import Role
from tests.support import credentials
from tests.support.cast import invite, judged, who


def test_the_document_lists_every_action_and_needs_no_credential(db, client):
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    assert {f"/api/v1/actions/{name}" for name in ACTIONS} <= paths.keys()
    assert {"/api/v1/me", "/api/v1/records/{ref}", "/api/v1/lists/hypothesis"} <= paths.keys()
    assert "//" not in client.get("/api/v1/docs").text


def test_schemathesis_finds_no_server_error_and_no_undocumented_reply(served, tmp_path):
    judged()
    person = invite("everything", "board", "auditor", "operator")
    set_charters(who("board"), person=person, charters=list(Role.objects.filter(by_software=False)))
    checks = "not_a_server_error,response_schema_conformance,content_type_conformance"
    fuzzed = subprocess.run(
        [
            *(
                Path(sys.executable).parent / "schemathesis",
                "run",
                f"{served.url}/api/v1/openapi.json",
            ),
            *("--header", f"Authorization: Bearer {credentials.token('everything')}"),
            *("--checks", checks, "--phases", "fuzzing", "--max-examples", "5", "--seed", "1"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert fuzzed.returncode == 0, fuzzed.stdout[-6000:]
