from apps.core.matrix.who import (
    ARCHITECT,
    BOARD,
    RISK,
    RUNTIME,
    STRATEGY_HEAD,
    VALIDATION,
)
from apps.core.scopes import (
    Right,
    ask,
    change,
    create,
    department,
)

RIGHTS: dict[str, list[Right]] = {
    "strategy.Component": [create(department("in the Strategy Laboratory", "Strategy Laboratory"))],
    "strategy.Strategy": [create(ARCHITECT), change("advance", "current_version state", RUNTIME)],
    "strategy.StrategyVersion": [
        create(ARCHITECT),
        change("reword", "known_weaknesses risk_assumptions constraints", ARCHITECT),
        ask("test", ARCHITECT),
        ask("promote", STRATEGY_HEAD | BOARD, during={"state": ("UNDER_REVIEW",)}),
        ask("stop", STRATEGY_HEAD | RISK | BOARD),
        change("advance", "state reason promoted_by", RUNTIME),
    ],
    "strategy.VersionComponent": [create(ARCHITECT)],
    "strategy.Lineage": [create(RUNTIME)],
    "strategy.Portability": [create(RUNTIME), change("advance", "status reason evidence", RUNTIME)],
    "strategy.PromotionGate": [create(VALIDATION)],
    "strategy.DegradationRule": [create(VALIDATION)],
    "strategy.GateEvaluation": [create(RUNTIME), ask("ask_for", VALIDATION)],
}
