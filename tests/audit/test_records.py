from apps.audit.actions.records import answer_audit_record, file_audit_record, resolve_audit_record
from apps.audit.models import AuditRecord
from apps.core.actions.people import remove_person
from apps.core.models import Refusal
from apps.core.reads.inbox import Inbox
from apps.org.models import Agent
from apps.research.models import Dataset
from tests.support.cast import draft, invite, refused, who


def filed(target=None, by="auditor", **changes):
    terms = {"target": target or draft(), "severity": "MAJOR", "finding": "Unclear", **changes}
    return file_audit_record(who(by), **terms)


def waiting_for(username):
    return [item.record.ref for item in Inbox(who(username)) if item.record.ref.startswith("AUD")]


def test_it_passes_from_auditor_to_respondent_and_back(db):
    record = filed(evidence=["DAT-0001", "DAT-0001"])
    assert (record.respondent, record.record.citations.count()) == (who("quant"), 1)
    assert (waiting_for("quant"), waiting_for("auditor")) == ([record.ref], [])

    answer_audit_record(who("quant"), audit_record=record, response="Clarified")
    assert (waiting_for("quant"), waiting_for("auditor")) == ([], [record.ref])

    resolve_audit_record(who("auditor"), audit_record=record, resolution="Fine")
    record = AuditRecord.objects.get()
    assert record.status == "RESOLVED"
    assert record.created_at < record.answered_at < record.resolved_at


def test_the_governance_director_answers_for_software(db):
    assert filed(Dataset.objects.first()).respondent == who("gov")
    with refused("WRONG_RESPONDENT"):
        filed(respondent="engine")


def test_each_step_belongs_to_one_side(db):
    with refused("OUT_OF_SCOPE", "auditor"):
        filed(by="board")
    record = filed(respondent="audit")
    with refused("OUT_OF_SCOPE", "respondent"):
        answer_audit_record(who("auditor"), audit_record=record, response="For them")
    with refused("OWN_CASE"):
        resolve_audit_record(who("audit"), audit_record=record, resolution="Nothing to see")


def test_raw_sql_cannot_bend_it(sql):
    record = filed()
    with sql.refused("quant", "auditrecord_is_immutable"):
        sql.update(record, finding="All is well")
    with sql.refused("quant", "auditrecord_is_immutable"):
        sql.update(record, status="RESOLVED")
    with sql.refused("strat", "answer_auditrecord"):
        sql.update(record, response="Not mine to give")
    with sql.refused("auditor", "audit_record_starts_open"):
        sql.copy(record, response="I confess")
    with sql.refused("auditor", "written_with_its_source"):
        sql.insert("core_citation", role="evidence", source_id=record, cited_id=record.target_id)
    with sql.as_("quant"):
        sql.update(record, response="First thoughts")
    with sql.refused("quant", "answer_auditrecord"):
        sql.update(record, response="Second thoughts")


def test_it_returns_to_the_auditor_when_the_respondent_has_left(db):
    record = filed(respondent="viewer")
    remove_person(who("board"), person="viewer")
    assert waiting_for("auditor") == [record.ref]


def test_a_finding_about_a_private_record_is_private(browse):
    with refused("OUT_OF_SCOPE"):
        draft(by="risk")
    record = filed(Refusal.objects.get(), respondent="board")
    assert browse("viewer").get(record.get_absolute_url()).status_code == 404
    assert browse("board").get(record.get_absolute_url()).status_code == 200


def test_a_person_or_agent_answers_for_themselves(db):
    agent = Agent.objects.get(name="QUANT")
    invite("ada", "viewer")
    against = [filed(each).respondent for each in (agent, who("quant"), who("ada"))]
    assert against == [who("quant"), who("quant"), who("ada")]
    remove_person(who("board"), person="ada")
    assert {filed(each).respondent for each in (who("ada"), who("auditor"))} == {who("gov")}
