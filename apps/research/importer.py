"""Store prices that have been read. Runs in a command or a worker, since it needs pandas."""

import hashlib
import logging

import pandas as pd
from django.db import OperationalError, connection

from apps.org.models import Desk
from apps.research.actions.data import settle_upload, store_dataset
from apps.research.models import Dataset, PriceUpload, Window
from apps.research.prices import Unreadable, bars
from apps.research.prices.reader import Hints, Prices, read_files

ONE_AT_A_TIME = "hashtext('mission control: import')"


def import_prices(desk: Desk, name: str, prices: Prices) -> tuple[Dataset, bool]:
    """The dataset that holds these prices, and whether it is new."""
    # Two imports of the same prices at once would each fix a window of their own.
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT pg_advisory_lock({ONE_AT_A_TIME})")
        try:
            return _import(desk, name, prices)
        finally:
            cursor.execute(f"SELECT pg_advisory_unlock({ONE_AT_A_TIME})")


def read_upload(upload: PriceUpload) -> None:
    hints = Hints(upload.symbol or None, upload.dates or None, upload.decimal or None)
    try:
        prices = read_files([(upload.file_name, upload.file.read())], hints)
        dataset, _ = import_prices(upload.desk, upload.name, prices)
    except (OperationalError, OSError):
        raise  # The database or the disk is away, and the job will be tried again.
    except Unreadable as problem:
        settle_upload("importer", upload=upload, problem=str(problem))
    except Exception as error:
        logging.getLogger(__name__).exception("%s failed", upload.ref)
        fault = f"The importer failed on it ({type(error).__name__}). The server's log has more."
        settle_upload("importer", upload=upload, problem=fault)
    else:
        settle_upload("importer", upload=upload, dataset=dataset)


def _import(desk: Desk, name: str, prices: Prices) -> tuple[Dataset, bool]:
    table, warnings = prices.bars, [*prices.warnings]
    previous = desk.datasets.filter(name__iexact=name).order_by("version").last()
    if previous:
        table, corrected = bars.merge(bars.load(previous.all_bars.read()), table)
        if added := sorted({*prices.bars["symbol"]} - previous.coverage.keys()):
            warnings.append(f"New symbols in this dataset: {', '.join(added[:20])}.")
        if corrected:
            warnings.append(f"Bars that differ from version {previous.version}: {corrected:,}.")
    content = bars.dump(table)
    if previous and previous.fingerprint == hashlib.sha256(content).hexdigest():
        return previous, False
    window = _inherited_window(table, previous.window if previous else None)
    cuts = _cuts(window) if window else bars.cut(table)
    if not cuts:
        warnings.append(f"Research needs at least {bars.FEWEST_BARS_TO_SPLIT} bars.")
    dataset = store_dataset(
        "importer",
        desk=desk,
        name=previous.name if previous else name,
        rows=len(table),
        first=table["time"].min().to_pydatetime(),
        last=table["time"].max().to_pydatetime(),
        window=window or (cuts and cuts._asdict()),
        all_bars=content,
        open_bars=cuts and bars.dump(table[table["time"] < cuts.sealed_start]),
        coverage=bars.coverage(table, cuts),
        warnings=warnings,
    )
    return dataset, True


def _cuts(window: Window) -> bars.Cuts:
    return bars.Cuts(window.dev_start, window.sealed_start, window.sealed_end)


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
