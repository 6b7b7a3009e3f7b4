from django.db import models
from django.db.models import Q

from apps.core.database.lookup import prepared
from apps.core.database.rules import (
    INSERT,
    UPDATE,
    Derive,
    Lifecycle,
    Rule,
    check,
    lock_row,
    unique,
)
from apps.core.models import Entity, Part, Principal, Record
from apps.core.models.fields import Markdown, Money, choices
from apps.missions.models.undertakings import TAKES_WORK, Mission, Project
from apps.org.models import Role
from apps.org.models.shared import Budgeted, Priority

LONGEST_LEASE_MINUTES = 24 * 60
LEASE_ENDED = (
    "Your lease has ended, so the task is no longer yours. You can still report, once, "
    "what you made and what it cost. To go on, claim it again if it is free."
)
UNBLOCKED = """NOT EXISTS (SELECT FROM missions_blocker b JOIN missions_task t ON t.id = b.blocker_id
    WHERE b.task_id = {} AND t.status <> 'DONE')"""
# How a claim can end and leave its task to be claimed again.
GIVEN_BACK = ("EXPIRED", "RELEASED", "BLOCKED")
# How it can end before its claimant has reported.
CUT_SHORT = ("EXPIRED", "RELEASED")
UNREPORTED = Q(outcome__in=CUT_SHORT, money=None, tokens=None, result=None, note="")
HELD_BACK_BY = """SELECT ref FROM mc_shortfalls(%s::bigint, NULL, %s::numeric, %s::bigint)
    JOIN core_record ON id = scope WHERE lack = 'RESERVED' ORDER BY id"""
LOCK_WORK = "PERFORM mc_lock_work(NEW.task_id, NEW.created_by_id);"


class Task(Budgeted):
    """Its budget is the allowance that each claim on it reserves."""

    Type = choices(
        "Type",
        "RESEARCH ANALYSIS EXPERIMENT REVIEW CRITIQUE REPLICATION BUILD MONITOR BRIEFING DECISION "
        "MEETING_ACTION",
    )
    Status = choices(
        "Status", "QUEUED CLAIMED IN_PROGRESS BLOCKED DONE FAILED REFUSED_BUDGET CANCELLED"
    )

    mission = models.ForeignKey(Mission, models.PROTECT, null=True, related_name="tasks")
    project = models.ForeignKey(Project, models.PROTECT, null=True, related_name="tasks")
    type = models.TextField(choices=Type)
    subject = models.TextField()
    instructions = Markdown(blank=True)
    assignee = models.ForeignKey(Principal, models.PROTECT, null=True, related_name="tasks")
    charter = models.ForeignKey(Role, models.PROTECT, null=True, related_name="+")
    expects = models.TextField("expected type of result", blank=True)
    priority = models.TextField(choices=Priority, default=Priority.NORMAL)
    due_at = models.DateTimeField("due", null=True)
    status = models.TextField(choices=Status, default=Status.QUEUED)
    reason = Markdown("note", blank=True)
    result = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+")

    prefix, title_sql = "TSK", "subject"

    class Meta:
        indexes = [models.Index("status", "id", name="tasks_by_status")]
        triggers = [
            Derive(
                "mission",
                mission_id="""coalesce(
                    (SELECT mission_id FROM missions_project WHERE id = NEW.project_id), NEW.mission_id)""",
            ),
            Lifecycle(
                "status",
                "QUEUED",
                {
                    "QUEUED": "CLAIMED BLOCKED REFUSED_BUDGET CANCELLED",
                    "BLOCKED": "QUEUED CANCELLED",
                    "CLAIMED": "IN_PROGRESS DONE FAILED BLOCKED QUEUED CANCELLED",
                    "IN_PROGRESS": "DONE FAILED BLOCKED QUEUED CANCELLED",
                },
            ),
            Rule(
                "task_joins_live_work",
                first=lock_row("missions_mission", "NEW.mission_id")
                + lock_row("missions_project", "NEW.project_id"),
                require=f"""NOT EXISTS (
                    SELECT FROM missions_mission WHERE id = NEW.mission_id AND status NOT IN {TAKES_WORK}
                    UNION ALL
                    SELECT FROM missions_project WHERE id = NEW.project_id AND status NOT IN {TAKES_WORK})""",
                code="WRONG_STATE",
                message="A task belongs to work that is approved and not yet in review.",
            ),
            Rule(
                "assignee_can_work",
                on=INSERT | UPDATE,
                only_if="NEW.assignee_id IS NOT NULL AND NEW.assignee_id IS DISTINCT FROM OLD.assignee_id",
                require="mc_is_at_work(NEW.assignee_id)",
                code="INVALID_VALUE",
                message="Assign a task to an active agent or person.",
            ),
            Rule(
                "task_follows_its_claim",
                on=INSERT | UPDATE,
                require=f"""SELECT NEW.result_id
                        IS NOT DISTINCT FROM (CASE c.outcome WHEN 'DONE' THEN c.result_id END)
                    AND CASE NEW.status
                        WHEN 'CLAIMED' THEN c.outcome = '' WHEN 'IN_PROGRESS' THEN c.outcome = ''
                        WHEN 'DONE' THEN c.outcome = 'DONE'
                        WHEN 'FAILED' THEN c.outcome IN ('FAILED', 'EXPIRED')
                        ELSE c.id IS NULL OR c.outcome IN {GIVEN_BACK} END
                    FROM (SELECT max(id) AS id FROM missions_claim WHERE task_id = NEW.id) latest
                    LEFT JOIN missions_claim c USING (id)""",
                code="NOT_AS_CLAIMED",
                message="A task's status and result follow from its latest claim.",
            ),
            Rule(
                "task_waits_for_its_blockers",
                on=UPDATE,
                only_if="(OLD.status, NEW.status) = ('BLOCKED', 'QUEUED')",
                require=UNBLOCKED.format("NEW.id"),
                code="WRONG_STATE",
                message="It waits for other tasks, and is queued again once they are done.",
            ),
        ]

    def open_claim(self) -> Claim | None:
        return self.claims.filter(outcome="").first()

    def undone_blockers(self) -> models.QuerySet[Blocker]:
        return self.blockers.exclude(blocker__status="DONE")

    def waits_for(self) -> str:
        if self.status == self.Status.BLOCKED:
            undone = self.undone_blockers().values_list("blocker__ref", flat=True)
            if not undone:
                return "a department's head, the Executive or the board to unblock it"
            return f"{', '.join(undone)} to be done"
        if self.status == self.Status.QUEUED:
            for work in (self.mission, self.project):
                if work and work.status != "ACTIVE":
                    return f"{work.ref} to be active"
            if holding := prepared(HELD_BACK_BY, [self.pk, self.budget_money, self.budget_tokens]):
                return f"other claims on {holding[0][0]} to report their cost"
            if self.assignee and not self.assignee.is_active:
                return f"{self.assignee} to be resumed, or a manager to cancel it"
            return f"{self.assignee or (self.charter and f'a {self.charter}') or 'any agent'} to claim it"
        claim = self.open_claim()
        return claim.waits_for() if claim else ""


