from datetime import datetime
from pathlib import PurePath
from typing import Annotated, Any

from pydantic import AwareDatetime, Field

from apps.core.jobs import defer
from apps.core.models import Artifact, Principal
from apps.core.writes.actions import action, after
from apps.core.writes.inputs import Count, File, Input, Line, Prose
from apps.org.models import Desk
from apps.org.readiness import open_ready_desks
from apps.research.models import Dataset, PriceUpload, Window


def default_name(file_name: str) -> str:
    return PurePath(file_name).name.partition(".")[0] or "prices"


class UploadPrices(Input):
    desk: Desk
    file: File
    """CSV or TSV, gzipped or not, with at least a date and a close."""
    name: Annotated[Line | None, Field(title="Dataset name")] = None
    """The file's name if left blank. An existing name makes its next version."""
    symbol: Line | None = None
    """For a file of one series that does not name it."""
    dates: PriceUpload.Dates | None = None
    """Needed only if the file does not show whether day or month comes first."""
    decimal: Annotated[PriceUpload.Decimal | None, Field(title="Decimal mark")] = None
    """Needed only if the file does not show it."""


@action("Import prices", needs="research.PriceUpload:add", on="desk")
def upload_prices(actor: Principal, data: UploadPrices) -> PriceUpload:
    """Send a price file for a worker to read. The last 40% of new prices is sealed for good."""
    upload = PriceUpload.objects.create(
        desk=data.desk,
        name=data.name or default_name(data.file.name),
        file=Artifact.store(data.file.content, "UPLOAD", data.file.name, sealed=True),
        file_name=data.file.name,
        symbol=data.symbol or "",
        dates=data.dates or "",
        decimal=data.decimal or "",
    )
    defer("read_upload", upload=upload.pk)
    return upload


class Cuts(Input):
    dev_start: AwareDatetime
    sealed_start: AwareDatetime
    sealed_end: AwareDatetime


class StoreDataset(Input):
    desk: Desk
    name: Line
    rows: Count
    first: datetime
    last: datetime
    window: Window | Cuts | None
    all_bars: bytes
    open_bars: bytes | None
    coverage: dict[str, Any]
    warnings: list[str]


@action("Store a dataset", needs="research.Dataset:add")
def store_dataset(actor: Principal, data: StoreDataset) -> Dataset:
    """Keep bars that the importer has read, as the next version under their name."""
    window = (
        Window.objects.create(**dict(data.window)) if isinstance(data.window, Cuts) else data.window
    )
    return Dataset.objects.create(
        **data.model_dump(include={"name", "rows", "first", "last", "coverage", "warnings"}),
        desk=data.desk,
        window=window,
        all_bars=Artifact.store(data.all_bars, "PRICES", f"{data.name}.csv", sealed=True),
        open_bars=Artifact.store(data.open_bars, "PRICES", f"{data.name}-open.csv")
        if data.open_bars
        else None,
    )


@after(store_dataset)
def data_may_complete_a_desk(_: Dataset) -> None:
    open_ready_desks()


class SettleUpload(Input):
    upload: PriceUpload
    dataset: Dataset | None = None
    problem: Prose | None = None


@action("Settle an upload", needs="research.PriceUpload:settle")
def settle_upload(actor: Principal, data: SettleUpload) -> PriceUpload:
    """Say what became of an uploaded file."""
    status = PriceUpload.Status.IMPORTED if data.dataset else PriceUpload.Status.UNREADABLE
    return data.upload.update(status=status, dataset=data.dataset, problem=data.problem or "")
