import json
import threading
from contextlib import contextmanager, suppress
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.utils import timezone

from apps.audit import monitors, telling, verification
from apps.audit.actions.alerts import acknowledge_alert
from apps.audit.actions.records import file_audit_record
from apps.audit.models import Alert
from apps.audit.proof import statements
from apps.core.jobs import defer
from apps.core.refusals import Refused
from apps.portfolio.models import Portfolio
from tests.support.cast import desk_proposal, draft, turn_back, waiting, who


def raised():
    monitors.look_at_everything()
    monitors.look_at_everything()
    return sorted(Alert.objects.values_list("source", flat=True))


def test_each_trouble_is_raised_once_and_waits_to_be_acknowledged(db, owner):
    assert raised() == []
    claim = draft()
    late = file_audit_record(who("auditor"), target=claim, severity="MINOR", finding="Why?")
    turn_back(owner, late, due_at=timezone.now() - timedelta(minutes=1))
    verification.run()
    for _ in range(2 * monitors.REFUSALS_AN_HOUR):
        with suppress(Refused):
            draft("risk")
    defer("generalize", agent=claim.created_by_id)
    owner("UPDATE procrastinate_events SET at = at - interval '2 hours'")
    assert raised() == ["JOBS", "OVERDUE", "REFUSALS", "VERIFICATION"]
    for alert in Alert.objects.all():
        assert (alert.ref, "acknowledge_alert") in waiting("board")
        acknowledge_alert(who("board"), alert=alert)
    assert (len(raised()), waiting("board")) == (4, [])


@pytest.mark.company("trading")
def test_a_tripped_drawdown_and_old_prices_raise_alerts(db, sql):
    with sql.as_("runtime"):
        book = Portfolio.objects.get()
        sql.insert("portfolio_halt", portfolio_id=book, reason="Down", cleared_reason="")
    assert raised() == ["DRAWDOWN", "STALE_DATA"]


@pytest.mark.company("demo")
def test_a_spent_budget_raises_an_alert(db):
    assert "BUDGET" in raised()


@contextmanager
def listening():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            server.received.append(json.loads(body)["message"])
            self.send_response(server.status)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, server.status = [], 200
        server.url = f"json://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def webhook():
    with listening() as server:
        yield server


def test_a_person_is_told_once_with_a_link_and_again_after_a_failure(db, settings, webhook):
    desk_proposal()
    telling.tell_people()
    assert webhook.received == []
    settings.NOTIFY, webhook.status = {"board": [webhook.url]}, 500
    telling.tell_people()
    webhook.received, webhook.status = [], 200
    telling.tell_people()
    telling.tell_people()
    (message,) = webhook.received
    assert f"{settings.PUBLIC_URL}/r/{waiting('board')[0][0]}/" in message


@pytest.mark.parametrize("send", [telling.tell_people, telling.send_anchor])
def test_only_the_address_that_failed_is_tried_again(db, settings, webhook, send):
    desk_proposal()
    with listening() as broken:
        settings.SEND_ANCHORS = [broken.url, webhook.url]
        settings.NOTIFY = {"board": settings.SEND_ANCHORS}
        for broken.status in (500, 500, 200, 200):
            send()
        assert (len(broken.received), len(webhook.received)) == (3, 1)


def test_a_sent_anchor_can_be_used_as_it_arrived(db, settings, webhook, tmp_path):
    settings.SEND_ANCHORS = [webhook.url]
    telling.send_anchor()
    (tmp_path / "mail").write_text(webhook.received[0])
    kept = statements.anchors_in(tmp_path / "mail")
    assert "independently anchored up to" in verification.run(kept).assurance


def test_the_room_shows_the_last_result_and_a_repeatable_sample(browse, owner):
    claims = [draft(claim=f"Claim {number}") for number in range(12)]
    auditor = browse("auditor")
    assert "has not been verified yet" in auditor.get("/audit/").text
    verification.run()
    turn_back(owner, claims[0], claim="Forged")
    assert "Consistent" in auditor.get("/audit/").text
    verification.run()
    assert "the row differs" in auditor.get("/audit/").text
    one, same, other = (list(auditor.get(f"/audit/?seed={s}").context["sample"]) for s in "aab")
    assert one == same != other
