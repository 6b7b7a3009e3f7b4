from datetime import timedelta

from django.db import models
from django.db.models import Q

from apps.core.database.rules import (
    INSERT,
    UPDATE,
    Derive,
    Lifecycle,
    Rule,
    check,
    stamp_on_entering,
)
from apps.core.models import Entity
from apps.core.models.fields import Markdown, choices
from apps.org.models.agents import Agent
from apps.org.models.decisions import Decision
from apps.org.models.meetings import Meeting
from apps.org.models.structure import Department, Role, Team

# Each kind, with the columns that it must fill.
KINDS = {
    "HIRE": "name department",
    "FISSION": "agent name",
    "FUSION": "agent successor",
    "PROMOTE": "agent",
    "SUSPEND": "agent",
    "RETIRE": "agent",
    "OPEN_DESK": "desk",
    "CLOSE_DESK": "desk",
    "FORM_TEAM": "name department text",
    "CHANGE_TEAM": "team",
    "DISSOLVE_TEAM": "team",
    "GRANT_COMPETENCE": "agent name",
    "REVISE_PLAYBOOK": "role text",
}
GAIN = "(NEW.after - NEW.before) * CASE NEW.direction WHEN 'UP' THEN 1 ELSE -1 END"


def _filled(column: str) -> Q:
    return ~Q(**{column: "" if column in ("name", "text") else None})


class OrgChange(Entity):
    """A change of structure: proposed with a prediction, decided, applied, then measured."""

    Kind = choices("Kind", " ".join(KINDS))
    Status = choices("Status", "PROPOSED APPROVED REJECTED SENT_BACK APPLIED FAILED MEASURED")
    Direction = choices("Direction", "UP DOWN")
    Verdict = choices("Verdict", "IMPROVED NO_IMPROVEMENT WORSE NO_DATA")

    kind = models.TextField(choices=Kind)
    title = models.TextField()
    trigger = models.TextField("prompted by", blank=True)
    justification = Markdown()
    revises = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")

    agent = models.ForeignKey(Agent, models.PROTECT, null=True, related_name="changes")
    successor = models.ForeignKey(Agent, models.PROTECT, null=True, related_name="+")
    desk = models.ForeignKey("Desk", models.PROTECT, null=True, related_name="changes")
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="+")
    department = models.ForeignKey(Department, models.PROTECT, null=True, related_name="+")
    role = models.ForeignKey(
        Role, models.PROTECT, null=True, related_name="+", verbose_name="charter"
    )
    name = models.TextField(blank=True)
    text = Markdown(blank=True)
    settings = models.JSONField("new agent's settings", null=True)

    predicted_effect = Markdown()
    metric = models.TextField()
    direction = models.TextField(choices=Direction)
    least_change = models.FloatField(default=0)
    window_days = models.FloatField("days in each window")

    status = models.TextField(choices=Status, default=Status.PROPOSED)
    meeting = models.OneToOneField(Meeting, models.PROTECT, null=True, related_name="change")
    decision = models.OneToOneField(Decision, models.PROTECT, null=True, related_name="change")
    failure = models.TextField("could not be applied", blank=True)
    applied_at = models.DateTimeField("applied", null=True)
    measure_after = models.DateTimeField(null=True)
    before = models.FloatField(null=True)
    after = models.FloatField(null=True)
    verdict = models.TextField(choices=Verdict, blank=True)

    prefix, title_sql = "ORG", "title"
    when_empty = {"verdict": "not measured"}

    class Meta:
        verbose_name = "org change"
        indexes = [models.Index("status", name="changes_by_status")]
        constraints = [
            check(
                "change_names_its_subject",
                Q(
                    *(
                        Q(*map(_filled, columns.split()), kind=kind)
                        for kind, columns in KINDS.items()
                    ),
                    _connector=Q.OR,
                ),
                "This kind of change must name what it changes.",
            ),
            check(
                "prediction_can_be_measured",
                Q(window_days__gt=0, window_days__lte=3650, least_change__gte=0),
                "A window is above zero and at most ten years.",
            ),
            check(
                "figures_come_with_the_measurement",
                Q(status="MEASURED") | Q(before=None, after=None),
                "Before and after are written when the change is measured.",
            ),
        ]
        triggers = [
            Derive(
                "verdict",
                on=INSERT | UPDATE,
                applied_at=stamp_on_entering("status", "APPLIED", "applied_at"),
                measure_after="NEW.applied_at + NEW.window_days * interval '24 hours'",
                verdict=f"""CASE WHEN NEW.status <> 'MEASURED' THEN ''
                    WHEN {GAIN} IS NULL THEN 'NO_DATA' WHEN {GAIN} < 0 THEN 'WORSE'
                    WHEN {GAIN} > 0 AND {GAIN} >= NEW.least_change THEN 'IMPROVED'
                    ELSE 'NO_IMPROVEMENT' END""",
            ),
            Lifecycle(
                "status",
                "PROPOSED",
                {
                    "PROPOSED": "APPROVED REJECTED SENT_BACK",
                    "APPROVED": "APPLIED FAILED",
                    "APPLIED": "MEASURED",
                },
            ),
            Rule(
                "no_agent_changes_itself",
                require="""NOT EXISTS (SELECT FROM org_agent
                    WHERE id IN (NEW.agent_id, NEW.successor_id) AND principal_id = NEW.created_by_id)""",
                code="OWN_RECORD",
                message="No agent proposes a change to its own record. A board member can.",
            ),
            Rule(
                "change_keeps_its_meeting",
                on=INSERT | UPDATE,
                only_if="NEW.meeting_id IS DISTINCT FROM OLD.meeting_id",
                require="""SELECT OLD.meeting_id IS NULL AND about_id = NEW.id AND type = 'BOARD'
                    FROM org_meeting WHERE id = NEW.meeting_id""",
                code="WRONG_MEETING",
                message="A change is decided in the one board meeting that was convened about it.",
            ),
            Rule(
                "change_follows_its_decision",
                on=INSERT | UPDATE,
                only_if="NEW.status <> 'PROPOSED' OR NEW.decision_id IS NOT NULL",
                require="""SELECT outcome = CASE WHEN NEW.status IN ('APPLIED', 'FAILED', 'MEASURED')
                        THEN 'APPROVED' ELSE NEW.status END
                    FROM org_decision WHERE id = NEW.decision_id AND meeting_id = NEW.meeting_id""",
                code="NOT_DECIDED",
                message="A change moves on only as its own meeting decided.",
            ),
            Rule(
                "approval_is_applied_at_once",
                on=UPDATE,
                at_commit=True,
                require="SELECT status <> 'APPROVED' FROM org_orgchange WHERE id = NEW.id",
                code="NOT_APPLIED",
                message="An approved change is applied, or fails, in the same transaction.",
            ),
            Rule(
                "measured_once_after_its_window",
                on=UPDATE,
                only_if="NEW.status = 'MEASURED' AND NEW IS DISTINCT FROM OLD",
                require="OLD.status = 'APPLIED' AND OLD.measure_after <= clock_timestamp()",
                code="TOO_EARLY",
                message="A change is measured once, when its window has passed.",
            ),
        ]

    @property
    def window(self) -> str:
        span = timedelta(days=self.window_days)
        return f"{self.window_days:g} days" if span.days else f"{span.total_seconds():g} s"

    def waits_for(self) -> str:
        if self.status == self.Status.APPLIED:
            return f"the runtime to measure it after {self.measure_after:%Y-%m-%d %H:%M} UTC"
        return self.meeting.waits_for() if self.meeting else ""