class Blocker(Part):
    task = models.ForeignKey(Task, models.PROTECT, related_name="blockers")
    blocker = models.ForeignKey(Task, models.PROTECT, related_name="+", verbose_name="waits for")

    part_of = "task"

    class Meta:
        constraints = [
            unique("blocked_once", "task blocker", "That blocker is named already."),
            check(
                "blockers_come_first",
                Q(blocker__lt=models.F("task")),
                "A task waits only for earlier ones, so there is never a circle.",
            ),
        ]
        triggers = [
            Rule(
                "blocker_is_named_in_time",
                require="""SELECT mc_is_new(t.id, t.created_by_id)
                        OR t.status IN ('CLAIMED', 'IN_PROGRESS') AND (
                            SELECT (outcome, created_by_id) = ('BLOCKED', NEW.created_by_id)
                            FROM missions_claim WHERE task_id = t.id ORDER BY id DESC LIMIT 1)
                    FROM missions_task t WHERE t.id = NEW.task_id""",
                code="ALREADY_WRITTEN",
                message="A blocker is named by a task's author as it is added, "
                "or by its claimant as they block it.",
            )
        ]


class Claim(Entity):
    """A lease on a task. It reserves budget when it is taken, and settles it when it ends."""

    Outcome = choices("Outcome", "DONE FAILED BLOCKED EXPIRED RELEASED")

    task = models.ForeignKey(Task, models.PROTECT, related_name="claims")
    mission = models.ForeignKey(
        Mission, models.PROTECT, null=True, db_default=None, related_name="+"
    )
    project = models.ForeignKey(
        Project, models.PROTECT, null=True, db_default=None, related_name="+"
    )
    expires_at = models.DateTimeField("expires")
    reserved_money = Money("reserved", null=True)
    reserved_tokens = models.PositiveBigIntegerField(null=True)
    outcome = models.TextField(choices=Outcome, blank=True)
    money = Money("cost", null=True)
    tokens = models.PositiveBigIntegerField(null=True)
    note = Markdown(blank=True)
    result = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+")

    found_sql = "false"
    prefix, title_sql = (
        "CLM",
        "'Claim on ' || (SELECT ref FROM missions_task t WHERE t.id = task_id)",
    )

    class Meta:
        indexes = [models.Index("created_by", "created_at", name="claims_by_claimant")]
        constraints = [
            unique(
                "one_claimant_wins",
                "task",
                "Someone has claimed this task already.",
                condition=~Q(outcome__in=GIVEN_BACK),
            ),
            check(
                "claim_ends_with_its_account",
                Q(outcome__in=("DONE", *CUT_SHORT))
                | Q(outcome__in=("FAILED", "BLOCKED"), result=None) & ~Q(note="")
                | Q(outcome="", result=None, money=None, tokens=None),
                "Cost and result come when a claim ends, and one that fails or is blocked says why.",
            ),
        ]
        triggers = [
            Derive(
                "place",
                first=LOCK_WORK,
                mission_id="(SELECT mission_id FROM missions_task WHERE id = NEW.task_id)",
                project_id="(SELECT project_id FROM missions_task WHERE id = NEW.task_id)",
            ),
            Lifecycle("outcome", "", {"": "DONE FAILED BLOCKED EXPIRED RELEASED"}),
            Rule(
                "claim_is_on_a_task_that_is_free",
                require=f"""SELECT mc_may_claim(task, NEW.created_by_id) AND {UNBLOCKED.format("task.id")}
                    FROM missions_task task WHERE id = NEW.task_id""",
                code="NOT_CLAIMABLE",
                message="A task can be claimed while it is queued, unblocked, meant for you, "
                "and its mission and project are active.",
            ),
            Rule(
                "claim_reserves_within_budget",
                require="""SELECT (NEW.reserved_money, NEW.reserved_tokens) IS NOT DISTINCT FROM (
                            coalesce(budget_money, NEW.reserved_money),
                            coalesce(budget_tokens, NEW.reserved_tokens))
                        AND NOT EXISTS (SELECT FROM mc_shortfalls(
                            id, NEW.created_by_id, NEW.reserved_money, NEW.reserved_tokens))
                    FROM missions_task WHERE id = NEW.task_id""",
                code="OVER_BUDGET",
                message="A claim reserves the task's allowance, and that must fit every budget above it. "
                "Wait for other claims to report their cost, or for tomorrow's budget.",
            ),
            Rule(
                "lease_is_bounded",
                on=INSERT | UPDATE,
                require=f"NEW.expires_at <= NEW.updated_at + interval '{LONGEST_LEASE_MINUTES + 1} minutes'",
                code="INVALID_VALUE",
                message="A lease lasts at most a day. Renew it to go on.",
            ),
            Rule(
                "late_result_is_refused",
                on=UPDATE,
                only_if="NEW IS DISTINCT FROM OLD AND OLD.outcome = ''",
                require="""CASE WHEN mc_kind(NEW.updated_by_id) = 'SOFTWARE'
                    THEN NEW.outcome = 'RELEASED'
                        OR NEW.outcome = 'EXPIRED' AND OLD.expires_at <= NEW.updated_at
                    ELSE NEW.outcome IN ('', 'DONE', 'FAILED', 'BLOCKED')
                        AND OLD.expires_at > NEW.updated_at END""",
                code="LEASE_EXPIRED",
                message=LEASE_ENDED,
            ),
            Rule(
                "late_report_is_made_once",
                on=UPDATE,
                only_if="NEW IS DISTINCT FROM OLD AND OLD.outcome <> ''",
                require="mc_is_unreported(OLD)",
                code="ALREADY_WRITTEN",
                message="This claim has had its report.",
            ),
            Rule(
                "late_report_is_the_claimants",
                on=UPDATE,
                only_if="NEW IS DISTINCT FROM OLD AND OLD.outcome <> ''",
                require="""SELECT id = NEW.updated_by_id
                        OR NOT is_active AND mc_holds(NEW.updated_by_id, 'budget_mission')
                    FROM core_principal WHERE id = OLD.created_by_id""",
                code="OUT_OF_SCOPE",
                message="Its claimant says what it cost. The board does so for one who is not active.",
            ),
            Rule(
                "result_is_what_was_expected",
                on=UPDATE,
                only_if="NEW.outcome = 'DONE'",
                require="""SELECT expects IN ('', (SELECT split_part(kind, '.', 2) FROM core_record
                    WHERE id = NEW.result_id)) FROM missions_task WHERE id = NEW.task_id""",
                code="WRONG_KIND",
                message="Give a result of the type that the task expects, or report that it failed.",
            ),
        ]

    @property
    def is_unreported(self) -> bool:
        said = self.note or (self.money, self.tokens, self.result_id) != (None, None, None)
        return self.outcome in CUT_SHORT and not said

    def waits_for(self) -> str:
        if not self.outcome:
            return f"{self.created_by} to finish by {self.expires_at:%Y-%m-%d %H:%M} UTC"
        if self.is_unreported and (self.reserved_money or self.reserved_tokens):
            return f"{self.created_by if self.created_by.is_active else 'the board'} to say what it cost"
        return ""
