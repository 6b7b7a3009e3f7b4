from apps.audit.actions import alerts, records, reports

__all__ = ["alerts", "records", "reports"]
