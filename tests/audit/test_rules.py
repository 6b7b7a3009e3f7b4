"""The rules of audit records and tool calls, against raw SQL."""

from apps.core.actions.people import remove_person
from apps.missions.actions.workflows import define_workflow, start_workflow
from tests.audit.test_records import filed
from tests.support.cast import fresh, task, who


def test_a_respondent_is_someone_else_who_can_answer_and_does_not_resolve(sql):
    record = filed(respondent="audit")
    remove_person(who("board"), person="viewer")
    for unfit in ("engine", "viewer", "auditor"):
        with sql.refused("auditor", "respondent_can_answer"):
            sql.copy(record, respondent_id=who(unfit))
    with sql.refused("audit", "respondent_does_not_resolve"):
        sql.update(record, resolution="Nothing to see")
    with sql.as_("auditor"):
        sql.copy(record, respondent_id=who("quant"))
        sql.update(record, resolution="Fine")
    assert fresh(record).status == "RESOLVED"


def test_a_tool_call_names_only_a_stage_of_ones_own(sql):
    workflow = define_workflow(who("ops"), name="Flow", stages=["1, Draft, QUANT, hypothesis"])
    stage = start_workflow(who("ops"), work=task(), workflow=workflow)
    blank = dict.fromkeys(("target", "identity", "summary", "error"), "")
    call = {"tool": "search", "success": True, "participation_id": stage, **blank}
    with sql.refused("strat", "call_is_in_ones_own_stage"):
        sql.insert("audit_toolcall", **call)
    with sql.as_("quant"):
        sql.insert("audit_toolcall", **call)
