from django.db import models
from django.db.models import F, Q

from apps.core.database.rules import Derive, Lifecycle, Rule, check, lock_row, unique, written_with
from apps.core.models import Artifact, Entity, Part
from apps.core.models.base import InProgress
from apps.core.models.fields import Digest, choices
from apps.org.models import Desk
from apps.org.models.desks import active_desk_needs


class DeskWithData(Desk):
    """Carries this app's rule about a lower app's table."""

    class Meta:
        proxy = True
        triggers = [
            active_desk_needs(
                "data",
                "EXISTS (SELECT FROM research_dataset d WHERE d.desk_id = org_deskplan.desk_id)",
                "Import prices for it.",
            )
        ]


class Window(Entity):
    """Where TRAIN, DEV and SEALED lie. Fixed once, and shared by every copy of the same prices."""

    dev_start = models.DateTimeField("DEV starts")
    sealed_start = models.DateTimeField("SEALED starts")
    sealed_end = models.DateTimeField("SEALED ends")

    prefix = "WIN"
    title_sql = """'Sealed from ' || (sealed_start AT TIME ZONE 'UTC')::date
        || ' to ' || (sealed_end AT TIME ZONE 'UTC')::date"""

    class Meta:
        verbose_name = "sealed window"
        constraints = [
            check(
                "splits_are_in_order",
                Q(dev_start__lt=F("sealed_start"), sealed_start__lt=F("sealed_end")),
                "DEV comes before SEALED.",
            )
        ]


class Dataset(Entity):
    """Bars that never change. More or corrected bars make the next version."""

    desk = models.ForeignKey(Desk, models.PROTECT, related_name="datasets")
    name = models.TextField()
    version = models.PositiveIntegerField(db_default=0)
    rows = models.PositiveIntegerField("bars")
    first = models.DateTimeField("first bar")
    last = models.DateTimeField("last bar")
    window = models.ForeignKey(Window, models.PROTECT, null=True, related_name="datasets")
    fingerprint = Digest(db_default="")
    all_bars = models.ForeignKey(Artifact, models.PROTECT, related_name="+")
    open_bars = models.ForeignKey(
        Artifact, models.PROTECT, null=True, related_name="+", verbose_name="TRAIN and DEV bars"
    )
    calendar = models.JSONField()
    coverage = models.JSONField()
    warnings = models.JSONField(default=list)

    prefix, known_as = "DAT", "name"
    title_sql = "name || CASE WHEN version > 1 THEN ', version ' || version ELSE '' END"

    class Meta:
        constraints = [
            unique("versioned_once", "desk name version", "That version exists."),
            check(
                "open_bars_follow_a_window",
                Q(window=None, open_bars=None) | Q(window__isnull=False, open_bars__isnull=False),
                "Bars are opened only once a window says which stay sealed.",
            ),
        ]
        triggers = [
            Derive(
                "version_and_fingerprint",
                first=lock_row("org_desk", "NEW.desk_id"),
                version="""(SELECT count(*) + 1 FROM research_dataset
                    WHERE desk_id = NEW.desk_id AND name = NEW.name)""",
                fingerprint="(SELECT hash FROM core_artifact WHERE id = NEW.all_bars_id AND sealed)",
            ),
            Rule(
                "window_is_fixed_at_first_import",
                require="""NOT EXISTS (SELECT FROM research_dataset d
                    WHERE (d.fingerprint = NEW.fingerprint OR (d.desk_id, d.name) = (NEW.desk_id, NEW.name))
                    AND d.window_id IS NOT NULL AND d.window_id IS DISTINCT FROM NEW.window_id)""",
                code="WINDOW_IS_FIXED",
                message="These prices have a sealed window already. A new version keeps it.",
            ),
        ]

    def __str__(self) -> str:
        return self.name if self.version == 1 else f"{self.name}, version {self.version}"

    @property
    def delisted(self) -> list[str]:
        """The symbols that stopped trading before the sealed window."""
        return sorted(symbol for symbol, own in self.coverage.items() if own["delisted"])

    def latest_version(self) -> Dataset:
        return Dataset.objects.filter(desk=self.desk_id, name=self.name).latest("version")


class PriceUpload(Entity):
    """Files sent from a form or by API, which a worker reads."""

    Status = choices("Status", "QUEUED PREVIEWED IMPORTED UNREADABLE DISCARDED")
    Dates = choices("Dates", "DAY_FIRST MONTH_FIRST")
    Decimal = choices("Decimal", "POINT COMMA")

    desk = models.ForeignKey(Desk, models.PROTECT, related_name="+")
    name = models.TextField("dataset name")
    symbol = models.TextField(blank=True)
    dates = models.TextField(choices=Dates, blank=True)
    decimal = models.TextField("decimal mark", choices=Decimal, blank=True)
    confirmed = models.BooleanField()
    status = models.TextField(choices=Status, default=Status.QUEUED)
    preview = models.JSONField(null=True)
    warnings = models.JSONField(default=list)
    dataset = models.ForeignKey(Dataset, models.PROTECT, null=True, related_name="+")
    problem = models.TextField(blank=True)

    prefix, title_sql = "UPL", "'Upload of ' || name"
    # A problem quotes the file, whose later bars are to be sealed.
    audience_sql = "created_by_id"

    class Meta:
        verbose_name = "price upload"
        constraints = [
            check(
                "upload_says_how_it_ended",
                Q(status__in=("QUEUED", "PREVIEWED", "DISCARDED"), dataset=None, problem="")
                | Q(status="IMPORTED", confirmed=True, dataset__isnull=False, problem="")
                | Q(status="UNREADABLE", dataset=None, problem__gt=""),
                "An upload ends with its problem or, once confirmed, with its dataset.",
            )
        ]
        triggers = [
            Lifecycle(
                "status",
                "QUEUED",
                {"QUEUED": "PREVIEWED IMPORTED UNREADABLE", "PREVIEWED": "QUEUED DISCARDED"},
            )
        ]

    def waits_for(self) -> str:
        if self.status == self.Status.PREVIEWED:
            return f"{self.created_by} to import or discard it"
        return InProgress("a worker to read it") if self.status == self.Status.QUEUED else ""


class UploadedFile(Part):
    upload = models.ForeignKey(PriceUpload, models.PROTECT, related_name="files")
    name = models.TextField()
    content = models.ForeignKey(Artifact, models.PROTECT, related_name="+")

    part_of = "upload"

    class Meta:
        verbose_name = "file"
        triggers = [written_with("upload", "research_priceupload")]
