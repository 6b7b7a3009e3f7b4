"""One page that holds all that stands behind a finding or a strategy, taken from the ledger itself."""

import json
import re
from typing import Any

from django.db.models import Q
from django.template.loader import render_to_string
from django.utils import timezone

from apps.audit import anchors
from apps.audit.models import AuditRecord
from apps.audit.proof import dossier
from apps.core.models import Company, Entity, Event, Principal, Record
from apps.core.models.records import normal_ref
from apps.core.reads.figures import REFERENCE
from apps.org.models import Decision
from apps.research import models as research
from apps.strategy import models as strategy

SUBJECTS = (research.Finding, strategy.Strategy, strategy.StrategyVersion)
# What the heading of each record says already, and what only repeats another column.
NOT_SHOWN = {"id", "ref", "created_at", "created_by_id", "updated_at", "updated_by_id", "words"}


def _sections(subject: Entity) -> dict[str, list[Any]]:
    versions = strategy.StrategyVersion.objects.filter(Q(pk=subject.pk) | Q(strategy=subject.pk))
    claims = research.Hypothesis.objects.filter(
        Q(findings=subject.pk) | Q(version__in=_ids(versions))
    )
    designs = research.Registration.objects.filter(hypothesis__in=claims)
    findings = research.Finding.objects.filter(hypothesis__in=claims)
    about = [subject.pk, *(pk for rows in (versions, claims, findings) for pk in _ids(rows))]
    return {
        "Claim": [
            Record.objects.filter(pk=subject.pk),
            versions,
            strategy.Component.objects.filter(uses__version__in=versions),
            claims,
            findings,
        ],
        "Registration": [designs, research.Dataset.objects.filter(registrations__in=designs)],
        "Verdicts": [
            research.Verdict.objects.filter(registration__in=designs),
            research.SealedQuery.objects.filter(registration__in=designs),
        ],
        "Results of the judged cells": [
            research.Result.objects.filter(run__registration__in=designs, judged=True)
        ],
        "Runs and evidence": [
            research.Run.objects.filter(registration__in=designs),
            research.Evidence.objects.filter(finding__in=findings).exclude(kind="SPECULATION"),
        ],
        "Objections": [
            research.Objection.objects.filter(
                Q(registration__in=designs) | Q(target__in=designs.values("dataset"))
            ),
            research.Replication.objects.filter(registration__in=designs),
            research.Critique.objects.filter(target__in=about),
            AuditRecord.objects.filter(target__in=about),
        ],
        "Gates and decisions": [
            strategy.PromotionGate.objects.filter(version__in=versions),
            strategy.GateEvaluation.objects.filter(gate__version__in=versions),
            Decision.objects.filter(meeting__about__in=about),
        ],
    }


def _ids(rows: Any) -> list[int]:
    return list(rows.order_by("pk").values_list("pk", flat=True))


def page(subject: Entity, reader: Principal) -> bytes:
    sections = {
        title: list(dict.fromkeys(pk for rows in parts for pk in _ids(rows)))
        for title, parts in _sections(subject).items()
    }
    anchor = anchors.make()
    wanted = [pk for ids in sections.values() for pk in ids]
    events = Event.visible_to(reader).filter(subject__in=wanted, seq__lte=anchor.seq)
    links = list(anchors.links(events))
    rows = [json.loads(link.payload or "") for link in links]
    pointed = {v for row in rows for k, v in row.items() if k.endswith("id") and type(v) is int}
    records = Record.visible_to(reader).in_bulk(pointed)
    latest = {
        link.subject_id: _entry(link, row, records)
        for link, row in zip(links, rows, strict=True)
        if link.kind.rpartition(".")[0] == records[link.subject_id].kind
    }
    _show_figures(list(latest.values()))
    context = {
        "company": Company.objects.get(),
        "subject": records[subject.pk],
        "sections": {t: [latest[pk] for pk in ids if pk in latest] for t, ids in sections.items()},
        "events": [link._asdict() for link in links],
        "anchor": anchor,
        "now": timezone.now(),
    }
    html = render_to_string("audit/dossier.html", context)
    return dossier.sealed(html.encode(), anchors.signing_key(), anchor.seq)


def _entry(link: Any, row: dict[str, Any], records: dict[int, Record]) -> dict[str, Any]:
    facts = {
        name.removesuffix("_id").replace("_", " "): (
            _name(records.get(value)) if name.endswith("_id") else _text(value)
        )
        for name, value in row.items()
        if name not in NOT_SHOWN and value not in (None, "", [], {})
    }
    author = records.get(row["created_by_id"])
    return {"record": records[link.subject_id], "author": author, "seq": link.seq, "facts": facts}


def _name(record: Record | None) -> str:
    if record is None:
        return "private"
    return f"{record.title} ({record.ref})" if record.model is Principal else record.ref


def _show_figures(entries: list[dict[str, Any]]) -> None:
    """Each `[[RES-0042]]` gets the value that this dossier holds for it."""
    values = {each["record"].ref: each["facts"].get("value") for each in entries}

    def figure(match: re.Match) -> str:
        ref = normal_ref(match["ref"])
        return f"{values[ref]} ({ref})" if values.get(ref) else str(ref)

    for each in entries:
        each["facts"] = {
            name: re.sub(REFERENCE, figure, text) for name, text in each["facts"].items()
        }


def _text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
