"""Snapshots of what a book holds, each with its versions' correlations on TRAIN and DEV."""

import json
from collections import defaultdict
from decimal import Decimal

from apps.core.acting import software_writes
from apps.portfolio.limits import SMALLEST_SHARE, held_exposures
from apps.portfolio.models import Portfolio, TradingDay
from apps.research import runner


def measure_allocations(book: Portfolio) -> None:
    if book.is_measured():
        return
    allocations = list(book.standing_allocations())
    weights = [each.weight_in_force for each in allocations]
    measured = runner.history([each.version.design for each in allocations], [*map(float, weights)])
    with software_writes("measure_book", by="broker"):
        if list(book.lock().standing_allocations()) != allocations:
            raise RuntimeError(
                "It has been allocated again meanwhile. The job will be tried again."
            )
        report = runner.keep_history(
            {**measured, "versions": [each.version.ref for each in allocations]}, "book.json"
        )
        book.snapshots.create(
            gross=sum(weights), net=sum(weights), concentration=max(weights), correlations=report
        )


def take_snapshot(day: TradingDay) -> None:
    report = day.portfolio.snapshots.filter(day=None).latest("id").correlations
    history, held = json.loads(report.read()), held_exposures(day)
    betas = dict(zip(history["versions"], history["beta"], strict=True))
    by_desk: dict[str, float] = defaultdict(float)
    by_factor: dict[str, float] = defaultdict(float)
    by_symbol: dict[str, Decimal] = defaultdict(Decimal)
    for sleeve in day.sleeves.select_related("version__strategy__desk", "dataset"):
        own = {
            symbol: size for (version, symbol), size in held.items() if version == sleeve.version_id
        }
        by_desk[sleeve.version.strategy.desk.name] += float(sum(map(abs, own.values())))
        by_factor[sleeve.dataset.name] += float(sleeve.weight) * (
            betas.get(sleeve.version.ref) or 0
        )
        for symbol, size in own.items():
            by_symbol[symbol] += size
    totals = {
        "gross": sum(map(abs, held.values())),
        "net": sum(held.values()),
        "concentration": max(map(abs, by_symbol.values()), default=0),
    }
    day.portfolio.snapshots.create(
        day=day,
        correlations=report,
        by_desk={name: round(size, 4) for name, size in by_desk.items()},
        by_factor={name: round(beta, 4) for name, beta in by_factor.items()},
        **{name: Decimal(total).quantize(SMALLEST_SHARE) for name, total in totals.items()},
    )
