"""A book's page, and what its version's page says of it."""

import json
from collections import defaultdict
from typing import Any

from django.db.models import Sum

from apps.core.models.artifacts import ArtifactDamaged
from apps.core.reads.panels import panel
from apps.portfolio import cycle
from apps.portfolio.limits import held_exposures
from apps.portfolio.models import Portfolio, PostTradeReport, Sleeve
from apps.portfolio.models.books import fall_from
from apps.portfolio.tripwires import tripwires_of
from apps.research.pages.charts import SCALE
from apps.strategy.models import Strategy, StrategyVersion

LINE = {"mode": "lines", "line": {"width": 1.5}}
# Formats of ticks and of hovers. A tick has the digits that tell it from the next, and no more.
SHARES, MONEY, GROWTH = (",.6~%", ",.2%"), (",.2~f", ",.2f"), (".6~f", ".4f")
DAYS_DRAWN, DAYS_COMPARED = 2000, 250


def _lines(times: Any, title: str, unit: tuple[str, str], **lines: Any) -> dict[str, Any]:
    ticks, hover = unit
    data = [
        {**LINE, "x": list(times), "y": [*map(float, values)], "name": name}
        for name, values in lines.items()
    ]
    # No more ticks than closes, or a few days would be marked in hours.
    axes = {
        "xaxis": {"nticks": min(len(times), 8)},
        "yaxis": {"title": {"text": title}, "tickformat": ticks, "hoverformat": hover},
    }
    return {"data": data, "layout": axes}


def growth_of(books: list[Portfolio]) -> dict[str, Any] | None:
    lines: list[dict[str, Any]] = []
    times: set[Any] = set()
    for book in books:
        days = dict(book.days.order_by("-bar").values_list("bar", "equity")[:DAYS_COMPARED])
        gains = [float(equity / book.initial_equity - 1) for equity in days.values()]
        lines += [{**LINE, "name": book.name, "x": list(days), "y": gains}] * bool(days)
        times |= days.keys()
    layout = {**_lines(times, "Since the start", SHARES)["layout"], "showlegend": True}
    return {"data": lines, "layout": layout} if lines else None


@panel(Portfolio, "portfolio/book.html")
def standing(request: Any, book: Portfolio) -> dict[str, Any]:
    today = book.today
    context = {
        "today": today,
        "halt": cycle.open_halt(book),
        "allocations": list(book.standing_allocations()),
        "agenda": f"Allocate {book.name}",
        **_history(book),
    }
    if today is None:
        return context
    columns = ("bar", "equity", "peak", "status", "snapshot__gross", "snapshot__net")
    times, equity, peaks, statuses, gross, net = zip(
        *book.days.order_by("-bar").values_list(*columns)[:DAYS_DRAWN], strict=True
    )
    growth = _lines(times, f"Equity, {book.base_currency}", MONEY, Equity=equity)
    missed = [
        (time, float(value))
        for time, value, status in zip(times, equity, statuses, strict=True)
        if status == "MISSED"
    ]
    marks = {
        "mode": "markers",
        "name": "Missed day",
        "marker": {"symbol": "x", "size": 9, "color": "var(--warn)"},
    }
    growth["data"].append(
        {**marks, "x": [time for time, _ in missed], "y": [value for _, value in missed]}
    )
    below_peak = _lines(
        times,
        "Below its peak",
        SHARES,
        Drawdown=[-each for each in map(fall_from, peaks, equity, strict=True)],
    )
    below_peak["data"][0].update(
        fill="tozeroy", fillcolor="#c98a1b26", line={"width": 1.5, "color": "var(--warn)"}
    )
    held, reports = held_exposures(today), PostTradeReport.objects.filter(order__portfolio=book)
    paid = reports.aggregate(costs=Sum("cost", default=0), slippage=Sum("slippage", default=0))
    positions = (
        book.positions.exclude(quantity=0).select_related("version").order_by("version", "symbol")
    )
    return {
        **context,
        "gain": float(today.equity / book.initial_equity - 1),
        "left_behind": sorted(
            {f.dataset.name for f in book.running(book.feeds()) if f.reach < today.bar}
        ),
        "missed": book.days.filter(status="MISSED").count(),
        "replayed": book.fills.filter(replayed=True).count(),
        "paid": paid,
        "slipped": abs(paid["slippage"]),
        "tripwires": tripwires_of(book),
        "equity_chart": growth,
        "drawdown_chart": below_peak,
        "exposure_chart": _lines(times, "Share of equity", SHARES, Gross=gross, Net=net),
        "positions": [(each, held[each.version_id, each.symbol]) for each in positions],
    }


def _history(book: Portfolio) -> dict[str, Any]:
    snapshot = book.snapshots.filter(day=None).select_related("correlations").order_by("id").last()
    try:
        history = json.loads(snapshot.correlations.read()) if snapshot else None
    except ArtifactDamaged as damage:
        return {"damage": damage}
    if not (snapshot and history):
        return {}
    versions = history["versions"]
    matrix = {
        "type": "heatmap",
        "x": versions,
        "y": versions,
        "z": history["correlation"],
        "colorscale": SCALE,
    }
    style = {
        "zmin": -1,
        "zmax": 1,
        "texttemplate": "%{z:.2f}",
        "xgap": 2,
        "ygap": 2,
        "showscale": False,
    }
    layout = {
        "hovermode": "closest",
        "xaxis": {"showgrid": False},
        "yaxis": {"showgrid": False, "autorange": "reversed"},
    }
    equity = [float(book.initial_equity) * (growth or 0) for growth in history["growth"]]
    return {
        "report": snapshot.correlations,
        "correlation_chart": len(versions) > 1
        and {"data": [{**matrix, **style}], "layout": layout},
        "backtest_chart": book.mode == "BACKTEST"
        and _lines(history["time"], f"Equity, {book.base_currency}", MONEY, Equity=equity),
    }


@panel(Strategy, "portfolio/against_backtest.html")
def of_its_leading_version(request: Any, strategy: Strategy) -> dict[str, Any] | None:
    version = strategy.leading_version
    return against_backtest(request, version) if version else None


@panel(StrategyVersion, "portfolio/against_backtest.html")
def against_backtest(request: Any, version: StrategyVersion) -> dict[str, Any] | None:
    by_book: dict[Portfolio, list[Sleeve]] = defaultdict(list)
    sleeves = (
        version.sleeves.select_related("day__portfolio").defer("prices", "scales").order_by("-id")
    )
    for sleeve in sleeves[:DAYS_DRAWN]:
        by_book[sleeve.day.portfolio].append(sleeve)
    if not by_book:
        return None
    charts = [
        (
            book,
            own[0],
            _lines(
                [s.day.bar for s in own],
                "Growth of 1",
                GROWTH,
                Book=[s.growth for s in own],
                Backtest=[s.backtest_growth for s in own],
            ),
        )
        for book, own in by_book.items()
    ]
    results = version.design.judged_results()
    promised = {
        name: results.filter(metric=name).last() for name in ("annual_return", "volatility")
    }
    return {"books": charts, "promised": promised, "version": version}
