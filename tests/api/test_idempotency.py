from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from apps.core.models import Event, Refusal
from apps.research.models import Hypothesis
from company.client import Client
from company.models import Reply
from tests.support import credentials
from tests.support.credentials import problem

DRAFT = {"desk": "EQUITIES", "claim": "Prices trend", "rationale": "Slow news"}


def propose(caller, key="k", **changes):
    return caller.act("propose_hypothesis", idempotency_key=key, **{**DRAFT, **changes})


@pytest.mark.parametrize("signed", [False, True])
def test_a_repeat_gets_the_first_reply_and_writes_nothing(api, signed):
    quant = api("quant", signed)
    first, events = propose(quant), Event.objects.count()
    assert propose(quant) == first
    with problem(422, "KEY_REUSED"):
        propose(quant, claim="Another")
    assert Event.objects.count() == events


def test_keys_are_each_principals_own(api):
    assert propose(api("quant"))["ref"] != propose(api("strat"))["ref"]


def test_a_repeated_refusal_is_recorded_once(api):
    quant = api("quant")
    for _ in range(2):
        with problem(409, "DESK_NOT_ACTIVE"):
            propose(quant, desk="FX")
    assert Refusal.objects.count() == 1


def test_malformed_input_leaves_the_key_free(api):
    quant = api("quant")
    with problem(422, "INVALID_INPUT"):
        propose(quant, claim="")
    assert propose(quant)["ref"] == "HYP-0001"


def test_a_kept_reply_does_not_hold_its_secret_in_clear(api):
    operator = api("board", signed=True)
    first = operator.act("issue_token", idempotency_key="k", principal="quant")
    assert operator.act("issue_token", idempotency_key="k", principal="quant") == first
    assert first["secrets"]["Token"].encode() not in bytes(Reply.objects.get().sealed)
    with problem(422, "KEY_REUSED"):
        api("board").act("issue_token", idempotency_key="k", principal="quant")


def test_twins_that_arrive_at_once_write_once(served):
    token = credentials.token("quant")
    clients = [Client(served.url, token=token) for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        for key in map(str, range(10)):
            replies = list(pool.map(propose, clients, [key] * 8))
            assert replies == replies[:1] * 8
    assert Hypothesis.objects.count() == 10


def test_the_client_retries_a_lost_reply_without_a_second_write(db, tmp_path):
    wsgi, losses = credentials.transport(), [httpx2.ReadError("lost")]

    def lossy(request):
        response = wsgi.handle_request(request)
        if losses:
            raise losses.pop()
        return response

    key = credentials.key("quant", tmp_path)
    quant = Client(credentials.URL, transport=httpx2.MockTransport(lossy), **key)
    assert propose(quant, key=None)["ref"] == Hypothesis.objects.get().ref
