import psycopg
import pytest

from apps.audit.actions.reports import (
    acknowledge_trouble,
    escalate,
    report_status,
    resolve_trouble,
)
from apps.audit.models import Trace
from apps.org.models import Decision
from company.client import Problem
from tests.governance.test_workflows import started
from tests.support.cast import draft, fresh, waiting, who


def test_reads_and_actions_are_traced_with_their_stage(api):
    claim, stage, quant = draft(), started()[0], api("quant")
    quant.search("trend")
    with pytest.raises(Problem):
        quant.act("escalate")
    search, refusal = Trace.objects.order_by("id")
    assert (search.query["q"], search.results, search.participation) == (
        "trend",
        [claim.ref],
        stage,
    )
    assert search.latency_ms > 0
    assert (refusal.tool, refusal.status) == ("actions/escalate", 422)


def test_a_trace_never_changes(api, sql):
    api("quant").me()
    for statement in ("UPDATE audit_trace SET results = '{}'", "DELETE FROM audit_trace"):
        with pytest.raises((psycopg.IntegrityError, psycopg.errors.InsufficientPrivilege)):
            sql(statement)


def test_only_what_was_retrieved_can_have_been_consulted(api):
    claim, lead = draft(), api("lead-r")
    call = {"tool": "notebook", "success": True, "inputs_consulted": [claim.ref]}
    api("critic").record(claim.ref)
    with pytest.raises(Problem, match="really retrieved"):
        lead.act("report_tool_call", **call)
    with pytest.raises(Problem, match="really retrieved"):
        lead.act("report_tool_call", **call)
    lead.record(claim.ref)
    assert lead.act("report_tool_call", **call)


def test_an_auditor_sees_what_was_read_before_a_decision(api, browse):
    read, later, lead = draft(), draft(claim="Later"), api("lead-r")
    lead.record(read.ref)
    lead.act("decide_alone", subject="Stop", rationale="Enough")
    lead.record(later.ref)
    page = f"/r/{Decision.objects.latest('id').ref}/"
    seen = browse("auditor").get(page).text
    assert read.ref in seen
    assert later.ref not in seen
    assert read.ref not in browse("viewer").get(page).text


def test_errors_and_escalations_wait_until_resolved(db):
    report_status(who("infra"), message="Fine")
    error = report_status(who("infra"), message="Disk", severity="ERROR")
    raised = escalate(who("quant"), message="Stuck")
    assert {ref for ref, _ in waiting("board")} == {error.ref, raised.ref}
    acknowledge_trouble(who("board"), trouble=raised)
    assert (raised.ref, "resolve_trouble") in waiting("board")
    for each in (error, raised):
        resolve_trouble(who("board"), trouble=each, resolution="Done")
    assert (waiting("board"), fresh(raised).status) == ([], "RESOLVED")
