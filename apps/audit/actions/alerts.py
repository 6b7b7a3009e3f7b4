from apps.audit.models import Alert
from apps.core.models import Principal
from apps.core.writes.actions import action
from apps.core.writes.inputs import Input, Prose


class AcknowledgeAlert(Input):
    alert: Alert
    note: Prose | None = None


@action("Acknowledge", needs="audit.Alert:acknowledge", on="alert")
def acknowledge_alert(actor: Principal, data: AcknowledgeAlert) -> Alert:
    """Say that you have seen it. That clears it from the inbox. It closes when its cause ends."""
    return data.alert.update(status=Alert.Status.ACKNOWLEDGED, note=data.note or "")
