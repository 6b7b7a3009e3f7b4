"""Bring books into line with a limit, a closure or a stop that has come since their last step.

The database refuses an order or a fill beyond those either way. This cancels what can no longer
fill, and hands the day back to whoever must act.
"""

from apps.portfolio import cycle, tripwires
from apps.portfolio.models import Portfolio


def review(book: Portfolio) -> None:
    tripwires.halt_if_tripped(book.lock())
    cycle.cancel_unfounded_orders(book)
    cycle.move_on(book)


def lock_books() -> list[Portfolio]:
    return list(Portfolio.objects.order_by("id").select_for_update(no_key=True))


def review_every_book() -> None:
    for book in lock_books():
        review(book)
