from datetime import datetime

from django.db import models
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from apps.core.database.rules import Derive, check
from apps.core.models import Artifact, Entity
from apps.core.models.fields import Markdown
from apps.org.models import Desk


class MarketObservation(Entity):
    """Bitemporal: when it was true, and when the company learned it. A revision is a new row."""

    desk = models.ForeignKey(Desk, models.PROTECT, related_name="+")
    source = models.TextField()
    subject = models.TextField()
    as_of = models.DateTimeField("true as of")
    observed_at = models.DateTimeField("learned", db_default=models.functions.Now())
    value = models.FloatField(null=True)
    statement = Markdown(blank=True)
    artifact = models.ForeignKey(Artifact, models.PROTECT, null=True, related_name="+")
    reliability = models.FloatField(null=True)

    prefix, title_sql = "OBS", "subject || ' as of ' || (as_of AT TIME ZONE 'UTC')::date"

    class Meta:
        verbose_name = "market observation"
        indexes = [models.Index("subject", "as_of", "observed_at", name="observations_by_subject")]
        constraints = [
            check(
                "nothing_is_known_in_advance",
                Q(as_of__lte=F("observed_at")),
                "An observation is of the past or the present.",
            ),
            check(
                "observation_says_something",
                Q(value__isnull=False) | ~Q(statement=""),
                "Give a value or a statement.",
            ),
            check("reliability_is_a_share", Q(reliability__range=(0, 1)), "Reliability is 0 to 1."),
        ]
        # Stamped, so that nobody can claim to have known it earlier.
        triggers = [Derive("learning", observed_at="NEW.created_at")]

    def is_revised(self) -> bool:
        own = MarketObservation.objects.filter(pk=self.pk)
        return not self.known_at(own, timezone.now()).exists()

    @classmethod
    def known_at(cls, rows: QuerySet, moment: datetime) -> QuerySet:
        """The last word on each fact that the company had by then."""
        same = {name: OuterRef(name) for name in ("desk", "source", "subject", "as_of")}
        revised = cls.objects.filter(
            **same, observed_at__gt=OuterRef("observed_at"), observed_at__lte=moment
        )
        return rows.filter(~Exists(revised), observed_at__lte=moment)
