"""Check a design against a dataset's coverage. It reads no price, so it is free and shows no result."""

from dataclasses import asdict, dataclass, replace
from statistics import median
from typing import Any

from django.db.models import Sum

from apps.core.refusals import Invalid
from apps.org.models import Desk
from apps.research.engine import formula
from apps.research.engine.spec import FORMULAS, BadSpec, Spec
from apps.research.engine.verdict import FEWEST_BARS, confirming_bar, power
from apps.research.models import Dataset, Hypothesis, Registration

EFFECTS_SHOWN = (0.5, 1.0, 1.5, 2.0, 3.0)
# With more bars a year than this, a dataset has some on weekends or several a day.
WEEKDAYS_AT_MOST = 300
LEAST_SHARE_OF_CALENDAR = 0.6


def on_dataset(dataset: Dataset, symbols: list[str], desk: Desk) -> dict[str, Any]:
    """The terms of a spec that its data and its desk's calendar fix."""
    if dataset.window is None:
        raise Invalid({"dataset": "It has too few bars to be split. Import a longer history."})
    risky = sorted(symbol for symbol, own in dataset.coverage.items() if not own["cash_like"])
    symbols = symbols or risky or sorted(dataset.coverage)
    if unknown := set(symbols) - dataset.coverage.keys():
        known = ", ".join(sorted(dataset.coverage)[:30])
        raise Invalid({"symbols": f"{min(unknown)} is not among this dataset's symbols: {known}."})
    if len(symbols) > 1 and (cash := set(symbols) - set(risky)):
        problem = f"{min(cash)} behaves like cash, and its interest would pass for an effect."
        raise Invalid({"symbols": f"{problem} Leave it out: what is not invested is cash already."})
    calendar = dataset.coverage[symbols[0]] if len(symbols) == 1 else dataset.calendar
    periods = calendar["periods_per_year"] or 0
    cuts = ("dev_start", "sealed_start", "sealed_end")
    return {
        "symbols": symbols,
        "benchmark": f"Holding {symbols[0] if len(symbols) == 1 else 'every listed symbol equally'}",
        "periods_per_year": periods,
        "weekdays_only": desk.closes_at_weekends and periods > WEEKDAYS_AT_MOST,
        "data_fingerprint": dataset.fingerprint,
        "window": {name: getattr(dataset.window, name).isoformat() for name in cuts},
    }


def on_desk(desk: Desk) -> dict[str, Any]:
    assert desk.plan, "A desk that has been open has a plan."
    terms = ("cost_bps", "max_gross_exposure", "capital", "max_participation")
    return {name: getattr(desk.plan, name) for name in terms}


def check(spec: Spec, dataset: Dataset) -> dict[str, int]:
    """Raise `Invalid`, or say how many bars each split has for it."""
    try:
        spec.check()
    except BadSpec as error:
        raise Invalid({error.field: str(error)}) from error
    covered = {symbol: dataset.coverage[symbol] for symbol in spec.symbols}
    if all(own["delisted"] or not any(own["bars"].values()) for own in covered.values()):
        raise Invalid(
            {"symbols": "None of them is listed at the end of DEV, so nothing could be judged."}
        )
    reads = {name: spec.uses(name) & {*formula.PRICES} for name in (*FORMULAS, "control")}
    for symbol, own in covered.items():
        if day := own["not_positive_on"]:
            problem = f"{symbol} closed at or below zero on {day}; no return spans that."
            raise Invalid({"symbols": problem})
        for name, series in reads.items():
            if missing := series - {*own["series"]}:
                raise Invalid({name: f"{symbol} has no {' or '.join(sorted(missing))} series."})
    usable = {
        split: max(own["bars"][split] for own in covered.values()) for split in ("TRAIN", "DEV")
    }
    usable["TRAIN"] = max(usable["TRAIN"] - spec.warm_up, 0)
    for split, bars in usable.items():
        if bars < FEWEST_BARS:
            problem = f"The design has {bars} usable bars in {split}, and needs {FEWEST_BARS}."
            raise Invalid({"dataset": f"{problem} Use shorter windows or a longer history."})
    rates = [own["periods_per_year"] for own in covered.values() if own["periods_per_year"]]
    if median(rates) < LEAST_SHARE_OF_CALENDAR * spec.periods_per_year:
        raise Invalid(
            {
                "symbols": f"Most have about {median(rates):.0f} bars a year, and the dataset has bars at "
                f"{spec.periods_per_year:.0f} times a year. Symbols that are traded together need "
                "the same bar times. Name one, or import them so."
            }
        )
    return usable


def declared_by(*families: int) -> int:
    designs = Registration.objects.filter(hypothesis__family__in=families)
    return designs.aggregate(cells=Sum("declared_cells", default=0))["cells"]


def chances(
    spec: Spec, dataset: Dataset, bar: float, dev_error: float | None = None
) -> dict[float, float]:
    """The chance of confirmation for each of some true effects."""
    calendar = dataset.calendar
    errors = [
        (calendar["periods_per_year"] / max(calendar[s], 1)) ** 0.5 for s in ("DEV", "SEALED")
    ]
    wider = max((dev_error or 0) / errors[0], 1)
    dev, sealed = (wider * error for error in errors)
    return {
        each: round(power(each, spec.minimum_effect, dev, sealed, bar), 3) for each in EFFECTS_SHOWN
    }


@dataclass(frozen=True)
class Preflight:
    hypothesis: Hypothesis
    dataset: Dataset
    spec: Spec
    kind: str
    declared_cells: int
    usable_bars: dict[str, int]

    def with_trials(self, *families: int) -> Preflight:
        trials = self.declared_cells + declared_by(*families)
        return replace(self, spec=replace(self.spec, trials=trials))

    def summary(self) -> dict[str, Any]:
        assert self.dataset.window, "It has been checked."
        queries = self.dataset.window.queries.count()
        bar = confirming_bar(queries + 1)
        can_confirm = self.kind == Registration.Kind.CONFIRMATORY
        variability = self.hypothesis.expected_variability
        odds = chances(self.spec, self.dataset, bar, variability) if can_confirm else {}
        return {
            "kind": self.kind,
            "spec": asdict(self.spec),
            "cells": len(self.spec.cells),
            "usable_bars": self.usable_bars,
            "sealed_queries_made": queries,
            "standard_errors_needed": round(bar, 3),
            "power": [{"true_effect": each, "chance": chance} for each, chance in odds.items()],
        }
