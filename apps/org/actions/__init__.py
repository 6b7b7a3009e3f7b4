from apps.org.actions import board, desks, staffing

__all__ = ["board", "desks", "staffing"]
