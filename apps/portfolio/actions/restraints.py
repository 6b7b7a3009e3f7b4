"""Limits and halts."""

from decimal import Decimal
from typing import Annotated, Any

from django.db.models import QuerySet
from pydantic import Field

from apps.core.models import Entity, Principal, Record
from apps.core.writes.actions import Outcome, action, after
from apps.core.writes.conditions import may_change, of_kind, passes, when
from apps.core.writes.forms import Percent
from apps.core.writes.inputs import Input, Prose
from apps.org.actions.board import cast_vote
from apps.org.models import OrgChange
from apps.portfolio import cycle, review
from apps.portfolio.actions.risk import OfEquity
from apps.portfolio.models import Halt, Order, Portfolio, RiskLimit, TradingDay
from apps.portfolio.models.risk import LIMITED

LIMITS = ("max_gross", "max_position", "max_drawdown")


class SetLimits(Input):
    subject: Record
    """The company, a desk or a strategy."""
    max_gross: Annotated[OfEquity, Field(title="Gross exposure")] = None
    """As a share of each book's equity. Blank is no limit, beyond the desk's plan."""
    max_position: Annotated[OfEquity, Field(title="Any one position")] = None
    """As a share of each book's equity. Blank is no limit."""
    max_drawdown: Annotated[
        Decimal | None, Field(gt=0, le=1, decimal_places=8, title="Drawdown"), Percent()
    ] = None
    """The fall from its peak at which a book is halted. Blank is no limit, beyond the desk's plan."""
    reason: Prose

    @classmethod
    def current(cls, subject: Record) -> dict[str, Any]:
        standing = RiskLimit.objects.filter(subject=subject.pk).order_by("id").last()
        return {name: getattr(standing, name, None) for name in LIMITS}


@action(
    "Set risk limits",
    needs="portfolio.RiskLimit:add",
    on="subject",
    requires=[of_kind(*LIMITED)],
    lock=lambda *_: review.lock_books(),
)
def set_limits(actor: Principal, data: SetLimits) -> Outcome:
    """Replace all the limits of the company, a desk or a strategy. They hold in every book at once:
    orders beyond them are cancelled, and trades that no longer fit go back to Risk."""
    watched: dict[str, QuerySet] = {
        "Books halted": Halt.objects.filter(cleared_at=None),
        "Orders cancelled": Order.objects.filter(status=Order.Status.CANCELLED),
        "Days sent back to Risk": TradingDay.objects.filter(status="TO_ASSESS"),
    }
    limit = RiskLimit.objects.create(**dict(data))
    review.review_every_book()
    effects = [
        f"{words}: {count}."
        for words, rows in watched.items()
        if (count := rows.filter(updated_at__gt=limit.created_at).count())
    ]
    return Outcome(limit, warning=" ".join(["The limits are set.", *effects]) if effects else "")


@after(cast_vote)
def books_follow_their_desks(decided: Entity) -> None:
    if isinstance(decided, OrgChange) and decided.desk_id and decided.status == "APPLIED":
        review.review_every_book()


class HaltBook(Input):
    book: Portfolio
    reason: Prose


@action(
    "Halt",
    needs="portfolio.Halt:add",
    on="book",
    requires=[
        passes(
            Halt, "halt_is_of_a_book_that_trades", adding=lambda _, book: {"portfolio_id": book.pk}
        ),
        when(
            lambda _, book: not cycle.open_halt(book),
            "This book is halted already.",
            "ALREADY_EXISTS",
            "halted_once",
        ),
    ],
)
def halt_book(actor: Principal, data: HaltBook) -> Halt:
    """Stop this book at once. Its open orders are cancelled, and its positions stay as they are."""
    return cycle.halt(data.book, data.reason)


class ClearHalt(Input):
    halt: Halt
    reason: Prose

    @classmethod
    def relies_on(cls, halt: Halt) -> dict[str, Any]:
        today = halt.portfolio.today
        return {"drawdown": today and today.show_drawdown()}


@action(
    "Clear the halt",
    needs="portfolio.Halt:clear",
    on="halt",
    requires=[may_change("a_person_clears_a_halt", to=lambda *_: {"cleared_reason": "Given"})],
    lock=lambda _, halt: (halt.portfolio.lock(), halt.lock()),
)
def clear_halt(actor: Principal, data: ClearHalt) -> Outcome:
    """Let the book trade again. If a drawdown halted it, that drawdown's limit then counts from
    where it stands now. Clearing any other halt moves no limit."""
    data.halt.update(cleared_reason=data.reason)
    review.review(data.halt.portfolio)
    again = cycle.open_halt(data.halt.portfolio)
    warning = again and f"It is cleared, but {again.ref} halts the book again. {again.reason}"
    return Outcome(data.halt.lock(), warning=warning or "")
