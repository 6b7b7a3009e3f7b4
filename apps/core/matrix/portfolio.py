from apps.core.matrix.who import (
    ALLOCATORS,
    BOARD,
    BROKER,
    RISK,
    RUNTIME,
)
from apps.core.scopes import (
    Right,
    change,
    create,
    holders,
)

RIGHTS: dict[str, list[Right]] = {
    "portfolio.Portfolio": [create(ALLOCATORS | BOARD)],
    "portfolio.Allocation": [create(ALLOCATORS | BOARD)],
    "portfolio.TradingDay": [create(BROKER), change("advance", "status", RUNTIME)],
    "portfolio.Sleeve": [create(BROKER)],
    "portfolio.ExposureSnapshot": [create(BROKER)],
    "portfolio.RiskLimit": [create(RISK | BOARD)],
    "portfolio.Halt": [
        create(RISK | BOARD | RUNTIME),
        change(
            "clear", "cleared_reason", RISK | BOARD, during={"cleared_at": (None,)}, signed=True
        ),
    ],
    "portfolio.TradeProposal": [create(holders("the Trade Planner", "Trade Planner"))],
    "portfolio.RiskAssessment": [create(RISK)],
    "portfolio.TradeApproval": [
        create(holders("the Trade Approval Agent", "Trade Approval Agent"))
    ],
    "portfolio.Order": [
        create(holders("the Execution Agent", "Execution Agent")),
        change("settle", "status", BROKER | RUNTIME),
    ],
    "portfolio.Fill": [create(BROKER)],
    "portfolio.Position": [
        create(BROKER),
        change("settle", "quantity basis realised costs opened_at", BROKER),
    ],
    "portfolio.PostTradeReport": [create(BROKER)],
}
