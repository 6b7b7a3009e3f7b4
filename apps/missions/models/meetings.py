"""A meeting about a mission, a project or a task spends that work's budget."""

from django.db import models
from django.db.models import Q

from apps.core.database.rules import Rule, check, lock_row
from apps.core.models import Part
from apps.core.models.fields import Money
from apps.missions.models.undertakings import ENDED, TAKES_WORK
from apps.org.models import ActionItem, Meeting, Turn

LOCK_PAYERS = "PERFORM mc_lock_payers(NEW.meeting_id, NEW.created_by_id);"
CANNOT_PAY = "EXISTS (SELECT FROM mc_cannot_pay(NEW.meeting_id, NEW.created_by_id))"
DECIDED_IN = "(SELECT meeting_id FROM org_decision WHERE id = NEW.decision_id)"


class MeetingCost(Part):
    """What a participant spent on a turn that came too late, for the phase or for the budget."""

    meeting = models.ForeignKey(Meeting, models.PROTECT, related_name="+")
    money = Money("cost", null=True)
    tokens = models.PositiveBigIntegerField(null=True)

    part_of = "meeting"

    class Meta:
        verbose_name = "cost of an unheard turn"
        verbose_name_plural = "costs of unheard turns"
        constraints = [
            check("cost_is_stated", ~Q(money=None, tokens=None), "Give its dollars or its tokens.")
        ]
        triggers = [
            Rule(
                "cost_is_of_an_unheard_turn",
                first=lock_row("org_meeting", "NEW.meeting_id") + LOCK_PAYERS,
                require=f"""SELECT (SELECT count(*) FROM missions_meetingcost
                        WHERE meeting_id = m.id AND created_by_id = NEW.created_by_id)
                    < (SELECT count(*) FROM org_absence
                        WHERE meeting_id = m.id AND member_id = NEW.created_by_id)
                    + (NEW.created_by_id IN (SELECT mc_awaited(m.id))
                        AND mc_kind(NEW.created_by_id) = 'AGENT' AND {CANNOT_PAY})::int
                    FROM org_meeting m WHERE m.id = NEW.meeting_id""",
                code="NOT_ABSENT",
                message="This is for a turn that the clock or a budget stopped, once for each. "
                "A turn that you take carries its own cost.",
            )
        ]


class WorkMeeting(Meeting):
    """Carries this app's rules about a lower app's table, as do those below."""

    class Meta:
        proxy = True
        triggers = [
            Rule(
                "managers_meet_about_work",
                only_if="NEW.about_id IS NOT NULL AND NEW.type <> 'BOARD'",
                require="""NOT EXISTS (SELECT FROM mc_payers(NEW.about_id))
                    OR mc_holds(NEW.created_by_id, 'steer_project')
                    OR EXISTS (SELECT FROM missions_claim
                        WHERE (task_id, created_by_id, outcome) = (NEW.about_id, NEW.created_by_id, ''))""",
                code="OUT_OF_SCOPE",
                message="A meeting about a mission, a project or one of their tasks spends their "
                "budget, so a department's head, the Executive, the board or the task's claimant "
                "convenes it. Cite the work as evidence instead.",
            ),
            Rule(
                "meeting_is_about_live_work",
                only_if="NEW.about_id IS NOT NULL AND NEW.type NOT IN ('BOARD', 'RETROSPECTIVE')",
                require=f"NOT EXISTS (SELECT FROM mc_payers(NEW.about_id) WHERE status IN {ENDED})",
                code="WRONG_STATE",
                message="That mission or project has ended, and pays for no more meetings. "
                "Hold its retrospective, or cite it as evidence instead.",
            ),
            Rule(
                "retrospective_looks_back",
                only_if="NEW.type = 'RETROSPECTIVE'",
                require=f"""NOT EXISTS (SELECT FROM mc_payers(NEW.about_id)
                    WHERE id = NEW.about_id AND status NOT IN {("REVIEWING", *ENDED)})""",
                code="WORK_IS_OPEN",
                message="Send the work to review before its retrospective.",
            ),
        ]


class BudgetedTurn(Turn):
    class Meta:
        proxy = True
        triggers = [
            Rule(
                "turn_is_within_budget",
                first=LOCK_PAYERS,
                only_if="mc_kind(NEW.created_by_id) = 'AGENT' OR NEW.money > 0 OR NEW.tokens > 0",
                require=f"NOT {CANNOT_PAY}",
                code="OVER_BUDGET",
                message="Nothing is left to pay for a turn, in the budget of this meeting, of its "
                "mission or project, or of your day. A person can still speak at no cost, and the "
                "chair can decide. An agent that has prepared its turn can report what that cost.",
            )
        ]


class BudgetedActionItem(ActionItem):
    class Meta:
        proxy = True
        triggers = [
            Rule(
                "action_item_joins_its_mission",
                first=f"PERFORM mc_lock_payers({DECIDED_IN}, NULL);",
                require=f"""NOT EXISTS (SELECT FROM org_meeting m, mc_payers(m.about_id) p
                    WHERE m.id = {DECIDED_IN} AND p.is_mission AND p.status NOT IN {TAKES_WORK}
                    AND (m.type <> 'RETROSPECTIVE' OR p.status = 'BUDGET_EXHAUSTED'))""",
                code="WRONG_STATE",
                message="An action item becomes a task of this meeting's mission, which takes no "
                "work now. Decide without action items, and propose a new mission for them.",
            )
        ]
