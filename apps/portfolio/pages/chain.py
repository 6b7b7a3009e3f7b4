from typing import Any

from apps.core.reads.panels import panel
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
        "sleeve": proposal.day.sleeves.get(version=proposal.version),
        "assessments": proposal.assessments.prefetch_related("approval__orders__fill").order_by(
            "id"
        ),
    }
