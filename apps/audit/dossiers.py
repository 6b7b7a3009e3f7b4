"""One page that holds all that stands behind a finding or a strategy, taken from the ledger itself."""

from typing import Any

from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from apps.audit import anchors, grounds
from apps.audit.models import AuditRecord
from apps.audit.printing import Printer
from apps.audit.proof import dossier
from apps.core.models import Company, Entity, Event, Principal, Record


def page(subject: Entity | Record, reader: Principal) -> bytes:
    behind = grounds.sections(subject)
    filed = grounds.audit_records(behind) & AuditRecord.visible_to(reader)
    sections = {
        title: list(dict.fromkeys(pk for rows in parts for pk in grounds.ids(rows)))
        for title, parts in behind.items()
    }
    sections = {"Claim": [], "Audit records": [each.pk for each in filed], **sections}
    anchor = anchors.make()
    wanted = [pk for ids in sections.values() for pk in ids]
    events = Event.visible_to(reader).filter(subject__in=wanted, seq__lte=anchor.seq)
    entries = _entries(events, reader)
    context = {
        "company": Company.objects.get(),
        "subject": entries[subject.pk]["record"],
        "unresolved": [each for each in filed if each.status != AuditRecord.Status.RESOLVED],
        "sections": {
            t: [entries[pk] for pk in ids if pk in entries] for t, ids in sections.items()
        },
        "events": [
            link._asdict() for link in anchors.links(events, Event.holding_withheld_words())
        ],
        "anchor": anchor,
        "now": timezone.now(),
    }
    html = render_to_string("audit/dossier.html", context)
    return dossier.sealed(html.encode(), anchors.signing_key(), anchor.seq)


def _entries(events: QuerySet[Event], reader: Principal) -> dict[int, dict[str, Any]]:
    """Each record as its last event has it."""
    latest = {
        event.subject_id: event
        for event in events.select_related("subject").order_by("seq")
        if event.kind.rpartition(".")[0] == event.subject.kind
    }
    rows = {pk: event.row() for pk, event in latest.items()}
    pointed = {
        v for row in rows.values() for k, v in row.items() if k.endswith("id") and type(v) is int
    }
    records = Record.visible_to(reader).in_bulk(pointed)
    printer = Printer(records, rows)
    return {
        pk: {
            "record": event.subject,
            "author": records.get(rows[pk]["created_by_id"]),
            "seq": event.seq,
            "facts": printer.facts(event.subject, rows[pk]),
        }
        for pk, event in latest.items()
    }
