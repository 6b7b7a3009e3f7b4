from datetime import datetime
from pathlib import PurePath
from typing import Annotated, Any

from django.conf import settings
from pydantic import AwareDatetime, Field

from apps.core.jobs import defer
from apps.core.models import Artifact, Principal
from apps.core.refusals import Invalid
from apps.core.writes.actions import action, after
from apps.core.writes.conditions import when
from apps.core.writes.inputs import Count, File, Flag, Input, Line, Moment, Number, Prose
from apps.org.models import Desk
from apps.org.readiness import open_ready_desks
from apps.research.models import (
    Dataset,
    MarketObservation,
    PriceUpload,
    Registration,
    UploadedFile,
    Window,
)


def default_name(file_name: str) -> str:
    return PurePath(file_name).name.partition(".")[0] or "prices"


class Reading(Input):
    symbol: Line | None = None
    """For a file of one series that does not name it."""
    dates: PriceUpload.Dates | None = None
    """Needed only if the file does not show whether day or month comes first."""
    decimal: Annotated[PriceUpload.Decimal | None, Field(title="Decimal mark")] = None
    """Needed only if the file does not show it."""

    def queue(self, files: list[tuple[str, Artifact]], **upload: Any) -> PriceUpload:
        hints = self.model_dump(include=set(Reading.model_fields), exclude_none=True)
        queued = PriceUpload.objects.create(**hints, **upload)
        UploadedFile.objects.bulk_create(
            UploadedFile(upload=queued, name=n, content=a) for n, a in files
        )
        defer("read_upload", upload=queued.pk)
        return queued


class Sending(Input):
    desk: Desk
    files: Annotated[
        list[File], Field(min_length=1, max_length=settings.DATA_UPLOAD_MAX_NUMBER_FILES)
    ]
    """CSV, TSV, gzip, xlsx or Parquet, with at least a date and a close. Several files make one
    dataset, with symbols from their names."""
    name: Annotated[Line | None, Field(title="Dataset name")] = None
    """A single file's name, if left blank. An existing name makes its next version."""
    preview: Annotated[Flag, Field(title="Show me a preview first")] = False
    """Then nothing is imported until you confirm it."""


class UploadPrices(Reading, Sending):
    folded = "symbol dates decimal"
    form_defaults = {"preview": True}


@action("Import prices", needs="research.PriceUpload:add", on="desk")
def upload_prices(actor: Principal, data: UploadPrices) -> PriceUpload:
    """Send price files for a worker to read. The last 40% of new prices is sealed for good."""
    if len(data.files) > 1 and not data.name:
        raise Invalid({"name": "Name the dataset that these files make."})
    if sum(len(file.content) for file in data.files) > settings.MAX_UPLOAD_BYTES:
        raise Invalid(
            {"files": f"Together they can be at most {settings.MAX_UPLOAD_BYTES // 2**20} MB."}
        )
    return data.queue(
        [(f.name, Artifact.store(f.content, "UPLOAD", f.name, sealed=True)) for f in data.files],
        desk=data.desk,
        name=data.name or default_name(data.files[0].name),
        confirmed=not data.preview,
    )


class ChooseUpload(Input):
    upload: PriceUpload


@action("Import", needs="research.PriceUpload:answer", on="upload")
def confirm_upload(actor: Principal, data: ChooseUpload) -> PriceUpload:
    """Store these prices as previewed. If they are new, this fixes their sealed window for good."""
    defer("read_upload", upload=data.upload.pk)
    return data.upload.update(status=PriceUpload.Status.QUEUED, confirmed=True)


@action("Discard", needs="research.PriceUpload:answer", on="upload")
def discard_upload(actor: Principal, data: ChooseUpload) -> PriceUpload:
    """Import nothing from these files."""
    return data.upload.update(status=PriceUpload.Status.DISCARDED)


