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
from apps.org.models.agents import LEVELS, Agent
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
    "REINSTATE": "agent",
    "RETIRE": "agent",
    "OPEN_DESK": "desk",
    "CLOSE_DESK": "desk",
    "FORM_TEAM": "name department text",
    "CHANGE_TEAM": "team",
    "DISSOLVE_TEAM": "team",
    "GRANT_COMPETENCE": "agent name",
    "REVISE_PLAYBOOK": "role text",
    "REQUIRE_COMPETENCES": "role competences",
}
GAIN = "(NEW.after - NEW.before) * CASE NEW.direction WHEN 'UP' THEN 1 ELSE -1 END"


def _filled(column: str) -> Q:
    if column == "competences":  # For JSON, None would mean its own null.
        return Q(competences__isnull=False)
    return ~Q(**{column: "" if column in ("name", "text") else None})


def _fits(name: str, only_if: str, require: str, message: str) -> Rule:
    return Rule(name, only_if=only_if, require=require, code="CANNOT_APPLY", message=message)


# What a change needs of its subject. Asked by its button, when it is written and when it is applied.
FITS_ITS_SUBJECT = [
    _fits(
        "agent_is_in_service",
        "NEW.agent_id IS NOT NULL",
        """NOT EXISTS (SELECT FROM org_agent
            WHERE id IN (NEW.agent_id, NEW.successor_id) AND lifecycle IN ('HIRED', 'RETIRED'))""",
        "An agent that is retired, or not yet activated, cannot be changed.",
    ),
    _fits(
        "charter_is_not_softwares",
        "NEW.role_id IS NOT NULL",
        "SELECT NOT by_software FROM org_role WHERE id = NEW.role_id",
        "This charter is software's, and follows its code.",
    ),
    _fits(
        "closing_is_of_an_open_desk",
        "NEW.kind = 'CLOSE_DESK'",
        "SELECT status NOT IN ('PROPOSED', 'CLOSED') FROM org_desk WHERE id = NEW.desk_id",
        "This desk is not open.",
    ),
    _fits(
        "promotion_has_a_next_level",
        "NEW.kind = 'PROMOTE'",
        f"SELECT lifecycle IN {LEVELS[:-1]} FROM org_agent WHERE id = NEW.agent_id",
        "Only a working agent below director can be promoted.",
    ),
    _fits(
        "reinstating_ends_a_voted_suspension",
        "NEW.kind = 'REINSTATE'",
        "mc_suspended_by_vote(NEW.agent_id)",
        "This agent is under no suspension that the board voted.",
    ),
    _fits(
        "successor_is_another_at_work",
        "NEW.successor_id IS NOT NULL",
        """SELECT id <> NEW.agent_id AND mc_is_at_work(principal_id)
            FROM org_agent WHERE id = NEW.successor_id""",
        "The successor must be another agent, and at work.",
    ),
    # A member may pause the agent while the board votes. Approval then makes that the board's.
    _fits(
        "suspension_is_not_repeated",
        "NEW.kind = 'SUSPEND'",
        """SELECT lifecycle <> 'SUSPENDED' OR NEW.status = 'APPROVED' AND NOT mc_suspended_by_vote(id)
            FROM org_agent WHERE id = NEW.agent_id""",
        "This agent is suspended already.",
    ),
    _fits(
        "team_is_not_dissolved",
        "NEW.team_id IS NOT NULL",
        "SELECT status = 'ACTIVE' FROM org_team WHERE id = NEW.team_id",
        "This team has been dissolved.",
    ),
]


class OrgChange(Entity):
    """A change of structure: proposed with a prediction, decided, applied, then measured."""

    Kind = choices("Kind", " ".join(KINDS))
    Status = choices(
        "Status", "PROPOSED APPROVED REJECTED SENT_BACK WITHDRAWN APPLIED FAILED MEASURED"
    )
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
    competences = models.JSONField("competences to require", null=True)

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
                    "PROPOSED": "APPROVED REJECTED SENT_BACK WITHDRAWN",
                    "APPROVED": "APPLIED FAILED",
                    "APPLIED": "MEASURED",
                },
            ),
            *FITS_ITS_SUBJECT,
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
                only_if="NEW.status NOT IN ('PROPOSED', 'WITHDRAWN') OR NEW.decision_id IS NOT NULL",
                require="""SELECT outcome = CASE WHEN NEW.status IN ('APPLIED', 'FAILED', 'MEASURED')
                        THEN 'APPROVED' ELSE NEW.status END
                    FROM org_decision WHERE id = NEW.decision_id AND meeting_id = NEW.meeting_id""",
                code="NOT_DECIDED",
                message="A change moves on only as its own meeting decided.",
            ),
            Rule(
                "change_is_withdrawn_by_its_proposer",
                on=UPDATE,
                only_if="NEW.status = 'WITHDRAWN'",
                require="SELECT withdrawn_because <> '' FROM org_meeting WHERE id = NEW.meeting_id",
                code="NOT_DECIDED",
                message="A change is withdrawn only once its proposer has taken it from the board.",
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
        units = {"day": 1, "hour": 24, "minute": 24 * 60, "second": 24 * 3600}
        unit = next(
            (name for name, a_day in units.items() if self.window_days * a_day >= 1), "second"
        )
        count = round(self.window_days * units[unit], 2)
        return f"{count:,g} {unit}{'s' * (count != 1)}"

    def waits_for(self) -> str:
        if self.status == self.Status.APPLIED:
            return f"the runtime to measure it after {self.measure_after:%Y-%m-%d %H:%M} UTC"
        return self.meeting.waits_for() if self.meeting else ""
