"""Strategies and books, set up through real actions. The `trading` company starts with one of each."""

from functools import cache
from html import unescape
from urllib.parse import urlencode

import numpy as np
from django.utils.html import strip_tags

from apps.core.models import Company
from apps.org.actions.decisions import decide_in_meeting
from apps.org.actions.desks import propose_desk_closure
from apps.org.actions.meetings import take_turn
from apps.org.models import Meeting
from apps.portfolio.actions.books import allocate, open_book
from apps.portfolio.actions.restraints import set_limits
from apps.portfolio.actions.risk import assess_trades
from apps.portfolio.actions.trading import approve_trades, place_orders, propose_trades
from apps.research.actions.review import replicate
from apps.research.engine import worlds
from apps.strategy.actions import validating
from apps.strategy.actions.composing import compose_strategy, write_component
from apps.strategy.models import Strategy
from tests.support import cast, markets
from tests.support.cast import fresh, meeting, prices, who
from tests.support.forms import forms_in
from tests.support.jobs import work

BARS, MOMENTUM = 2000, "rank(close / ema(close, 40))"
STEPS = [
    ("trade", propose_trades),
    ("risk", assess_trades),
    ("trade", approve_trades),
    ("trade", place_orders),
]


@cache
def closes(seed=1):
    return markets.table(worlds.trending(np.random.default_rng(seed), 8, BARS + 60))


def store(table, name="trends", desk="EQUITIES"):
    bars = table.rename_axis(columns="symbol").stack().to_frame("close").assign(volume=10**7)
    dataset = prices(name, bars, desk)
    work()
    return dataset


def build():
    """The cast, with a version that has passed its gates and a simulation book that holds it."""
    cast.build()
    store(closes()[:BARS])
    version = tested(composed(name="Momentum"))
    replicate(who("valid"), target=version, cost_multiple=1.5)
    work()
    evaluated(version)
    allocated(book("Book"), version)


def momentum():
    return Strategy.objects.get(name="Momentum").versions.get(n=1)


def component(formula=MOMENTUM, kind="SIGNAL", **changes):
    origin = {"origin": "INVENTED", "cites": [Meeting.objects.earliest("id")]}
    terms = {"name": "Piece", "rationale": "Why", "desk": "EQUITIES", **origin, **changes}
    return write_component(who("strat"), kind=kind, formula=formula, **terms)


def composed(*components, **changes):
    terms = {
        "name": f"Strategy {Strategy.objects.count()}",
        "thesis": "So",
        "dataset": "trends",
        "otherwise": "SHORT",
    }
    return compose_strategy(
        who("strat"), components=[*components] or [component()], **{**terms, **changes}
    )


def tested(version, **gates):
    validating.register_gates(who("valid"), version=version, **gates)
    validating.test_version(who("strat"), version=version)
    work()
    return fresh(version)


tested.__test__ = False


def evaluated(version):
    validating.evaluate_gates(who("valid"), version=version)
    work()
    return fresh(version)


def committee(version, heard=("risk", "audit"), **decision):
    sitting = meeting(
        "strat", type="STRATEGY_COMMITTEE", about=version, participants=["risk", "audit"]
    )
    for speaker in heard:
        take_turn(who(speaker), meeting=sitting, body="Here")
    return decide_in_meeting(
        who("strat"), meeting=sitting, rationale="So", **{"outcome": "APPROVED", **decision}
    )


def validated(version):
    committee(version)
    return validating.promote_version(who("strat"), version=version)


def book(name, mode="SIMULATION", **changes):
    return open_book(who("pm"), name=name, mode=mode, **changes)


def allocated(portfolio, version, weight="1"):
    allocate(
        who("pm"),
        meeting=meeting("pm", about=portfolio),
        version=version,
        weight=weight,
        rationale="So",
    )
    work()
    return portfolio


def close_desk(desk="EQUITIES"):
    return cast.carried(propose_desk_closure, desk=desk)


def plan_desk(**limits):
    return cast.vote("board", cast.desk_proposal(desk="EQUITIES", **limits))


def limit(subject=None, **limits):
    return set_limits(who("risk"), subject=subject or Company.objects.get(), reason="So", **limits)


def next_day(portfolio, bars=1, table=None):
    """Bring in more FORWARD bars."""
    table, last = closes() if table is None else table, momentum().dataset.latest_version().last
    start = table.index.searchsorted(last.replace(tzinfo=None), "right")
    store(table[start : start + bars])
    return portfolio.today


def worked(day, steps=4):
    for actor, action in STEPS[:steps]:
        if action.is_offered(who(actor), fresh(day)):
            action(who(actor), day=day)
    return fresh(day)


def holding_all(**changes):
    """A book of its own, and its version that holds four symbols equally."""
    version = tested(composed(component("close > 0"), symbols=["S0, S1, S2, S3"], **changes))
    return allocated(book("Holder"), version), version


def form_of(client, action, **subject):
    """The address of an action's form, and the form as it opens."""
    url = f"/do/{action}/?{urlencode({name: each.ref for name, each in subject.items()})}"
    return url, form_at(client, url)


def form_at(client, url):
    path = url.partition("?")[0]
    forms = forms_in(client.get(url).text)
    return next(each for each in forms if each.attributes.get("action", "").startswith(path))


def words_on(client, record):
    return " ".join(unescape(strip_tags(client.get(record.get_absolute_url()).text)).split())
