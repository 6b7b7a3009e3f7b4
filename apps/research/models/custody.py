"""All that leaves the Custodian: counted answers, and targets for FORWARD bars."""

from django.db import models

from apps.core.database.rules import Derive, Rule, lock_row, unique
from apps.core.models import Entity, Restoration
from apps.research.engine.verdict import CONFIRMING_ERRORS, LATER_QUERIES_ERROR, QUERIES_AT_THAT_BAR
from apps.research.models.data import Dataset, Window
from apps.research.models.registrations import Registration

LATER = f"(NEW.number - {QUERIES_AT_THAT_BAR})::float8"


class SealedQuery(Entity):
    """One look at a sealed window. It is counted before it is answered."""

    registration = models.OneToOneField(Registration, models.PROTECT, related_name="sealed_query")
    window = models.ForeignKey(Window, models.PROTECT, db_default=0, related_name="queries")
    number = models.PositiveIntegerField("query number", db_default=0)
    bar = models.FloatField("standard errors needed", db_default=0)

    prefix, title_sql = "QRY", "'Sealed query ' || number"

    class Meta:
        verbose_name, verbose_name_plural = "sealed query", "sealed queries"
        constraints = [unique("counted_once", "window number", "That query is counted already.")]
        triggers = [
            Derive(
                "count",
                first="""SELECT d.window_id INTO NEW.window_id FROM research_registration r
                    JOIN research_dataset d ON d.id = r.dataset_id WHERE r.id = NEW.registration_id;"""
                + lock_row("research_window", "NEW.window_id"),
                number="(SELECT count(*) + 1 FROM research_sealedquery "
                "WHERE window_id = NEW.window_id)",
                bar=f"""CASE WHEN {LATER} <= 0 THEN {CONFIRMING_ERRORS}
                    ELSE sqrt(-2 * ln({LATER_QUERIES_ERROR} * 7 / (({LATER} + 6) * ({LATER} + 7))
                        * {CONFIRMING_ERRORS} * sqrt(2 * pi()))) END""",
            ),
            Rule(
                "sealed_queries_wait_for_review",
                require=f"NOT {Restoration.UNREVIEWED}",
                code="HELD_AFTER_RESTORE",
                message=Restoration.HELD,
            ),
            Rule(
                "sealed_query_is_earned",
                require="""EXISTS (SELECT FROM research_registration r
                    JOIN research_run run ON run.registration_id = r.id AND run.status = 'COMPLETED'
                    JOIN research_result result ON result.run_id = run.id AND result.judged
                    WHERE r.id = NEW.registration_id AND r.kind = 'CONFIRMATORY'
                    AND (result.split, result.metric) = ('DEV', 'effect')
                    AND result.value >= (r.spec->'minimum_effect')::float8
                    AND mc_criteria_met(r.fail_criteria, run.id, 'DEV') = 0)""",
                code="QUERY_NOT_EARNED",
                message="Only a confirmatory design whose DEV effect reaches its minimum, "
                "and that meets no fail criterion, earns a sealed query.",
            ),
        ]


class Targets(Entity):
    """The weights that a design calls for at one FORWARD close. Restated prices never alter them."""

    registration = models.ForeignKey(Registration, models.PROTECT, related_name="targets")
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+")
    as_of = models.DateTimeField("at the close of")
    weights = models.JSONField("shares of equity")

    found_sql = "false"
    prefix, title_sql = "TGT", "'Targets for ' || (as_of AT TIME ZONE 'UTC')::date"

    class Meta:
        verbose_name = verbose_name_plural = "targets"
        constraints = [unique("released_once", "registration as_of", "Those targets exist.")]
        triggers = [
            Rule(
                "targets_are_for_forward_bars",
                require="""SELECT NEW.as_of > w.sealed_end AND NEW.as_of <= d.last
                    FROM research_dataset d JOIN research_window w ON w.id = d.window_id
                    JOIN research_dataset own ON own.window_id = w.id
                    JOIN research_registration r ON r.dataset_id = own.id
                    WHERE d.id = NEW.dataset_id AND r.id = NEW.registration_id""",
                code="SEALED",
                message="Targets are released only for bars that come after the sealed window.",
            ),
            # A formula can be written to spell out, in its targets, the bars that warm it up.
            Rule(
                "targets_are_earned",
                require="""EXISTS (SELECT FROM research_verdict
                        WHERE registration_id = NEW.registration_id AND outcome = 'CONFIRMED')
                    OR EXISTS (SELECT FROM research_run
                        WHERE registration_id = NEW.registration_id AND version_id IS NOT NULL)""",
                code="SEALED",
                message="Targets are released only for a confirmed design or a strategy's version.",
            ),
        ]
