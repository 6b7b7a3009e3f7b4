from apps.missions.actions import claims, handovers, steering, tasks, undertakings

__all__ = ["claims", "handovers", "steering", "tasks", "undertakings"]
