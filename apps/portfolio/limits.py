"""How much of each proposal the limits leave room for."""

from collections import defaultdict
from decimal import ROUND_DOWN, Decimal
from typing import Any, NamedTuple

from apps.core.database.lookup import prepared
from apps.portfolio.models import RiskAssessment, TradeProposal, TradingDay
from apps.strategy.models.versions import STOPPED

SMALLEST_SHARE = Decimal("1e-8")
# Shares of equity, by version and symbol.
Exposures = dict[tuple[int, str], Decimal]


class Limit(NamedTuple):
    subject: int
    scope: str
    max_gross: Decimal | None
    max_position: Decimal | None
    max_drawdown: Decimal | None


class Ceiling(NamedTuple):
    allowed: Decimal
    limits_applied: list[str]


def _rows(function: str, argument: int) -> list[Any]:
    return prepared(f"SELECT * FROM {function}(%s::bigint)", [argument])


def limits_of(version_id: int) -> list[Limit]:
    """The narrowest scope first."""
    limits = map(Limit._make, _rows("mc_limits", version_id))
    return sorted(limits, key=lambda limit: ("strategy", "desk", "company").index(limit.scope))


def priced(day: TradingDay) -> set[tuple[int, str]]:
    return set(_rows("mc_priced", day.pk))


def stopped_versions(day: TradingDay) -> set[int]:
    return set(day.sleeves.filter(version__state__in=STOPPED).values_list("version", flat=True))


def standing_assessments(day: TradingDay) -> dict[int, RiskAssessment]:
    rows = RiskAssessment.objects.filter(proposal__day=day).select_related("proposal")
    return {
        each.proposal_id: each for each in rows.order_by("proposal", "-id").distinct("proposal")
    }


def held_exposures(day: TradingDay) -> Exposures:
    return {(version, symbol): size for version, symbol, size in _rows("mc_held", day.pk)}


def versions_over_a_limit(sizes: Exposures) -> set[int]:
    limits = {version: limits_of(version) for version in {version for version, _ in sizes}}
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
    limits = {pk: limits_of(pk) for pk in day.sleeves.values_list("version", flat=True)}
    # Whatever is not being traded stays on the book, and takes up room.
    taken = {(version, symbol): size for version, symbol, size, _ in _rows("mc_standing", day.pk)}
    for each in proposals:
        del taken[each.version_id, each.symbol]
    sizes = {p.pk: abs((at_most or {}).get(p.pk, p.desired_exposure)) for p in proposals}
    applied: dict[int, list[str]] = defaultdict(list)
    stopped = stopped_versions(day)
    for each in proposals:
        if each.version_id in stopped and sizes[each.pk]:
            sizes[each.pk] = Decimal(0)
            applied[each.pk].append("its version's suspension or retirement")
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
