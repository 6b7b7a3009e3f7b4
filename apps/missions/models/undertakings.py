"""Missions and their projects. Both meet at the start and at the end."""

from typing import Any

from django.db import models

from apps.core.database.rules import INSERT, UPDATE, Lifecycle, Rule, lock_row
from apps.core.models import Principal
from apps.core.models.fields import Markdown, choices
from apps.org.models import Decision, Desk, Meeting, Team
from apps.org.models.shared import Budgeted, Priority

MOVES = {
    "PLANNING": "ACTIVE CANCELLED",
    "ACTIVE": "REVIEWING PAUSED BUDGET_EXHAUSTED",
    "PAUSED": "ACTIVE CANCELLED",
    "REVIEWING": "CLOSED",
}
STATES = "PLANNING ACTIVE PAUSED REVIEWING CLOSED CANCELLED BUDGET_EXHAUSTED"
TAKES_WORK = ("PLANNING", "ACTIVE", "PAUSED")
ENDED = ("CLOSED", "CANCELLED", "BUDGET_EXHAUSTED")
OPEN_TASK = ("QUEUED", "BLOCKED", "CLAIMED", "IN_PROGRESS")


def _shared_rules(noun: str) -> list[Any]:
    def needs_held(meeting: str, status: str) -> Rule:
        return Rule(
            f"{status.lower()}_after_a_{meeting}",
            on=INSERT | UPDATE,
            only_if=f"NEW.status = '{status}' OR NEW.{meeting}_id IS DISTINCT FROM OLD.{meeting}_id",
            require=f"""SELECT (type, status, about_id) = ('{meeting.upper()}', 'CLOSED', NEW.id)
                    AND NOT EXISTS (SELECT FROM org_decision
                        WHERE meeting_id = NEW.{meeting}_id AND outcome = 'REJECTED')
                FROM org_meeting WHERE id = NEW.{meeting}_id""",
            code=f"NO_{meeting.upper()}",
            message=f"Hold a {meeting} about this {noun} first, and close it without a rejection.",
        )

    return [
        needs_held("kickoff", "ACTIVE"),
        needs_held("retrospective", "CLOSED"),
        Rule(
            "owner_can_steer",
            on=INSERT | UPDATE,
            only_if="NEW.owner_id IS DISTINCT FROM OLD.owner_id",
            require=f"SELECT is_active AND mc_holds(id, 'steer_{noun}') "
            "FROM core_principal WHERE id = NEW.owner_id",
            code="WRONG_OWNER",
            message=f"A {noun}'s owner must be someone who may steer it.",
        ),
        Rule(
            "ends_with_no_work_open",
            on=UPDATE,
            only_if="NEW.status IN ('REVIEWING', 'CANCELLED') AND NEW.status <> OLD.status",
            require=f"""NOT EXISTS (SELECT FROM missions_task
                    WHERE {noun}_id = NEW.id AND status IN {OPEN_TASK})
                AND NOT EXISTS (SELECT FROM missions_project
                    WHERE mission_id = NEW.id AND status NOT IN {ENDED})""",
            code="WORK_IS_OPEN",
            message=f"Finish or cancel the open work of this {noun} first.",
        ),
        Rule(
            "exhausted_means_spent",
            on=UPDATE,
            only_if="NEW.status = 'BUDGET_EXHAUSTED' AND NEW.status <> OLD.status",
            require="""mc_kind(NEW.updated_by_id) = 'SOFTWARE' AND (
                mc_is_spent(NEW.id, NEW.budget_money, NEW.budget_tokens) OR EXISTS (
                    SELECT FROM missions_project p JOIN missions_mission m ON m.id = p.mission_id
                    WHERE p.id = NEW.id AND m.status = NEW.status))""",
            code="NOT_AS_MEASURED",
            message="Only the runtime declares a budget exhausted, and only when it is.",
        ),
    ]


