"""Raw SQL against the rules on revisions, generated policies, checkpoints and evaluations."""

from datetime import timedelta

from apps.core.actions.credentials import revoke_credential
from apps.org.actions.objectives import define_agent, report_evaluation, set_objective
from apps.org.actions.policies import suspend_policy, write_policy
from apps.org.actions.revisions import change_for, reject_revision, signal_drift
from apps.org.models import AgentPolicy, Checkpoint
from apps.org.models.policies import MOST_GENERATED
from tests.governance.test_policies import held, policy
from tests.governance.test_revisions import ADVICE, applied, proposed, review
from tests.org.pages import offered
from tests.support import credentials
from tests.support.cast import invite, task, waiting, who
from tests.support.sql import racing


def sign(sql, username):
    """Claim that this transaction's request was signed with their key."""
    key = who(username).credentials.get(kind="KEY")
    sql("SELECT set_config('mc.credential', %s, true)", key.label)


def write_review(sql, proposal, step, **changes):
    columns = {"step": step, "approves": True, "digest": proposal.digest, "notes": "Read"}
    sql.insert("org_revisionreview", proposal_id=proposal, **{**columns, **changes})


def approved(sql, proposal, gov):
    """Both approvals, stopping short of applying the change."""
    gov.act("endorse_revision", **review(proposal))
    with sql.as_("board"):
        write_review(sql, proposal, "APPROVAL")
    return proposal


def test_a_proposal_changes_only_its_target_and_gathers_evidence_only_while_open(lead, sql):
    proposal, quant = proposed(lead), who("quant")
    written = write_policy(who("board"), description=ADVICE, agent="quant")
    advice = change_for("ADVISE", quant, "Other words")

    def propose(target, change):
        sign(sql, "lead-r")
        sql.copy(proposal, target_id=target, proposed_change=change)

    for target, change in (
        (who("critic"), advice),
        (quant.agent, change_for("ADVISE", quant.agent, ADVICE)),
        (who("viewer"), change_for("AMEND", who("viewer"), ADVICE)),
        (written, change_for("SUSPEND", written, "")),
        (quant, {**advice, "op": "delete"}),
        (quant, {**advice, "fields": {**advice["fields"], "kind": "DENY"}}),
        (quant, {**advice, "fields": {**advice["fields"], "scope": "GLOBAL"}}),
        (quant, {}),
    ):
        with sql.refused("lead-r", "change_is_to_its_target"):
            propose(target, change)
    with sql.as_("lead-r"):
        propose(quant, advice)

    first, second = (signal_drift(quant, observation=each) for each in ("Costs", "Fees"))
    with sql.refused("quant", "evidence_joins_ones_own_open"):
        sql.insert("org_proposalevidence", proposal_id=proposal, signal_id=first)
    with sql.as_("lead-r"):
        sql.insert("org_proposalevidence", proposal_id=proposal, signal_id=first)
    reject_revision(who("board"), proposal=proposal, notes="No")
    with sql.refused("lead-r", "evidence_joins_ones_own_open"):
        sql.insert("org_proposalevidence", proposal_id=proposal, signal_id=second)


def test_reviews_are_by_others_in_order_of_the_exact_change_and_under_live_keys(
    gov, lead, sql, tmp_path
):
    proposal = proposed(lead)
    for own in (proposed(gov, text="Mine"), proposed(lead, target=who("gov").ref)):
        with sql.refused("gov", "approver_is_someone_else"):
            sign(sql, "gov")
            write_review(sql, own, "ENDORSEMENT")
    with sql.refused("gov", "review_is_of_the_exact_change"):
        sign(sql, "gov")
        write_review(sql, proposal, "ENDORSEMENT", digest="0" * 64)

    invite("both", "board", "auditor")
    for person in ("both", "board"):
        credentials.key(person, tmp_path)
    for by, key, step in (
        ("board", "board", "APPROVAL"),
        ("board", "board", "ENDORSEMENT"),
        ("gov", "lead-r", "ENDORSEMENT"),
    ):
        with sql.refused(by, "reviews_come_in_order"):
            sign(sql, key)
            write_review(sql, proposal, step)
    with sql.as_("both"):
        sign(sql, "both")
        write_review(sql, proposal, "ENDORSEMENT")
        sql.become("runtime")
        sql.update(proposal, status="ENDORSED")
    with sql.refused("gov", "reviews_come_in_order"):
        write_review(sql, proposal, "APPROVAL")
    with sql.refused("both", "approver_is_someone_else"):
        write_review(sql, proposal, "APPROVAL")

    later = proposed(lead, text="Later")
    for signer, by, signed, step in (
        ("both", "board", proposal, "APPROVAL"),
        ("lead-r", "gov", later, "ENDORSEMENT"),
    ):
        revoke_credential(who("board"), credential=who(signer).credentials.get())
        with sql.refused(by, "signers_still_hold_their_keys"):
            sign(sql, by)
            write_review(sql, signed, step)
    with sql.as_("board"):
        write_review(sql, proposal, "APPROVAL", approves=False)


def test_software_adds_to_instructions_exactly_what_was_approved(gov, lead, sql):
    proposal, quant = proposed(lead, kind="AMEND"), who("quant").agent
    with sql.refused("runtime", "software_amends_only_as_approved"):
        sql.update(quant, instructions=ADVICE)
    approved(sql, proposal, gov)
    for agent, words in ((quant, f"{ADVICE}, or not"), (who("critic").agent, ADVICE)):
        with sql.refused("runtime", "software_amends_only_as_approved"):
            sql.update(agent, instructions=words)
    with sql.as_("runtime"):
        sql.update(quant, instructions=ADVICE)
        sql.update(proposal, status="APPLIED")
    for words in (f"{ADVICE}\n\n{ADVICE}", ""):
        with sql.refused("runtime", "software_amends_only_as_approved"):
            sql.update(quant, instructions=words)


