from collections.abc import Iterable

from procrastinate.contrib.django import app

from apps.core.acting import software_writes
from apps.core.jobs import PATIENTLY, each_minute
from apps.portfolio.models import Order, Portfolio, TradingDay
from apps.portfolio.models.books import STEPS
from apps.portfolio.review import review


@app.task(name="advance_book", retry=PATIENTLY)
def advance_book(book: int) -> None:
    from apps.portfolio import broker

    broker.advance(Portfolio.objects.get(pk=book))


@app.task(name="withdraw_version", retry=PATIENTLY)
def review_books_of(version: int) -> None:
    """A job, because a book is locked before its versions and never after."""
    _review_each(Portfolio.objects.filter(allocations__version=version).distinct())


@each_minute
def review_busy_books() -> None:
    """For what no action announces, such as a limit that was written in SQL."""
    ordering = Order.objects.filter(status=Order.Status.SUBMITTED).values("portfolio")
    working = TradingDay.objects.filter(status__in=STEPS).exclude(status="HALTED")
    _review_each(Portfolio.objects.filter(pk__in=ordering.union(working.values("portfolio"))))


def _review_each(books: Iterable[Portfolio]) -> None:
    for book in books:
        with software_writes("review_book"):
            review(book)
