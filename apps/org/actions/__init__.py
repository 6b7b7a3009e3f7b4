from apps.org.actions import board, changes, decisions, desks, meetings, messages, staffing

__all__ = ["board", "changes", "decisions", "desks", "meetings", "messages", "staffing"]
