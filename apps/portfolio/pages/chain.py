from typing import Any

from apps.core.reads.panels import panel
from apps.org.models import OrgChange
from apps.portfolio.models import (
    Fill,
    Order,
    PostTradeReport,
    RiskAssessment,
    TradeApproval,
    TradeProposal,
    TradingDay,
)
from apps.portfolio.queries import chain_of


@panel(TradingDay, "portfolio/day.html")
def trades(request: Any, day: TradingDay) -> dict[str, Any]:
    sleeves = day.sleeves.select_related("version__strategy", "targets")
    return {"trades": chain_of(day.proposals.all()), "sleeves": sleeves.order_by("id")}


def _why_it_closes(proposal: TradeProposal) -> dict[str, Any]:
    """As things stood when it was proposed."""
    before = {"created_at__lt": proposal.created_at}
    if proposal.rationale_id == proposal.version_id:
        return {"stop": proposal.version.lineage.filter(act="MOVED", **before).latest("id")}
    desk = proposal.version.strategy.desk
    if proposal.rationale_id != desk.pk:
        return {}
    closures = OrgChange.objects.filter(desk=desk, kind="CLOSE_DESK", status="APPLIED", **before)
    return {"closure": closures.order_by("id").last()}


@panel(TradeProposal, "portfolio/chain.html")
@panel(RiskAssessment, "portfolio/chain.html")
@panel(TradeApproval, "portfolio/chain.html")
@panel(Order, "portfolio/chain.html")
@panel(Fill, "portfolio/chain.html")
@panel(PostTradeReport, "portfolio/chain.html")
def traced_back(request: Any, link: Any) -> dict[str, Any]:
    proposal = link if isinstance(link, TradeProposal) else getattr(link, "order", link).proposal
    earlier = proposal.portfolio.allocations.filter(
        version=proposal.version, created_at__lt=proposal.day.created_at
    )
    return {
        "proposal": proposal,
        "allocation": earlier.select_related("decision").order_by("id").last(),
        "was_validated": proposal.version.was_validated_by(proposal.created_at),
        **_why_it_closes(proposal),
        "sleeve": proposal.day.sleeves.get(version=proposal.version),
        "assessments": proposal.assessments.prefetch_related("approval__orders__fill").order_by(
            "id"
        ),
    }
