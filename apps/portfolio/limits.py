"""How much of each proposal the limits leave room for."""

from collections import defaultdict
from decimal import ROUND_DOWN, Decimal
from typing import NamedTuple

from django.db import connection

from apps.portfolio.models import RiskAssessment, TradeProposal, TradingDay

SMALLEST_SHARE = Decimal("1e-8")


class Limit(NamedTuple):
    subject: int
    scope: str
    max_gross: Decimal | None
    max_position: Decimal | None
    max_drawdown: Decimal | None


class Ceiling(NamedTuple):
    allowed: Decimal
    limits_applied: list[str]


def limits_of(version_id: int) -> list[Limit]:
    """The narrowest scope first."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM mc_limits(%s)", [version_id])
        return sorted(
            map(Limit._make, cursor.fetchall()), key=lambda limit: limit.scope, reverse=True
        )


def standing_assessments(day: TradingDay) -> dict[int, RiskAssessment]:
    rows = RiskAssessment.objects.filter(proposal__day=day).select_related("proposal")
    return {
        each.proposal_id: each for each in rows.order_by("proposal", "-id").distinct("proposal")
    }


def held_exposures(day: TradingDay) -> dict[tuple[int, str], Decimal]:
    """By version and symbol, at that day's prices."""
    sleeves = {each.version_id: each for each in day.sleeves.all()}
    positions = day.portfolio.positions.exclude(quantity=0)
    return {
        (p.version_id, p.symbol): p.holding.value(sleeves[p.version_id].price(p.symbol))
        / max(day.equity, Decimal(1))
        for p in positions
    }


def ceilings(day: TradingDay, proposals: list[TradeProposal]) -> dict[int, Ceiling]:
    """Each is cut to the limit on one position. Then all shrink alike into the room that is left."""
    limits = {pk: limits_of(pk) for pk in day.sleeves.values_list("version", flat=True)}
    # Whatever is not being traded stays on the book, and takes up room.
    taken, own = held_exposures(day), {each.pk for each in proposals}
    for pk, assessment in standing_assessments(day).items():
        if pk not in own and assessment.decision in ("ALLOW", "SHRINK"):
            taken[assessment.proposal.version_id, assessment.proposal.symbol] = (
                assessment.allowed_exposure
            )
    for each in proposals:
        taken.pop((each.version_id, each.symbol), None)
    sizes = {each.pk: abs(each.desired_exposure) for each in proposals}
    applied: dict[int, list[str]] = defaultdict(list)
    for each in proposals:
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
            applied[pk].append(f"the {limit.scope}'s limit of {limit.max_gross:.1%} gross")
    return {
        p.pk: Ceiling(sizes[p.pk].copy_sign(p.desired_exposure) + 0, applied[p.pk])
        for p in proposals
    }
