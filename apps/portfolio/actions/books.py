from decimal import Decimal
from typing import Annotated

from pydantic import Field

from apps.core.jobs import defer
from apps.core.models import Principal
from apps.core.refusals import Refused
from apps.core.writes.actions import action, after
from apps.core.writes.conditions import when
from apps.core.writes.forms import Percent
from apps.core.writes.inputs import Flag, Input, Line, Matching, Prose
from apps.org.actions.decisions import decide_in_meeting
from apps.org.models import Meeting
from apps.portfolio.models import Allocation, Portfolio
from apps.research.actions.data import store_dataset
from apps.research.models import Dataset
from apps.strategy import lifecycle
from apps.strategy.models import StrategyVersion

Fraction = Annotated[Decimal, Field(ge=0, le=1, decimal_places=8), Percent()]


class OpenBook(Input):
    name: Line
    mode: Portfolio.Mode
    """A backtest replays TRAIN and DEV. A simulation runs any tested version forward. Paper takes
    validated versions only. None moves real money."""
    initial_equity: Annotated[Decimal, Field(ge=100, le=10**13, decimal_places=2)] = Decimal(
        1_000_000
    )
    base_currency: Annotated[
        str, Matching(r"^[A-Z]{3,5}$", "Write its code in capitals, such as USD")
    ] = "USD"
    """The currency that its prices are in. Nothing is converted, so books that share prices share it."""
    constraints: Prose | None = None

    folded = "base_currency constraints"


@action("Open a book", needs="portfolio.Portfolio:add")
def open_book(actor: Principal, data: OpenBook) -> Portfolio:
    """Start a portfolio. A meeting about it then allocates its equity to versions."""
    return Portfolio.objects.create(**data.model_dump(exclude_none=True))


class Allocate(Input):
    meeting: Meeting
    """One that you chair, about the book."""
    version: StrategyVersion
    weight: Fraction
    """Its share of the book's equity. At 0, its positions are closed."""
    rationale: Prose
    close: Annotated[Flag, Field(title="Close the meeting")] = True


def _may_decide(actor: Principal, meeting: Meeting) -> Refused | None:
    return decide_in_meeting.refusal_for(actor, "") or decide_in_meeting.refusal_on(actor, meeting)


IS_ABOUT_A_BOOK = when(
    lambda _, meeting: Portfolio.objects.filter(pk=meeting.about_id or 0).exists(),
    "Convene a meeting that is about the book.",
)


@action(
    "Allocate",
    needs="portfolio.Allocation:add",
    on="meeting",
    requires=[IS_ABOUT_A_BOOK, _may_decide],
)
def allocate(actor: Principal, data: Allocate) -> Portfolio:
    """Decide, as chair, what share of the book a version gets. It counts from the book's next bar."""
    book = Portfolio.objects.get(pk=data.meeting.about_id or 0)
    decision = decide_in_meeting.as_step(
        actor,
        meeting=data.meeting,
        subject=f"Allocate {data.weight:.1%} of {book.ref} to {data.version.ref}",
        outcome="APPROVED",
        rationale=data.rationale,
        close=data.close,
    )
    book.lock()
    version = data.version.lock()
    allocation = Allocation.objects.create(
        portfolio=book, version=version, weight=data.weight, decision=decision
    )
    if book.mode == Portfolio.Mode.PAPER and data.weight:
        lifecycle.move_if_open(version, "PAPER_TRADING", by=actor, because=allocation)
    defer("advance_book", book=book.pk)
    # Each paper book's share of the version's capacity has changed, and so may a stop.
    defer("withdraw_version", version=version.pk)
    return book


@after(store_dataset)
def newer_prices_move_the_books(dataset: Dataset) -> None:
    holding = {"version__dataset__desk": dataset.desk_id, "version__dataset__name": dataset.name}
    for book in Allocation.objects.filter(**holding).values_list("portfolio", flat=True).distinct():
        defer("advance_book", book=book)
