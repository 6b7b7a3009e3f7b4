from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from apps.core.models import Company
from apps.core.reads.listings import LISTINGS, newest
from apps.org.models import Desk
from apps.portfolio.models import Halt, Order, Portfolio, RiskAssessment, RiskLimit, TradingDay
from apps.portfolio.pages.books import growth_of

SHOWN, BOOKS_DRAWN = 10, 4


def trading(request: Any) -> HttpResponse:
    books = list(Portfolio.visible_to(request.user).order_by("-id")[:50])
    latest = (
        TradingDay.objects.filter(portfolio__in=books)
        .order_by("portfolio", "-bar")
        .distinct("portfolio")
    )
    days = {day.portfolio_id: day for day in latest}
    rows = [
        (book, day := days.get(book.pk), day and float(day.equity / book.initial_equity - 1))
        for book in books
    ]
    orders = newest(Order, request.user, SHOWN)
    return render(
        request,
        "portfolio/room.html",
        {"books": rows, "orders": orders, "chart": growth_of(books[:BOOKS_DRAWN])},
    )


def risk(request: Any) -> HttpResponse:
    reader = request.user
    standing = RiskLimit.objects.order_by("subject", "-id").distinct("subject").values("pk")
    halts, assessments = (
        Halt.visible_to(reader).order_by("-id"),
        RiskAssessment.visible_to(reader).order_by("-id"),
    )
    context = {
        "halted": halts.filter(cleared_at=None).select_related("portfolio"),
        "counts": {
            name: assessments.filter(decision=name).count() for name in ("SHRINK", "VETO", "HALT")
        },
        "company": Company.objects.get(),
        "limits": RiskLimit.visible_to(reader)
        .filter(pk__in=standing)
        .select_related("subject")
        .order_by("subject"),
        "desks": Desk.visible_to(reader)
        .filter(status__in=Desk.OPEN)
        .select_related("plan")
        .order_by("id"),
        "interventions": LISTINGS[RiskAssessment].table(
            assessments.exclude(decision="ALLOW"), SHOWN
        ),
        "halts": LISTINGS[Halt].table(halts.exclude(cleared_at=None), SHOWN),
    }
    return render(request, "portfolio/risk.html", context)
