from procrastinate.contrib.django import app

from apps.core.jobs import PATIENTLY
from apps.portfolio.models import Portfolio


@app.task(name="advance_book", retry=PATIENTLY)
def advance_book(book: int) -> None:
    from apps.portfolio import broker

    broker.advance(Portfolio.objects.get(pk=book))
