from apps.research.actions import (
    data,
    designs,
    engines,
    findings,
    hypotheses,
    objections,
    review,
    runs,
)

__all__ = ["data", "designs", "engines", "findings", "hypotheses", "objections", "review", "runs"]
