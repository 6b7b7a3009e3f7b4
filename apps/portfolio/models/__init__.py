from apps.portfolio.models.allocations import Allocation
from apps.portfolio.models.books import ExposureSnapshot, Portfolio, Sleeve, TradingDay
from apps.portfolio.models.chain import Order, RiskAssessment, TradeApproval, TradeProposal
from apps.portfolio.models.fills import Fill, Position, PostTradeReport
from apps.portfolio.models.risk import Halt, RiskLimit, TradingDesk

__all__ = [
    "Allocation",
    "ExposureSnapshot",
    "Fill",
    "Halt",
    "Order",
    "Portfolio",
    "Position",
    "PostTradeReport",
    "RiskAssessment",
    "RiskLimit",
    "Sleeve",
    "TradeApproval",
    "TradeProposal",
    "TradingDay",
    "TradingDesk",
]
