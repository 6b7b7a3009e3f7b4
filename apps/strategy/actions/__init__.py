from apps.strategy.actions import composing, stopping, validating

__all__ = ["composing", "stopping", "validating"]
