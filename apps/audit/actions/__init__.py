from apps.audit.actions import records, reports

__all__ = ["records", "reports"]