class Undertaking(Budgeted):
    owner = models.ForeignKey(Principal, models.PROTECT, related_name="+")
    kickoff = models.OneToOneField(Meeting, models.PROTECT, null=True, related_name="+")
    retrospective = models.OneToOneField(Meeting, models.PROTECT, null=True, related_name="+")
    reason = Markdown("last reason given", blank=True)
    status: Any
    tasks: Any

    class Meta:
        abstract = True

    @classmethod
    def steerers(cls) -> models.QuerySet[Principal]:
        right = f"steer_{cls._meta.model_name}"
        return Principal.objects.filter(is_active=True, groups__permissions__codename=right)

    def held(self, kind: str) -> Meeting | None:
        closed = Meeting.objects.filter(about=self.pk, type=kind, status="CLOSED")
        return closed.exclude(decisions__outcome="REJECTED").order_by("id").last()

    def lock_with_its_mission(self) -> None:
        """The mission first, as a claim does."""
        getattr(self, "mission", self).lock()
        self.lock()

    def waits_for(self) -> str:
        if self.status == "PLANNING":
            return f"{self.owner} to {'start it' if self.held('KICKOFF') else 'hold its kickoff'}"
        if self.status == "REVIEWING":
            step = "close it" if self.held("RETROSPECTIVE") else "hold its retrospective"
            return f"{self.owner} to {step}"
        if self.status == "ACTIVE" and not self.tasks.filter(status__in=OPEN_TASK).exists():
            return f"{self.owner} to add tasks, or send it to review"
        return f"{self.owner} to resume or cancel it" if self.status == "PAUSED" else ""


class Mission(Undertaking):
    Status = choices("Status", f"PROPOSED {STATES}")

    objective = models.TextField()
    scope = Markdown()
    rationale = Markdown()
    priority = models.TextField(choices=Priority, default=Priority.NORMAL)
    constraints = Markdown(blank=True)
    deadline = models.DateTimeField(null=True)
    status = models.TextField(choices=Status, default=Status.PROPOSED)
    decision = models.OneToOneField(Decision, models.PROTECT, null=True, related_name="+")

    prefix, title_sql = "MSN", "objective"

    class Meta:
        triggers = [
            Lifecycle("status", "PROPOSED", {"PROPOSED": "PLANNING CANCELLED", **MOVES}),
            *_shared_rules("mission"),
            Rule(
                "mission_begins_by_board_decision",
                on=UPDATE,
                only_if="(OLD.status, NEW.status) = ('PROPOSED', 'PLANNING')",
                require="""SELECT (d.outcome, m.type, m.about_id) = ('APPROVED', 'BOARD', NEW.id)
                    FROM org_decision d JOIN org_meeting m ON m.id = d.meeting_id
                    WHERE d.id = NEW.decision_id""",
                code="NOT_DECIDED",
                message="A mission is planned once the board has approved it.",
            ),
            Rule(
                "proposal_is_fixed_before_the_board",
                on=UPDATE,
                only_if="OLD.status = 'PROPOSED'",
                require="""NOT EXISTS (SELECT FROM org_meeting
                    WHERE about_id = NEW.id AND type = 'BOARD' AND ended_at IS NULL)""",
                code="BEFORE_THE_BOARD",
                message="The board is voting on this. It can change once it has been sent back.",
            ),
        ]

    def board_meeting(self) -> Meeting | None:
        return Meeting.objects.filter(about=self.pk, type="BOARD").order_by("id").last()

    def waits_for(self) -> str:
        if self.status == self.Status.PROPOSED and (meeting := self.board_meeting()):
            proposer = (
                meeting.proposer
                if meeting.proposer and meeting.proposer.is_active
                else "the Executive"
            )
            return meeting.waits_for() or f"{proposer} to revise or cancel it"
        return super().waits_for()


class Project(Undertaking):
    Status = choices("Status", STATES)

    mission = models.ForeignKey(Mission, models.PROTECT, related_name="projects")
    name = models.TextField()
    deliverables = Markdown()
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="projects")
    desk = models.ForeignKey(Desk, models.PROTECT, null=True, related_name="projects")
    status = models.TextField(choices=Status, default=Status.PLANNING)

    prefix, title_sql = "PRJ", "name"

    class Meta:
        triggers = [
            Lifecycle("status", "PLANNING", MOVES),
            *_shared_rules("project"),
            Rule(
                "project_joins_a_live_mission",
                first=lock_row("missions_mission", "NEW.mission_id"),
                require=f"SELECT status IN {TAKES_WORK} FROM missions_mission WHERE id = NEW.mission_id",
                code="WRONG_STATE",
                message="A project belongs to a mission that is approved and not yet in review.",
            ),
            Rule(
                "project_runs_in_an_active_mission",
                on=UPDATE,
                only_if="NEW.status = 'ACTIVE' AND OLD.status <> 'ACTIVE'",
                require="SELECT status = 'ACTIVE' FROM missions_mission WHERE id = NEW.mission_id",
                code="WRONG_STATE",
                message="Start its mission first.",
            ),
        ]
