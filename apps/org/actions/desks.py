from typing import Annotated, Any

from pydantic import Field

from apps.core.acting import software
from apps.core.models import Principal
from apps.core.writes.actions import Outcome, action
from apps.core.writes.conditions import passes
from apps.core.writes.forms import Menu, Percent
from apps.core.writes.inputs import Count, Input, Line, Number, Prose
from apps.org.actions.changes import PROPOSE, MetricName, Proposal, may_propose, propose
from apps.org.actions.inputs import Engine
from apps.org.models import Desk, DeskPlan, DeskStaff, OrgChange

DEFAULT_LIMITS = {"max_gross_exposure": 1.0, "max_drawdown": 0.2}


class AboutDesk(Input):
    desk: Desk


class Plan(AboutDesk):
    staff: Annotated[
        list[Principal], Menu(groups__name__startswith="charter:"), Field(max_length=100)
    ] = []
    cost_bps: Annotated[Number, Field(gt=0, le=1000, title="Cost per trade")] = 5
    """In basis points of the amount traded. Every backtest on this desk pays it."""
    max_gross_exposure: Annotated[
        Number | None, Field(gt=0, le=100, title="Gross exposure limit")
    ] = None
    """As a multiple of equity: 1 is fully invested, with nothing borrowed."""
    max_drawdown: Annotated[Number | None, Percent(), Field(gt=0, le=1, title="Drawdown limit")] = (
        None
    )
    """The largest fall, as a share of peak equity."""
    capital: Annotated[Number | None, Field(gt=0, le=1e13)] = None
    """In the prices' currency. With it, backtests cut each position to what its volume allows."""
    max_participation: Annotated[
        Number, Percent(), Field(gt=0, le=1, title="Limit on participation")
    ] = 0.1
    """The largest position, as a share of the value that an asset trades in a bar."""
    engine: Engine | None = None
    """What runs this desk's designs. The built-in engine, if left blank."""
    liquidity_model: Line | None = None
    constraints: Prose | None = None
    dormant_after_days: Annotated[Count, Field(ge=1, le=3650, title="Idle days until dormant")] = 90


PLAN_TERMS = Plan.model_fields.keys() - {"desk", "staff", "engine"}


class ProposeDesk(Proposal, Plan):
    metric: MetricName = "verdicts"
    """Compared between a window before the change and one after. It should get better."""

    required_in_forms = "staff max_gross_exposure max_drawdown"

    @classmethod
    def current(cls, desk: Desk) -> dict[str, Any]:
        if not (plan := desk.plan):
            return DEFAULT_LIMITS
        terms = {name: getattr(plan, name) for name in PLAN_TERMS}
        terms |= {name: terms[name] or usual for name, usual in DEFAULT_LIMITS.items()}
        staff = [seat.member.ref for seat in plan.staff.all()]
        return {**terms, "staff": staff, "engine": plan.engine.ref}


@action(
    "Propose a plan",
    needs=PROPOSE,
    on="desk",
    requires=[
        passes(DeskPlan, "one_opening_at_a_time", adding=lambda _, desk: {"desk_id": desk.pk})
    ],
)
def propose_desk(actor: Principal, data: ProposeDesk) -> Outcome:
    """Ask the board to open a desk, or to change an open one's plan. It opens once approved and
    ready: it needs data, an engine, staff and risk limits."""
    verb = "Change the plan of" if data.desk.status == Desk.Status.ACTIVE else "Open"
    change = propose("OPEN_DESK", f"{verb} the {data.desk} desk", data, desk=data.desk)
    terms = data.model_dump(include=PLAN_TERMS, exclude_none=True)
    plan = DeskPlan.objects.create(
        change=change, desk=data.desk, engine=data.engine or software("engine"), **terms
    )
    DeskStaff.objects.bulk_create(DeskStaff(plan=plan, member=m) for m in dict.fromkeys(data.staff))
    lacking = " and ".join(need.name for need, met in plan.readiness() if not met)
    warning = (
        f"It is before the board, but the desk cannot work on this plan without its {lacking}."
    )
    return Outcome(change, warning=warning if lacking else "")


class ProposeClosure(Proposal, AboutDesk):
    pass


@action("Propose closing", needs=PROPOSE, on="desk", requires=may_propose("CLOSE_DESK", "desk"))
def propose_desk_closure(actor: Principal, data: ProposeClosure) -> OrgChange:
    """Ask the board to close a desk. Your justification is recorded as the reason."""
    return propose("CLOSE_DESK", f"Close the {data.desk} desk", data, desk=data.desk)
