import json

import httpx2
import pytest

from apps.core.models import Artifact, Refusal
from apps.research.models import Hypothesis
from company.api import limits
from tests.support.credentials import bearing, problem, token

DRAFT = {"desk": "EQUITIES", "claim": "Prices trend", "rationale": "Slow news"}


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("claim", "a\0b"),
        ("claim", 7),
        ("claim", "x" * 301),
        ("desk", "\0"),
        ("desk", None),
        ("desk", "HYP-99999999999999999999999"),
        ("minimum_effect", float("nan")),
        ("minimum_effect", float("inf")),
        ("minimum_effect", 10**400),
        ("minimum_effect", True),
        ("minimum_effect", "0.5"),
        ("state", "CONFIRMED"),
        ("created_by", "USR-0001"),
        ("rationale", json.loads("[" * 40 + "]" * 40)),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_bad_input_names_its_field(db, field, value):
    body = json.dumps({**DRAFT, field: value})
    response = bearing("quant").post("actions/propose_hypothesis", content=body)
    assert (response.status_code, [*response.json()["fields"]]) == (422, [field])
    assert not Hypothesis.objects.exists()


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"{", 400),
        (b"\xff", 400),
        (b'{"claim": "\\ud800"}', 400),
        (b"[]", 422),
        (b"[" * 10**5, 422),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_body_that_is_no_json_object(db, body, status):
    assert bearing("quant").post("actions/propose_hypothesis", content=body).status_code == status


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("q=%00", "q"),
        ("stat=DRAFT", "stat"),
        ("state=x", "state"),
        ("limit=0", "limit"),
        ("cursor=x", "cursor"),
    ],
)
def test_a_bad_query_names_its_parameter(db, query, field):
    response = bearing("quant").get(f"lists/hypothesis?{query}")
    assert (response.status_code, field) == (
        422,
        next(iter(response.json()["fields"])).split(".")[0],
    )


def test_a_body_past_the_limit(api):
    with problem(413, "TOO_LARGE"):
        api("quant").act("propose_hypothesis", claim="x" * 5 * 2**20)


def test_a_chunked_upload_is_not_stored_as_an_empty_file(served):
    before = Artifact.objects.count()
    headers = {"Authorization": f"Bearer {token('quant')}"}
    sent = httpx2.post(
        f"{served.url}/api/v1/artifacts?name=a", content=iter([b"a"]), headers=headers
    )
    assert sent.status_code == 411
    assert Artifact.objects.count() == before


def test_rates_are_limited_for_each_principal(api, settings, monkeypatch):
    settings.REQUESTS_PER_MINUTE, settings.REFUSALS_PER_MINUTE = 4, 2
    monkeypatch.setattr(limits, "time", type("Stopped", (), {"time": lambda: 45}))
    quant = bearing("quant")
    assert [quant.post("actions/record_run").status_code for _ in range(3)] == [403, 403, 429]
    assert Refusal.objects.count() == 2
    assert quant.get("me").status_code == 200
    assert quant.get("me").headers["Retry-After"] == "15"
    assert api("strat").me()


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "nothing", 404),
        ("GET", "actions/acknowledge", 405),
        ("POST", "actions/x", 404),
        ("GET", "records/x", 404),
    ],
)
def test_every_error_is_a_problem(db, method, path, status):
    response = bearing("quant").request(method, path)
    assert response.headers["Content-Type"] == "application/problem+json"
    assert response.json()["status"] == response.status_code == status
