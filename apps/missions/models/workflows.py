from django.db import models
from django.db.models import Q

from apps.core.database.rules import (
    INSERT,
    UPDATE,
    Derive,
    Lifecycle,
    Rule,
    check,
    points_at,
    stamp_on_entering,
    unique,
    written_with,
)
from apps.core.models import Entity, Principal, Record
from apps.core.models.fields import Markdown, choices
from apps.org.models import Objective
from apps.org.models.shared import WORK_ITEMS

# A version is tested as a hypothesis, so what is said of either is about one idea.
IDEAS = ("research.hypothesis", "strategy.strategyversion")


class Workflow(Entity):
    name = models.TextField()
    description = Markdown(blank=True)

    prefix, title_sql, known_as = "WFL", "name", "name"

    class Meta:
        constraints = [
            unique("workflow_is_named_once", "name", "A workflow has that name already.")
        ]

    def __str__(self) -> str:
        return self.name


class Stage(Entity):
    workflow = models.ForeignKey(Workflow, models.PROTECT, related_name="stages")
    phase = models.PositiveIntegerField()
    name = models.TextField()
    owner = models.ForeignKey(Principal, models.PROTECT, related_name="+")
    expects = models.TextField("expected type of artifact")
    required = models.BooleanField(default=True)

    prefix, title_sql = "STG", "name"

    class Meta:
        constraints = [unique("stage_is_named_once", "workflow name", "Name each stage once.")]
        triggers = [
            written_with("workflow", "missions_workflow"),
            Rule(
                "stage_owner_can_work",
                require="mc_is_at_work(NEW.owner_id)",
                code="INVALID_VALUE",
                message="Each stage's owner is an active agent or person.",
            ),
        ]


class Participation(Entity):
    """One stage of one work item. At dispatch it pins who its owner then was, and what for."""

    Status = choices("Status", "PENDING DISPATCHED SATISFIED SKIPPED")

    work = models.ForeignKey(Record, models.PROTECT, related_name="+", verbose_name="work item")
    stage = models.ForeignKey(Stage, models.PROTECT, related_name="participations")
    agent = models.ForeignKey(Principal, models.PROTECT, db_default=0, related_name="+")
    status = models.TextField(choices=Status, default=Status.PENDING)
    definition = models.JSONField("definition at dispatch", null=True)
    objective = models.ForeignKey(Objective, models.PROTECT, null=True, related_name="+")
    objective_at_dispatch = models.JSONField(null=True)
    dispatched_at = models.DateTimeField("dispatched", null=True)
    ended_at = models.DateTimeField("ended", null=True)
    artifact = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+")
    skip_reason = Markdown("skipped because", blank=True)
    credential = models.TextField("ended with the credential", blank=True)

    prefix = "PRT"
    title_sql = """(SELECT name FROM missions_stage s WHERE s.id = stage_id) || ', for '
        || (SELECT ref FROM core_record r WHERE r.id = work_id)"""

    class Meta:
        indexes = [
            models.Index("agent", "id", condition=Q(status="DISPATCHED"), name="dispatched_stages")
        ]
        constraints = [
            unique(
                "one_participation_each",
                "work stage",
                "This workflow has been started on that record.",
            ),
            check(
                "stage_ends_with_its_account",
                Q(status="SATISFIED", artifact__isnull=False, skip_reason="")
                | Q(status="SKIPPED", artifact=None, skip_reason__gt="")
                | Q(status__in=("PENDING", "DISPATCHED"), artifact=None, skip_reason=""),
                "A stage is satisfied with an artifact, or skipped with a reason.",
            ),
        ]
        triggers = [
            points_at("work", *WORK_ITEMS),
            Derive(
                "stamps",
                on=INSERT | UPDATE,
                agent_id="(SELECT owner_id FROM missions_stage WHERE id = NEW.stage_id)",
                dispatched_at=stamp_on_entering("status", "DISPATCHED", "dispatched_at"),
                ended_at=stamp_on_entering("status", "SATISFIED SKIPPED", "ended_at"),
                credential="""CASE WHEN NEW.ended_at IS DISTINCT FROM OLD.ended_at
                    THEN coalesce(current_setting('mc.credential', true), '')
                    ELSE coalesce(OLD.credential, '') END""",
            ),
            Lifecycle(
                "status",
                "PENDING",
                {"PENDING": "DISPATCHED SKIPPED", "DISPATCHED": "SATISFIED SKIPPED"},
            ),
            Rule(
                "stage_waits_for_earlier_phases",
                on=UPDATE,
                only_if="NEW.status = 'DISPATCHED'",
                require="mc_is_ready(NEW.work_id, NEW.stage_id)",
                code="NOT_READY",
                message="The required stages of earlier phases are satisfied or skipped first.",
            ),
            Rule(
                "owner_satisfies_as_expected",
                on=UPDATE,
                only_if="NEW.status = 'SATISFIED'",
                require="""SELECT s.owner_id = NEW.updated_by_id AND s.expects = split_part(r.kind, '.', 2)
                    FROM missions_stage s, core_record r WHERE s.id = NEW.stage_id
                    AND r.id = NEW.artifact_id""",
                code="WRONG_KIND",
                message="Only its owner satisfies a stage, with a record of the type that it expects.",
            ),
            Rule(
                "stage_is_satisfied_for_its_own_work",
                on=UPDATE,
                only_if="NEW.status = 'SATISFIED'",
                require=f"""SELECT coalesce(bool_or(about.id = work.id), true)
                    FROM core_record work, unnest(mc_concerns(NEW.artifact_id)) concerned
                    JOIN core_record about ON about.id = concerned
                    WHERE work.id = NEW.work_id AND (about.kind = work.kind
                        OR about.kind IN {IDEAS} AND work.kind IN {IDEAS})""",
                code="WRONG_SUBJECT",
                message="That record is about other work. Hand in one about this stage's work item.",
            ),
        ]

    def waits_for(self) -> str:
        if self.status == self.Status.DISPATCHED:
            return f"{self.agent} to hand in its {self.stage.expects}"
        return "the earlier phases" if self.status == self.Status.PENDING else ""


class HarnessEvent(Entity):
    """The runtime writes one at each step of a stage. An agent's own harness may add more."""

    Kind = choices("Kind", "STAGE_OPENED ARTIFACT_EMITTED STAGE_CLOSED STARTED STOPPED OTHER")

    kind = models.TextField(choices=Kind)
    participation = models.ForeignKey(
        Participation, models.PROTECT, null=True, related_name="events"
    )
    detail = models.TextField(blank=True)

    found_sql = "false"
    prefix, title_sql = "HRN", "initcap(replace(kind, '_', ' '))"

    class Meta:
        verbose_name = "harness event"
        triggers = [
            Rule(
                "runtime_reports_the_stages",
                require="NEW.kind IN ('STARTED', 'STOPPED', 'OTHER') "
                "OR mc_kind(NEW.created_by_id) = 'SOFTWARE'",
                code="OUT_OF_SCOPE",
                message="Only the runtime says that a stage has opened, emitted or closed.",
            )
        ]
