from apps.strategy.models.components import Component
from apps.strategy.models.gates import DegradationRule, GateEvaluation, PromotionGate
from apps.strategy.models.versions import (
    Lineage,
    Portability,
    Strategy,
    StrategyVersion,
    VersionComponent,
    VersionRegistration,
)

__all__ = [
    "Component",
    "DegradationRule",
    "GateEvaluation",
    "Lineage",
    "Portability",
    "PromotionGate",
    "Strategy",
    "StrategyVersion",
    "VersionComponent",
    "VersionRegistration",
]
