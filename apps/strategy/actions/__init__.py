from apps.strategy.actions import composing, validating

__all__ = ["composing", "validating"]
