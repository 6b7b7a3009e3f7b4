from typing import Annotated, Any

from django.utils import timezone
from pydantic import Field

from apps.core.acting import software
from apps.core.actions.people import restore_person
from apps.core.models import Principal
from apps.core.writes.actions import action, after
from apps.core.writes.forms import Menu
from apps.core.writes.inputs import Input, Number, Prose
from apps.org.actions.board import APPLY, convene_board
from apps.org.actions.staffing import activate_agent, resume_agent, set_charters
from apps.org.models import Desk, DeskPlan, DeskStaff, OrgChange

DEFAULT_LIMITS = {"max_gross_exposure": 1.0, "max_drawdown": 0.2}


class ProposeDesk(Input):
    desk: Desk
    justification: Prose
    predicted_effect: Prose
    """What will be different, stated so that it can be checked later."""
    staff: Annotated[
        list[Principal], Menu(groups__name__startswith="charter:"), Field(max_length=100)
    ] = []
    cost_bps: Annotated[Number, Field(gt=0, le=1000, title="Cost per trade")] = 5
    """In basis points of the amount traded. Every backtest on this desk pays it."""
    max_gross_exposure: Annotated[
        Number | None, Field(gt=0, le=100, title="Gross exposure limit")
    ] = None
    """As a multiple of equity."""
    max_drawdown: Annotated[Number | None, Field(gt=0, le=1, title="Drawdown limit")] = None
    """As a share of peak equity: 0.2 is 20%."""

    @classmethod
    def current(cls, desk: Desk) -> dict[str, Any]:
        return DEFAULT_LIMITS


def _can_be_proposed(_: Principal, desk: Desk) -> bool:
    before_board = desk.plans.filter(change__status=OrgChange.Status.PROPOSED)
    return desk.status != Desk.Status.ACTIVE and not before_board.exists()


@action("Propose opening", needs="org.OrgChange:add", on="desk", offered=_can_be_proposed)
def propose_desk(actor: Principal, data: ProposeDesk) -> OrgChange:
    """Ask the board to open a desk. It opens once approved and ready: it needs data, an
    engine, staff and risk limits."""
    change = OrgChange.objects.create(
        kind=OrgChange.Kind.OPEN_DESK,
        title=f"Open the {data.desk.name} desk",
        justification=data.justification,
        predicted_effect=data.predicted_effect,
    )
    plan = DeskPlan.objects.create(
        change=change,
        desk=data.desk,
        engine=software("engine"),
        cost_bps=data.cost_bps,
        max_gross_exposure=data.max_gross_exposure,
        max_drawdown=data.max_drawdown,
    )
    DeskStaff.objects.bulk_create(DeskStaff(plan=plan, member=m) for m in dict.fromkeys(data.staff))
    convene_board(change)
    return change


def _adopt_plan(change: OrgChange) -> None:
    desk = change.desk_plan.desk.lock()
    desk.update(plan=change.desk_plan)
    if desk.status == Desk.Status.PROPOSED:
        desk.update(status=Desk.Status.OPENING)
    open_ready_desks(change)


APPLY[OrgChange.Kind.OPEN_DESK] = _adopt_plan


@after(set_charters, restore_person, activate_agent, resume_agent)
def open_ready_desks(_: Any) -> None:
    for desk in Desk.objects.filter(status=Desk.Status.OPENING).order_by("id"):
        plan = desk.lock().plan
        if desk.status == Desk.Status.OPENING and plan and all(m for _, m in plan.readiness()):
            desk.update(status=Desk.Status.ACTIVE, opened_at=timezone.now())