class RereadUpload(Reading, ChooseUpload):
    name: Annotated[Line | None, Field(title="Dataset name")] = None

    @classmethod
    def current(cls, upload: PriceUpload) -> dict[str, Any]:
        return {name: getattr(upload, name) for name in (*Reading.model_fields, "name")}


def _can_be_reread(actor: Principal, upload: PriceUpload) -> bool:
    return upload.created_by == actor and upload.status in ("PREVIEWED", "UNREADABLE")


@action(
    "Read it differently",
    needs="research.PriceUpload:add",
    on="upload",
    requires=[when(_can_be_reread, "Name an upload of your own that is previewed or unreadable.")],
)
def reread_upload(actor: Principal, data: RereadUpload) -> PriceUpload:
    """Have the same files read again, saying what they do not show."""
    earlier = data.upload
    if data.name is None and "name" in data.model_fields_set:
        raise Invalid({"name": "Name the dataset that these files make."})
    if earlier.status == PriceUpload.Status.PREVIEWED:
        earlier.update(status=PriceUpload.Status.DISCARDED)
    files = [(each.name, each.content) for each in earlier.files.order_by("id")]
    return data.queue(
        files, desk=earlier.desk, name=data.name or earlier.name, confirmed=earlier.confirmed
    )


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
    calendar: dict[str, Any]
    coverage: dict[str, Any]
    warnings: list[str]


@action("Store a dataset", needs="research.Dataset:add")
def store_dataset(actor: Principal, data: StoreDataset) -> Dataset:
    """Keep bars that the importer has read, as the next version under their name."""
    window = (
        Window.objects.create(**dict(data.window)) if isinstance(data.window, Cuts) else data.window
    )
    return Dataset.objects.create(
        **data.model_dump(
            include={"name", "rows", "first", "last", "calendar", "coverage", "warnings"}
        ),
        desk=data.desk,
        window=window,
        all_bars=Artifact.store(data.all_bars, "PRICES", f"{data.name}.csv", sealed=True),
        open_bars=Artifact.store(data.open_bars, "PRICES", f"{data.name}-open.csv")
        if data.open_bars
        else None,
    )


@after(store_dataset)
def put_new_data_to_work(dataset: Dataset) -> None:
    open_ready_desks()
    same = {"dataset__desk": dataset.desk_id, "dataset__name": dataset.name}
    for design in Registration.objects.filter(
        **same, attempt=1, hypothesis__state="CONFIRMED", hypothesis__version=None
    ):
        defer("release_targets", registration=design.pk)


class SettleUpload(ChooseUpload):
    dataset: Dataset | None = None
    preview: dict[str, Any] | None = None
    problem: Prose | None = None
    warnings: list[str] = []


@action("Settle an upload", needs="research.PriceUpload:settle")
def settle_upload(actor: Principal, data: SettleUpload) -> PriceUpload:
    """Say what became of uploaded files."""
    status = "IMPORTED" if data.dataset else "PREVIEWED" if data.preview else "UNREADABLE"
    found = data.given(but=["upload"])
    return data.upload.update(status=status, **found)


class RecordObservation(Input):
    desk: Desk
    subject: Line
    """What it is about, worded the same way each time, such as: US CPI, year on year"""
    source: Line
    as_of: Annotated[Moment, Field(title="True as of")]
    """When it was true. When the company learned it is stamped now, and cannot be set."""
    value: Number | None = None
    statement: Prose | None = None
    reliability: Annotated[Number | None, Field(ge=0, le=1)] = None
    """How far you trust the source, from 0 to 1."""
    artifact: Artifact | None = None

    folded = "reliability artifact"


@action("Record an observation", needs="research.MarketObservation:add", on="desk")
def record_observation(actor: Principal, data: RecordObservation) -> MarketObservation:
    """Note something that a source says of a market. To revise it, record the same subject, source
    and time again; what was known earlier stays."""
    return MarketObservation.objects.create(**data.given())
