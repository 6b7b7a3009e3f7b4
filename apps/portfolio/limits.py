"""How much of each proposal the limits leave room for."""

from collections import defaultdict
from datetime import datetime
from decimal import ROUND_DOWN, Decimal
from typing import Any, NamedTuple

from apps.core.database.lookup import prepared
from apps.portfolio.models import Portfolio, RiskAssessment, TradeProposal, TradingDay

SMALLEST_SHARE = Decimal("1e-8")
SCOPES = ("version", "strategy", "desk", "company")
# Shares of equity, by version and symbol.
Exposures = dict[tuple[int, str], Decimal]


class Limit(NamedTuple):
    subject: int
    scope: str
    max_gross: Decimal | None
    max_position: Decimal | None
    max_drawdown: Decimal | None
    since: datetime | None

    def on_gross(self) -> str:
        if self.scope == "version":
            return f"this book's share of the version's capacity, {self.max_gross:.1%} gross"
        return f"the {self.scope}'s limit of {self.max_gross:.1%} gross"


class Ceiling(NamedTuple):
    allowed: Decimal
    limits_applied: list[str]


def _rows(function: str, *arguments: int) -> list[Any]:
    places = ", ".join(["%s::bigint"] * len(arguments))
    return prepared(f"SELECT * FROM {function}({places})", arguments)


def limits_of(book_id: int, version_id: int) -> list[Limit]:
    """The narrowest scope first."""
    limits = map(Limit._make, _rows("mc_limits", book_id, version_id))
    return sorted(limits, key=lambda limit: SCOPES.index(limit.scope))


def priced(day: TradingDay) -> set[tuple[int, str]]:
    return set(_rows("mc_priced", day.pk))


def outgrown(day: TradingDay) -> list[int]:
    """The proposals that Risk allowed more than it could now."""
    return [proposal for (proposal,) in _rows("mc_outgrown", day.pk)]


def stopped_versions(day: TradingDay) -> dict[int, str]:
    """Each with what stopped it, in words."""
    question = """SELECT version_id, mc_stopped_by(%s::bigint, version_id)
        FROM portfolio_sleeve WHERE day_id = %s::bigint"""
    return {
        version: "its version's suspension or retirement" if by == version else "its desk's closure"
        for version, by in prepared(question, [day.portfolio_id, day.pk])
        if by
    }


def standing_assessments(day: TradingDay) -> dict[int, RiskAssessment]:
    rows = RiskAssessment.objects.filter(proposal__day=day).select_related("proposal")
    return {
        each.proposal_id: each for each in rows.order_by("proposal", "-id").distinct("proposal")
    }


def held_exposures(day: TradingDay) -> Exposures:
    return {(version, symbol): held for version, symbol, held, _ in _rows("mc_sizes", day.pk)}


def versions_over_a_limit(book: Portfolio, sizes: Exposures) -> set[int]:
    limits = {version: limits_of(book.pk, version) for version in {version for version, _ in sizes}}
    gross: dict[Limit, Decimal] = defaultdict(Decimal)
    for (version, _), size in sizes.items():
        for limit in limits[version]:
            gross[limit] += abs(size)
    return {
        version
        for (version, _), size in sizes.items()
        for limit in limits[version]
        if (limit.max_position is not None and abs(size) > limit.max_position)
        or (limit.max_gross is not None and gross[limit] > limit.max_gross)
    }


def ceilings(
    day: TradingDay, proposals: list[TradeProposal], at_most: dict[int, Decimal] | None = None
) -> dict[int, Ceiling]:
    """Each is cut to the limit on one position. Then all shrink alike into the room that is left.
    They start from what is desired, or from their size in `at_most`."""
    limits = {
        pk: limits_of(day.portfolio_id, pk) for pk in day.sleeves.values_list("version", flat=True)
    }
    # Whatever is not being traded stays on the book, and takes up room.
    taken = {(version, symbol): size for version, symbol, size, *_ in _rows("mc_standing", day.pk)}
    for each in proposals:
        del taken[each.version_id, each.symbol]
    sizes = {p.pk: abs((at_most or {}).get(p.pk, p.desired_exposure)) for p in proposals}
    applied: dict[int, list[str]] = defaultdict(list)
    stopped = stopped_versions(day)
    for each in proposals:
        if each.version_id in stopped and sizes[each.pk]:
            sizes[each.pk] = Decimal(0)
            applied[each.pk].append(stopped[each.version_id])
        for limit in limits[each.version_id]:
            if limit.max_position is not None and sizes[each.pk] > limit.max_position:
                sizes[each.pk] = limit.max_position
                applied[each.pk].append(
                    f"the {limit.scope}'s limit of {limit.max_position:.1%} on one position"
                )
    for limit in dict.fromkeys(
        each for scope in zip(*limits.values(), strict=True) for each in scope
    ):
        within = [
            each.pk for each in proposals if limit in limits[each.version_id] and sizes[each.pk]
        ]
        if limit.max_gross is None or not within:
            continue
        used = sum(abs(size) for (version, _), size in taken.items() if limit in limits[version])
        room, wanted = max(limit.max_gross - used, Decimal(0)), sum(sizes[pk] for pk in within)
        for pk in within if wanted > room else ():
            sizes[pk] = (sizes[pk] * room / wanted).quantize(SMALLEST_SHARE, ROUND_DOWN)
            applied[pk].append(limit.on_gross())
    return {
        p.pk: Ceiling(sizes[p.pk].copy_sign(p.desired_exposure) + 0, applied[p.pk])
        for p in proposals
    }
