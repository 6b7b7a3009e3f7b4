"""Store prices that have been read. Runs in a command or a worker, since it needs pandas."""

import hashlib
import json
import logging
from dataclasses import dataclass
from typing import Any

import pandas as pd
from django.db import OperationalError, connection

from apps.core import contained
from apps.core.refusals import Refused
from apps.org.models import Desk
from apps.research.actions.data import settle_upload, store_dataset
from apps.research.engine.work import read_prices
from apps.research.models import Dataset, PriceUpload, Window
from apps.research.prices import Unreadable, bars
from apps.research.prices.reader import Hints, Prices, iso
from apps.research.runner import limits

ONE_AT_A_TIME = "hashtext('mission control: import')"
SAMPLE_ROWS = 5


@dataclass
class Plan:
    """What an import would store."""

    previous: Dataset | None
    table: pd.DataFrame
    content: bytes
    window: Window | None
    cuts: bars.Cuts | None
    notes: list[str]

    @property
    def adds_nothing(self) -> bool:
        fingerprint = hashlib.sha256(self.content).hexdigest()
        return self.previous is not None and self.previous.fingerprint == fingerprint


def import_prices(desk: Desk, name: str, prices: Prices) -> tuple[Dataset, list[str] | None]:
    """The dataset that holds these prices and, if it is new, what its importer should know."""
    # Two imports of the same prices at once would each fix a window of their own.
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT pg_advisory_lock({ONE_AT_A_TIME})")
        try:
            plan = plan_import(desk, name, prices)
            if plan.previous and plan.adds_nothing:
                return plan.previous, None
            return _store(desk, name, prices, plan), prices.warnings + plan.notes
        finally:
            cursor.execute(f"SELECT pg_advisory_unlock({ONE_AT_A_TIME})")


def read_upload(upload: PriceUpload) -> None:
    hints = Hints(upload.symbol or None, upload.dates or None, upload.decimal or None)
    outcome: dict[str, Any]
    try:
        files = [(each.name, each.content.read()) for each in upload.files.order_by("id")]
        prices = contained.run(
            read_prices, files, hints, limits=limits(), passing=(Unreadable,)
        ).value
        if upload.confirmed:
            dataset, warnings = import_prices(upload.desk, upload.name, prices)
            outcome = {"dataset": dataset, "warnings": warnings or prices.warnings}
        else:
            plan = plan_import(upload.desk, upload.name, prices)
            outcome = {"preview": _preview(prices, plan), "warnings": prices.warnings + plan.notes}
    except OperationalError, OSError:
        raise  # The database or the disk is away, and the job will be tried again.
    except (Unreadable, Refused) as problem:
        outcome = {"problem": str(problem)}
    except contained.Stopped as stop:
        outcome = {"problem": f"The reader was stopped. {stop.note}"}
    except Exception as error:
        logging.getLogger(__name__).exception("%s failed", upload.ref)
        fault = f"The importer failed on it ({type(error).__name__}). The server's log has more."
        outcome = {"problem": fault}
    settle_upload("importer", upload=upload, **outcome)


def plan_import(desk: Desk, name: str, prices: Prices) -> Plan:
    table, notes = prices.bars, []
    previous = desk.datasets.filter(name__iexact=name).order_by("version").last()
    if previous:
        table, corrected = bars.merge(bars.load(previous.all_bars.read()), table)
        if added := sorted({*prices.bars["symbol"]} - previous.coverage.keys()):
            notes.append(f"New symbols in this dataset: {', '.join(added[:20])}.")
        if corrected:
            notes.append(f"Bars that differ from version {previous.version}: {corrected:,}.")
    window = _inherited_window(table, previous.window if previous else None)
    cuts = (
        bars.Cuts(window.dev_start, window.sealed_start, window.sealed_end)
        if window
        else bars.cut(table)
    )
    if not cuts:
        notes.append(f"Research needs at least {bars.FEWEST_BARS_TO_SPLIT} bars.")
    return Plan(previous, table, bars.dump(table), window, cuts, notes)


def _store(desk: Desk, name: str, prices: Prices, plan: Plan) -> Dataset:
    table, cuts = plan.table, plan.cuts
    return store_dataset(
        "importer",
        desk=desk,
        name=plan.previous.name if plan.previous else name,
        rows=len(table),
        first=table["time"].min().to_pydatetime(),
        last=table["time"].max().to_pydatetime(),
        window=plan.window or (cuts and cuts._asdict()),
        all_bars=plan.content,
        open_bars=cuts and bars.dump(table[table["time"] < cuts.sealed_start]),
        calendar=bars.calendar(table, cuts),
        coverage=bars.coverage(table, cuts),
        warnings=prices.warnings_before(cuts and cuts.sealed_start) + plan.notes,
    )


def _preview(prices: Prices, plan: Plan) -> dict[str, Any]:
    """Auditors can read it, so it shows no price that is, or will be, sealed."""
    shown = prices.bars[prices.bars["time"] < plan.cuts.sealed_start] if plan.cuts else prices.bars
    sample = shown.sort_values(["time", "symbol"]).head(SAMPLE_ROWS).dropna(axis=1, how="all")
    if len(sample):
        sample["time"] = sample["time"].map(iso)
    summary = prices.summary()
    return {
        **{name: summary[name] for name in ("rows", "skipped", "symbols", "first", "last")},
        "headings": prices.headings,
        "columns": list(sample.columns),
        "sample": json.loads(sample.to_json(orient="values")),
        "extends": plan.previous and plan.previous.ref,
        "new_bars": len(plan.table) - (plan.previous.rows if plan.previous else 0),
        "adds_nothing": plan.adds_nothing,
        "window": plan.window and plan.window.ref,
        "cuts": plan.cuts
        and {name: iso(pd.Timestamp(at)) for name, at in plan.cuts._asdict().items()},
    }


def _inherited_window(table: pd.DataFrame, window: Window | None) -> Window | None:
    """Prices keep their window under any name, or importing them again would unseal them."""
    overlapping = Dataset.objects.filter(
        window__isnull=False, first__lte=table["time"].max(), last__gte=table["time"].min()
    )
    for dataset in overlapping.order_by("desk", "name", "-version").distinct("desk", "name"):
        if dataset.window == window:
            continue
        if symbol := bars.same_prices(table, bars.load(dataset.all_bars.read())):
            if window:
                raise Unreadable(
                    f"{symbol} is in {dataset.ref} ({dataset}), whose sealed window is not that of "
                    "the other prices here. A dataset has one window, so import it separately."
                )
            window = dataset.window
    return window
