from procrastinate.contrib.django import app

from apps.core.acting import software_writes
from apps.core.jobs import PATIENTLY
from apps.portfolio import cycle
from apps.portfolio.models import Portfolio


@app.task(name="advance_book", retry=PATIENTLY)
def advance_book(book: int) -> None:
    from apps.portfolio import broker

    broker.advance(Portfolio.objects.get(pk=book))


@app.task(name="withdraw_version", retry=PATIENTLY)
def withdraw_version(version: int) -> None:
    """A job, because a book is locked before its versions and never after."""
    for book in Portfolio.objects.filter(allocations__version=version).distinct():
        with software_writes("withdraw_version"):
            cycle.cancel_unfounded_orders(book.lock())
            cycle.move_on(book)
