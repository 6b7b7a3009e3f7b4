"""Build the test of an objection or a replication from the design that it varies."""

from dataclasses import replace
from typing import Any

from apps.core.models import Principal
from apps.research import preflight, registrar
from apps.research.engine.defects import MARKET_DEFECTS
from apps.research.engine.spec import Spec, narrowed
from apps.research.models import Dataset, Registration


def judged_spec(design: Registration) -> Spec:
    return narrowed(design.design, design.open_run.judged_cell)


def on_other_data(spec: Spec, dataset: Dataset, symbols: list[str]) -> Spec:
    """It pays the higher of its own costs and those of the data's desk."""
    desk = dataset.desk
    kept = spec.symbols if dataset.coverage.keys() >= {*spec.symbols} else []
    cost = max(spec.cost_bps, desk.plan.cost_bps if desk.plan else 0)
    return replace(spec, **preflight.on_dataset(dataset, symbols or kept, desk), cost_bps=cost)


def market_test(design: Registration, defect: str) -> tuple[Spec, Dataset] | None:
    """None if the data cannot show the defect, as survivors alone cannot show survivorship."""
    spec, dataset = judged_spec(design), design.dataset
    if defect == "DATA_REVISION":
        dataset = dataset.latest_version()
        spec = on_other_data(spec, dataset, spec.symbols)
    if defect == "SURVIVORSHIP" and len(spec.symbols) > 1:
        holding = Dataset.objects.filter(window=dataset.window_id, coverage__has_keys=spec.symbols)
        dataset = max(holding, key=lambda each: (len(each.delisted), each == design.dataset))
        if not dataset.delisted:
            return None
        spec = on_other_data(spec, dataset, sorted({*spec.symbols, *dataset.delisted}))
    return replace(spec, **MARKET_DEFECTS[defect].changes(spec)), dataset


def register_variation(
    design: Registration,
    spec: Spec,
    dataset: Dataset,
    engine: Principal | None = None,
    **terms: Any,
) -> Registration:
    preflight.check(spec, dataset)
    engine = engine or registrar.engine_for(design)
    return registrar.register(
        spec,
        engine,
        hypothesis=design.hypothesis,
        original=design,
        dataset=dataset,
        declared_cells=0,
        **terms,
    )
