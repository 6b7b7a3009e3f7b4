import subprocess
from datetime import timedelta

import pytest

from apps.missions.actions.payments import add_payment_profile, change_payment_profile
from apps.missions.models import PaymentProfile
from apps.missions.spend import spend_of
from company.client import Problem
from company.postgres import binaries
from tests.support import databases
from tests.support.cast import active_mission, refused, who

IBAN, SPACED = "DE89370400440532013000", "de89 3704 0044 0532 0130 00"
TERMS = {"label": "Data", "payee": "Vendor", "amount": "300", "schedule": "QUARTERLY"}


def holds_it(text):
    return "370400440532" in text.replace(" ", "")


def test_no_dump_page_or_reply_holds_an_iban(api, browse, db, caplog):
    board, person = api("board"), browse("board")
    replies = [board.act("add_payment_profile", iban=SPACED, **TERMS)]
    for client, changes in (
        (board, {"amount": "-1"}),
        (board, {"label": f"Pay {IBAN}"}),
        (board, {"account": IBAN}),
        (api("quant"), {}),
    ):
        with pytest.raises(Problem) as caught:
            client.act("add_payment_profile", **{**TERMS, "iban": IBAN, **changes})
        replies.append(caught.value)
    profile = PaymentProfile.objects.get()
    assert board.search(IBAN) == []
    replies += [board.record(profile.ref), board.events(limit=100), board.page("paymentprofile")]
    pages = [person.get(path).text for path in (f"/r/{profile.ref}/", "/missions/")]
    assert all("DE•• •••• 3000" in page for page in pages)
    programs = binaries.find(databases.cluster.home, None, {})
    dump = subprocess.run(
        [programs / "pg_dump", databases.cluster.url(databases.OWNER, db)],
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    assert "DE•• •••• 3000" in dump
    assert not any(holds_it(str(each)) for each in (dump, caplog.text, *pages, *replies))


def test_an_iban_is_checked_and_cannot_be_stored_in_clear(db, sql):
    with refused("INVALID_INPUT"):
        add_payment_profile(who("board"), iban=IBAN[:-1] + "1", **TERMS)
    profile = add_payment_profile(who("board"), iban=IBAN, **TERMS)
    for column in ("iban_sealed", "iban_masked"):
        with sql.refused("board", "iban_is_never_in_clear"):
            sql.copy(profile, **{column: IBAN})


def test_the_operators_command_decrypts_it(db, command):
    profile = add_payment_profile(who("board"), iban=SPACED, **TERMS)
    assert command.run("show_iban", profile.ref).strip() == IBAN


def test_active_profiles_add_up_to_a_monthly_cost(browse):
    add_payment_profile(who("board"), iban=IBAN, **TERMS)
    add_payment_profile(who("board"), iban=IBAN, **TERMS)
    paused = add_payment_profile(who("board"), iban=IBAN, **TERMS)
    change_payment_profile(who("board"), profile=paused, status="PAUSED")
    assert browse("viewer").get("/missions/").context["monthly"] == [("EUR", 200)]


def test_a_recurring_cost_stays_a_monthly_rate_and_is_never_paid_or_charged(clock, browse):
    mission = active_mission(budget_money=10)
    profile = add_payment_profile(who("board"), iban=IBAN, **TERMS)
    for _ in range(2):
        clock.advance(timedelta(days=92))
        assert "100.00 EUR a month" in browse("viewer").get("/missions/").text
    assert (profile.record.events.count(), spend_of(mission).money.charged) == (1, 0)
    change_payment_profile(who("board"), profile=profile, status="ENDED")
    clock.advance(timedelta(days=92))
    assert browse("viewer").get("/missions/").context["monthly"] == []


def test_a_wrong_currency_is_explained(db):
    with refused("INVALID_INPUT", "three letters, such as EUR"):
        add_payment_profile(who("board"), iban=IBAN, currency="€", **TERMS)
