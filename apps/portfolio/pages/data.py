"""The figures behind the charts that no list holds, as CSV."""

import csv
from collections.abc import Iterable
from typing import Any

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from apps.portfolio.models import Portfolio, Sleeve
from apps.portfolio.models.books import fall_from
from apps.strategy.models import StrategyVersion


def equity(request: Any, ref: str) -> HttpResponse:
    book = _found(Portfolio, request, ref)
    days = book.days.order_by("bar").values_list(
        "bar", "equity", "peak", "snapshot__gross", "snapshot__net"
    )
    rows = (
        (bar.isoformat(), level, peak, f"{fall_from(peak, level):.8f}", f"{gross:f}", f"{net:f}")
        for bar, level, peak, gross, net in days
    )
    return _csv(f"{book.ref}.csv", "bar equity peak drawdown gross net", rows)


def growth(request: Any, ref: str, version_ref: str) -> HttpResponse:
    book, version = _found(Portfolio, request, ref), _found(StrategyVersion, request, version_ref)
    sleeves = Sleeve.objects.filter(day__portfolio=book, version=version).order_by("id")
    figures = sleeves.values_list("day__bar", "growth", "backtest_growth")
    rows = ((bar.isoformat(), *rest) for bar, *rest in figures)
    return _csv(f"{book.ref}-{version.ref}.csv", "bar growth backtest_growth", rows)


def _found(model: Any, request: Any, ref: str) -> Any:
    if found := model.find(request.user, ref):
        return found
    raise Http404


def _csv(name: str, columns: str, rows: Iterable[Iterable[Any]]) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    response = HttpResponse(content_type="text/csv", headers=headers)
    csv.writer(response).writerows([columns.split(), *rows])
    return response
