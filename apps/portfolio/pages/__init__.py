from django.urls import path

from apps.core.reads.listings import listing
from apps.portfolio import models
from apps.portfolio.pages import books, chain, data, rooms

__all__ = ["books", "chain"]
CHAIN = "tradeproposal riskassessment tradeapproval order fill posttradereport"

listing(
    models.Portfolio,
    "name mode initial_equity created_by",
    "Portfolios of strategy versions. None moves real money.",
    start="open_book",
    featured="name",
    absorbs=f"{CHAIN} position exposuresnapshot",
)
listing(
    models.Allocation,
    "portfolio version weight decision",
    "Each version's share of a book, as a meeting decided.",
)
listing(
    models.TradingDay,
    "portfolio bar status equity drawdown",
    "Each book at each close, and how far its cycle came.",
    absorbs="tradeproposal sleeve",
)
listing(
    models.ExposureSnapshot,
    "portfolio day gross net concentration",
    "What each book held at each close.",
)
listing(
    models.RiskLimit,
    "subject max_gross max_position max_drawdown created_at",
    "Limits of the company, desks and strategies.",
    start="set_limits",
)
listing(
    models.Halt,
    "portfolio reason created_by cleared_at",
    "Stopped books. Only a person clears a halt.",
    one_way="version counts_from",
)
listing(
    models.TradeProposal,
    "symbol desired_exposure version day",
    "What the targets ask for.",
    absorbs=CHAIN,
    one_way="rationale",
)
listing(
    models.RiskAssessment,
    "proposal decision desired_exposure allowed_exposure reason",
    "What Risk allowed of each proposal.",
    absorbs=CHAIN,
)
listing(
    models.TradeApproval,
    "proposal final_target quantity created_by",
    "What was approved of that.",
    absorbs=CHAIN,
)
listing(
    models.Order,
    "symbol side quantity status portfolio",
    "Sent to the paper broker.",
    absorbs=CHAIN,
)
listing(
    models.Fill, "order bar quantity price cost", "The paper broker's trades. None ever changes."
)
listing(
    models.Position,
    "portfolio symbol quantity basis realised",
    "What each book holds for each version.",
)
listing(
    models.PostTradeReport,
    "order expected_price fill_price slippage cost backtest_gap",
    "Each fill against what was expected.",
)

urlpatterns = [
    path("books/", rooms.trading, name="trading"),
    path("books/<slug:ref>.csv", data.equity, name="book_data"),
    path("books/<slug:ref>/<slug:version_ref>.csv", data.growth, name="growth_data"),
    path("risk/", rooms.risk, name="risk"),
]
