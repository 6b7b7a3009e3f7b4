from apps.research.actions import data, designs, hypotheses, runs

__all__ = ["data", "designs", "hypotheses", "runs"]
