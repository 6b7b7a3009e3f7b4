"""What agents and org changes are measured on. All of it derives from the record; none is profit."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import fmean
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from apps.core.reads.cells import NO_DATA, number, percent


@dataclass(frozen=True)
class Window:
    start: datetime
    end: datetime
    # Principals' ids. None is the whole company.
    who: list[int] | None = None

    def of(self, rows: Any, by: str = "created_by", at: str = "created_at") -> QuerySet:
        within = rows.filter(**{f"{at}__gte": self.start, f"{at}__lt": self.end})
        return within if self.who is None else within.filter(**{f"{by}__in": self.who})


Measure = Callable[[Window], float | None]
Forecasts = Callable[[Window], list[tuple[float, bool]]]


@dataclass(frozen=True)
class Metric:
    label: str
    better: str
    measure: Measure

    def show(self, value: float | None) -> str:
        if value is not None and self.label.startswith("Share"):
            return percent(value)
        return number(value).removesuffix(".00") if value is not None else NO_DATA


METRICS: dict[str, Metric] = {}
_forecast_sources: list[Forecasts] = []


def metric(name: str, label: str, better: str) -> Callable[[Measure], Measure]:
    """Register `function(window)`, which gives None where there is nothing to measure."""

    def register(measure: Measure) -> Measure:
        METRICS[name] = Metric(label, better, measure)
        return measure

    return register


def since(start: datetime, who: list[int]) -> Window:
    return Window(start, timezone.now() + timedelta(days=1), who)


def measured(window: Window) -> list[tuple[str, str]]:
    return [(each.label, each.show(each.measure(window))) for each in METRICS.values()]


def scored_forecasts(source: Forecasts) -> Forecasts:
    """Register a source of probabilities, each with what then happened."""
    _forecast_sources.append(source)
    return source


def forecasts(window: Window) -> list[tuple[float, bool]]:
    return [pair for source in _forecast_sources for pair in source(window)]


@metric("brier", "Brier score of forecasts", better="DOWN")
def brier(window: Window) -> float | None:
    errors = [(probability - happened) ** 2 for probability, happened in forecasts(window)]
    return fmean(errors) if errors else None