def test_no_generated_policy_is_added_or_revived_beyond_the_limit(gov, lead, sql):
    for number in range(MOST_GENERATED):
        applied(proposed(lead, text=f"Rule {number}"), gov)
    first = AgentPolicy.objects.earliest("id")
    extra = {"proposal_id": approved(sql, proposed(lead), gov), "description": ADVICE}
    with sql.refused("runtime", "generated_policies_are_few"):
        sql.copy(first, status="PROVISIONAL", **extra)
    suspend_policy(who("board"), policy=first, reason="Makes room")
    with sql.as_("runtime"):
        sql.copy(first, status="PROVISIONAL", **extra)
    with sql.refused("board", "generated_policies_are_few"):
        sql.update(first, status="ACTIVE")


def test_nobody_decides_their_own_checkpoint_unless_they_are_the_whole_board(sql):
    policy("REQUIRE")
    checkpoint = held()
    with sql.as_("runtime"):
        first, second = (
            sql.copy(checkpoint, requester_id=who("board"), input_digest=digit * 64)
            for digit in "12"
        )
    brief = {"outcome": "APPROVED", "assessed": "Read"}
    with sql.as_("board"):
        sql.insert("org_checkpointbrief", checkpoint_id=first, **brief)
    invite("second", "board")
    with sql.refused("board", "nobody_passes_their_own"):
        sql.insert("org_checkpointbrief", checkpoint_id=second, **brief)
    assert "decide_checkpoint" not in offered("board", Checkpoint.objects.get(pk=second))
    assert (len(waiting("board")), len(waiting("second"))) == (1, 3)
    with sql.as_("second"):
        sql.insert("org_checkpointbrief", checkpoint_id=second, **brief)


def test_a_report_scores_exactly_the_criteria_of_its_authors_objective(sql):
    terms = {"title": "Learn", "success_criteria": ["True", "New"]}
    company = set_objective(who("board"), **terms)
    own = set_objective(who("board"), department="Quantitative Research", **terms)
    report = report_evaluation(who("quant"), objective=own, scores=[1, 0], summary="Fair")
    for by, changes in (
        ("quant", {"scores": {"True": 1}}),
        ("quant", {"scores": {"True": 1, "New": 1, "Easy": 1}}),
        ("quant", {"scores": {"True": 1, "New": 1.5}}),
        ("quant", {"scores": {"True": 1, "New": -0.5}}),
    ):
        with sql.refused(by, "every_criterion_is_scored"):
            sql.copy(report, **changes)
    for by, changes in (("quant", {"objective_id": company}), ("risk", {})):
        with sql.refused(by, "agent_reports_on_its_own_objective"):
            sql.copy(report, **changes)
    with sql.as_("lead-r"):
        sql.copy(report)


def test_no_executive_writes_its_own_objective(sql):
    set_objective(who("ceo"), title="Learn")
    set_objective(who("ceo"), title="Lead", department="Executive")
    aim = set_objective(who("ceo"), title="Choose well", agent="cio")
    with sql.refused("cio", "nobody_sets_their_own_objective"):
        sql.update(aim, title="Anything goes")


def test_a_change_of_model_is_a_new_definition(db):
    agent = define_agent(who("board"), agent="quant", model_policy="A larger one")
    assert (agent.model_policy, agent.definition_version) == ("A larger one", 2)


def test_an_agents_objective_serves_a_departments(sql):
    whole = set_objective(who("ceo"), title="Learn")
    with sql.refused("ceo", "objectives_form_a_tree"):
        sql.copy(whole, level="AGENT", parent_id=whole, agent_id=who("quant"))


def test_a_signal_comes_from_a_work_item(sql):
    signal = signal_drift(who("quant"), observation="Costs", work=task())
    for other in (signal, who("ceo")):
        with sql.refused("quant", "work_has_allowed_kind"):
            sql.copy(signal, work_id=other)


def test_an_objective_is_not_retired_under_one_that_serves_it(sql, connect):
    whole, rival = set_objective(who("ceo"), title="Learn"), connect()
    department = who("ceo").agent.department

    def retire():
        with rival.as_("ceo"):
            rival.update(whole, status="RETIRED")

    with racing(sql, "ceo", retire) as outcome:
        sql.copy(whole, level="DOMAIN", parent_id=whole, department_id=department)
    assert outcome[0].diag.constraint_name == "objective_outlasts_those_that_serve_it"
    assert "retire_objective" not in offered("ceo", whole)
    with sql.refused("ceo", "objective_outlasts_those_that_serve_it"):
        sql.update(whole, status="RETIRED")


def test_an_evaluation_falls_due(clock):
    set_objective(who("ceo"), title="Learn")
    aim = set_objective(
        who("ceo"), title="Test", department="Quantitative Research", evaluation_days=7
    )
    for _ in range(2):
        clock.advance(timedelta(days=6))
        assert waiting("quant") == []
        clock.advance(timedelta(days=2))
        assert waiting("quant") == [(aim.ref, "report_evaluation")]
        report_evaluation(who("quant"), objective=aim, summary="Fair")
