from apps.audit.models.alerts import Alert, Told
from apps.audit.models.records import AuditRecord
from apps.audit.models.reports import DaemonReport, Escalation
from apps.audit.models.traces import ConsultedInput, ToolCall, Trace

__all__ = [
    "Alert",
    "AuditRecord",
    "ConsultedInput",
    "DaemonReport",
    "Escalation",
    "Told",
    "ToolCall",
    "Trace",
]
