"""What objections and replications share: the design behind a record, and ways to vary it."""

from dataclasses import replace
from datetime import date
from typing import Annotated, Any

from django.db.models import Q
from pydantic import Field

from apps.core.kinds import kind_of
from apps.core.models import Record
from apps.core.refusals import Invalid
from apps.core.writes.inputs import Day, Input, Number
from apps.org.actions.inputs import Engine
from apps.research import variations
from apps.research.actions.inputs import Delay, OneCell, Symbols
from apps.research.engine import formula
from apps.research.engine.spec import Spec, narrowed
from apps.research.engine.verdict import FEWEST_BARS
from apps.research.models import (
    Dataset,
    Finding,
    Registration,
)

# The way from a design to each kind of record that can stand for it.
STANDS_FOR = {
    "research.hypothesis": lambda pk: Q(hypothesis=pk, attempt=1),
    "research.finding": lambda pk: Q(findings=pk),
    "research.run": lambda pk: Q(runs=pk),
    "research.dataset": lambda pk: Q(dataset=pk),
    "strategy.strategyversion": lambda pk: Q(hypothesis__version=pk, attempt=1),
}
WORDS = {
    "dataset": "the data {}",
    "symbols": "the symbols {}",
    "cell": "{}",
    "cost_multiple": "{:g} times the cost",
    "delay": "a delay of {}",
    "since": "bars since {}",
    "until": "bars until {}",
    "engine": "the engine {}",
}


class Variation(Input):
    dataset: Dataset | None = None
    """Run it on other prices. They may be another desk's."""
    symbols: Symbols = []
    """Run it on these symbols instead."""
    cell: OneCell = {}
    """Other values for the judged cell's parameters, such as: fast = 15"""
    cost_multiple: Annotated[Number | None, Field(ge=1.5, le=100)] = None
    delay: Delay | None = None
    """Bars between a signal and its trade."""
    since: Day | None = None
    """Count only the DEV bars from this day on."""
    until: Day | None = None
    engine: Engine | None = None
    """Have another engine run it."""

    def applied_to(self, design: Registration, **more: Any) -> tuple[Spec, Dataset]:
        original, dataset = variations.judged_spec(design), self.dataset or design.dataset
        if unknown := self.cell.keys() - original.primary.keys():
            raise Invalid({"cell": f"The design has no parameter “{min(unknown)}”."})
        spec = narrowed(original, {**original.primary, **self.cell})
        spec = variations.on_other_data(spec, dataset, self.symbols)
        self._check_period(spec)
        days = {name: str(day) for name in ("since", "until") if (day := getattr(self, name))}
        if spec.sized_at_signal and self.delay == 0:
            raise Invalid({"delay": "A strategy's version trades at least a bar after its signal."})
        changes = {"delay": self.delay, **days, **more}
        spec = replace(
            spec,
            cost_bps=spec.cost_bps * (self.cost_multiple or 1),
            **{name: value for name, value in changes.items() if value is not None},
        )
        if spec == original and self.engine in (None, design.open_run.created_by):
            raise Invalid({"input": "This would repeat the design as it is. Vary something."})
        return spec, dataset

    def _check_period(self, spec: Spec) -> None:
        first, end = (
            date.fromisoformat(spec.window[cut][:10]) for cut in ("dev_start", "sealed_start")
        )
        days = (min(self.until or end, end) - max(self.since or first, first)).days + 1
        is_enough = days / 365.25 * spec.periods_per_year > FEWEST_BARS
        if (self.since or self.until) and not (is_enough and days <= 0.8 * (end - first).days):
            problem = (
                f"DEV runs from {first} to {end}. Keep over {FEWEST_BARS} bars of it, and at "
                "most four fifths."
            )
            raise Invalid({"since" if self.since else "until": problem})

    def in_words(self) -> str:
        shown = {"symbols": ", ".join(self.symbols[:10]), "cell": formula.label(self.cell)}
        given = {name: shown.get(name, v) for name in WORDS if (v := getattr(self, name)) or v == 0}
        return " and ".join(WORDS[name].format(value) for name, value in given.items())


def design_behind(record: Any) -> Registration | None:
    """The measured design that a hypothesis, finding, run or dataset stands for."""
    kind = record.kind if isinstance(record, Record) else kind_of(record)
    if kind not in STANDS_FOR:
        return None
    measured = Registration.objects.filter(
        STANDS_FOR[kind](record.pk), verdicts__effect__isnull=False
    )
    # A dataset's latest design, but a version's first: its later ones are on other desks.
    return measured.order_by("-id" if kind == "research.dataset" else "id").first()


def under_review(target: Record, status: str) -> None:
    Finding.objects.filter(pk=target.pk).exclude(status="REVIEWED").update(status=status)
