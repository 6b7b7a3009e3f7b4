import json
import threading
from contextlib import contextmanager, suppress
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas
import pytest
from django.utils import timezone

from apps.audit import monitors, telling, verification
from apps.audit.actions.alerts import acknowledge_alert
from apps.audit.actions.records import answer_audit_record, file_audit_record
from apps.audit.models import Alert
from apps.audit.proof import statements
from apps.core.jobs import defer
from apps.core.refusals import Refused
from apps.portfolio.models import Portfolio
from tests.missions.test_budgets import spend
from tests.missions.test_rules import active_project
from tests.support import trading
from tests.support.cast import (
    active_mission,
    desk_proposal,
    draft,
    held,
    task,
    turn_back,
    waiting,
    who,
)

MINUTE = timedelta(minutes=1)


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


def statuses(source):
    return list(Alert.objects.filter(source=source).order_by("id").values_list("status", flat=True))


@pytest.mark.company("trading")
def test_a_tripped_drawdown_raises_an_alert_until_the_halt_is_cleared(db, sql):
    with sql.as_("runtime"):
        book = Portfolio.objects.get()
        sql.insert("portfolio_halt", portfolio_id=book, reason="Down", cleared_reason="")
    assert raised() == ["DRAWDOWN", "STALE_DATA"]
    with sql.as_("board"):
        sql.update(book.halts.get(), cleared_reason="Understood")
    raised()
    assert statuses("DRAWDOWN") == ["CLOSED"]


@pytest.mark.company("trading")
def test_prices_go_stale_by_the_clock_and_newer_ones_close_the_alert(clock, browse):
    def bring_prices_up_to(day):
        bars = trading.closes()[trading.BARS : trading.BARS + 1]
        trading.store(bars.set_axis(pandas.DatetimeIndex([day.date()], name=bars.index.name)))
        clock.advance(MINUTE)

    clock.advance(MINUTE)
    bring_prices_up_to(timezone.now() - timedelta(days=30))
    assert statuses("STALE_DATA") == ["CLOSED", "OPEN"]
    bring_prices_up_to(timezone.now() - timedelta(days=1))
    clock.advance(timedelta(days=4))
    assert statuses("STALE_DATA") == ["CLOSED", "CLOSED"]
    assert "whose prices end on" not in browse("board").get("/audit/").text
    clock.advance(timedelta(days=3))
    assert statuses("STALE_DATA") == ["CLOSED", "CLOSED", "OPEN"]


def test_an_audit_record_falls_overdue_by_the_clock_until_it_is_answered(clock):
    late = file_audit_record(who("auditor"), target=draft(), severity="MINOR", finding="Why?")
    clock.advance(timedelta(days=7) - MINUTE)
    assert statuses("OVERDUE") == []
    clock.advance(2 * MINUTE)
    assert waiting("board") == [("ALR-0001", "acknowledge_alert")]
    answer_audit_record(who("quant"), audit_record=late, response="Because")
    clock.advance(MINUTE)
    assert (statuses("OVERDUE"), waiting("board")) == (["CLOSED"], [])


def test_an_acknowledged_alert_closes_too_and_is_raised_again_if_its_cause_returns(clock, sql):
    def be_refused():
        for _ in range(2 * monitors.REFUSALS_AN_HOUR):
            with suppress(Refused):
                draft("risk")
        clock.advance(MINUTE)

    be_refused()
    alert = Alert.objects.get()
    for writer, status in (("board", "CLOSED"), ("runtime", "ACKNOWLEDGED")):
        with sql.refused(writer, "monitors_close_and_people_acknowledge"):
            sql.update(alert, status=status)
    acknowledge_alert(who("board"), alert=alert)
    with sql.refused("runtime", "alert_is_raised_once"):
        sql.copy(alert)
    clock.advance(timedelta(hours=23))
    assert statuses("REFUSALS") == ["ACKNOWLEDGED"]
    clock.advance(timedelta(hours=1))
    be_refused()
    assert statuses("REFUSALS") == ["CLOSED", "OPEN"]


def test_a_clean_verification_and_an_empty_queue_close_their_alerts(owner):
    claim = draft()
    turn_back(owner, claim, claim="Forged")
    verification.run()
    defer("generalize", agent=claim.created_by_id)
    owner("UPDATE procrastinate_events SET at = at - interval '2 hours'")
    assert raised() == ["JOBS", "VERIFICATION"]
    turn_back(owner, claim, claim=claim.claim)
    verification.run()
    owner("DELETE FROM procrastinate_jobs")
    raised()
    assert statuses("JOBS") == statuses("VERIFICATION") == ["CLOSED"]


def test_a_budget_alert_names_only_what_was_spent_and_closes_with_its_retrospective(browse):
    mission = active_mission(budget_money=50)
    part = active_project(mission, budget_money=60)
    task(mission=mission, budget_money=1)
    spend(task(project=part, budget_money=40), money="47.75")
    spend(task(mission=mission, budget_money=2), money=3)
    raised()
    assert Alert.objects.get().message == f"{mission.ref} has spent its budget: $50.75 of $50.00"
    assert f"Its mission, {mission.ref}, ran out" in browse("viewer").get(f"/r/{part.ref}/").text
    held("RETROSPECTIVE", mission)
    raised()
    assert statuses("BUDGET") == ["CLOSED"]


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
