"""From signals to a rule, and every way round the two approvals."""

from unittest.mock import Mock

import psycopg
import pytest

from apps.core import contained, keys
from apps.core.actions.credentials import register_key, revoke_credential
from apps.org import generalizer, guidance
from apps.org.actions.policies import retire_policy, write_policy
from apps.org.actions.revisions import decide_revision, reject_revision, signal_drift
from apps.org.models import AgentPolicy, RevisionProposal
from apps.org.models.policies import MOST_GENERATED
from company.client import Problem
from company.demo.governance import SIGNALS
from tests.org.pages import form_of, offered, sent
from tests.support.cast import fresh, refused, task, waiting, who
from tests.support.jobs import work

ADVICE = "Subtract trading costs before estimating an edge"


def signal(observation, rule=None, on=None, **more):
    sent = signal_drift(
        who("quant"), observation=observation, proposed_revision=rule, work=on or task(), **more
    )
    work()
    return sent


def pattern():
    for observation, rule in SIGNALS[:3]:
        signal(observation, rule)
    return RevisionProposal.objects.get()


def review(proposal, **changes):
    terms = {"proposal": proposal.ref, "digest": proposal.digest, "approves": True}
    return {**terms, "notes": "Read", **changes}


def proposed(client, **changes):
    terms = {"kind": "ADVISE", "target": who("quant").ref, "text": ADVICE, **changes}
    client.act("propose_revision", **terms)
    return RevisionProposal.objects.latest("id")


def applied(proposal, gov):
    gov.act("endorse_revision", **review(proposal))
    return decide_revision(who("board"), **review(proposal))


def refusal(call, *args, **values):
    with pytest.raises(Problem) as caught:
        call(*args, **values)
    return caught.value.code


def test_three_signals_become_a_rule_that_the_agent_receives(api, gov):
    proposal, quant = pattern(), api("quant")
    assert proposal.created_by.username == "generalizer"
    assert proposal.signer_thumbprint == generalizer.signing_key().thumbprint()
    signal(*SIGNALS[3])
    assert RevisionProposal.objects.get().evidence.count() == 4
    assert (proposal.ref, "endorse_revision") in waiting("gov")
    gov.act("endorse_revision", **review(proposal))
    assert quant.me()["policies"] == []
    assert (proposal.ref, "decide_revision") in waiting("board")
    decide_revision(who("board"), **review(proposal))
    assert [each["description"] for each in quant.me()["policies"]] == [ADVICE]
    retire_policy(who("board"), policy=AgentPolicy.objects.get(), reason="Reverted")
    assert (quant.me()["policies"], proposal.effective_status) == ([], "REVERTED")


def test_signals_that_share_no_words_are_grouped_by_meaning(db, caplog):
    signal("The meeting ran long and nobody took minutes")
    signal("My backtest ignored commissions")
    signal("Broker fees wiped out the simulated profit")
    signal("I forgot to charge transaction costs when trading")
    if "cannot be run" in caplog.text:
        pytest.skip("The sentence model cannot be fetched here")
    grouped = RevisionProposal.objects.get().evidence.values_list("signal__observation", flat=True)
    assert len(grouped) == 3
    assert not any("meeting" in each for each in grouped)


def test_without_the_model_shared_words_make_the_pattern(db, monkeypatch, caplog):
    monkeypatch.setattr(contained, "run", Mock(side_effect=contained.Stopped("INFRA_FAILURE", "")))
    assert pattern().evidence.count() == 3
    assert "compared by their words" in caplog.text


def test_one_work_item_or_unrelated_signals_make_no_pattern(db):
    once = task()
    for observation, rule in SIGNALS:
        signal(observation, rule, on=once)
    signal("The meeting ran long")
    signal("Oil prices have gaps")
    assert not RevisionProposal.objects.exists()


def test_a_contradiction_proposes_a_suspension(gov):
    applied(pattern(), gov)
    policy = AgentPolicy.objects.get()
    signal("We should no longer subtract trading costs before estimating an edge")
    suspension = RevisionProposal.objects.latest("id")
    assert (suspension.target_id, fresh(policy).status) == (policy.pk, "ACTIVE")
    applied(suspension, gov)
    assert fresh(policy).status == "SUSPENDED"


def test_a_persons_policy_is_never_the_target(lead):
    written = write_policy(who("board"), description=ADVICE, agent="quant")
    for observation, rule in SIGNALS[:3]:
        signal(observation, rule, contradicts=written)
    proposal = RevisionProposal.objects.get()
    assert (proposal.proposed_change["op"], proposal.affects_higher_layer) == ("amend", True)
    assert refusal(proposed, lead, kind="SUSPEND", target=written.ref) == "WRONG_KIND"


def test_an_amendment_makes_the_next_definition(gov, lead):
    before = guidance.definition_of(who("quant"))
    applied(proposed(lead, kind="AMEND"), gov)
    after = guidance.definition_of(who("quant"))
    assert (after["version"], after["instructions"]) == (before["version"] + 1, ADVICE)


def test_a_bearer_token_neither_proposes_nor_endorses(api, lead):
    assert refusal(proposed, api("lead-r")) == "SIGNATURE_REQUIRED"
    proposal = proposed(lead)
    assert refusal(api("gov").act, "endorse_revision", **review(proposal)) == "SIGNATURE_REQUIRED"


def test_the_right_name_with_the_wrong_key_is_refused(lead, sql):
    proposal, other = proposed(lead), keys.generate()
    register_key("runtime", principal="critic", public_key=other.as_dict(private=False))
    change = {**proposal.proposed_change, "op": "amend"}
    for credential in (f"key:{other.thumbprint()}", ""):
        with sql.refused("lead-r", "a_proposal_is_signed_by_its_own"):
            sql("SELECT set_config('mc.credential', %s, true)", credential)
            sql.copy(proposal, proposed_change=change)


def test_the_generalizers_signature_must_be_by_its_own_key(db):
    with refused("SIGNATURE_REQUIRED"):
        generalizer._as_generalizer(
            generalizer.propose_revision,
            kind="ADVISE",
            target=who("quant"),
            text=ADVICE,
            signature=generalizer.jws.serialize_compact(
                {"alg": "Ed25519"},
                generalizer.defining_fields(
                    who("quant"), generalizer.change_for("ADVISE", who("quant"), ADVICE)
                ),
                keys.generate(),
                ["Ed25519"],
            ),
        )


def test_nobody_approves_their_own_proposal_or_their_own_guidance(gov, lead):
    for proposal in (proposed(gov), proposed(lead, target=who("gov").ref)):
        assert refusal(gov.act, "endorse_revision", **review(proposal)) == "OWN_RECORD"


def test_approvals_come_in_order_and_name_the_exact_digest(gov, lead):
    proposal = proposed(lead)
    with refused("WRONG_STATE"):
        decide_revision(who("board"), **review(proposal))
    wrong = review(proposal, digest="0" * 64)
    assert refusal(gov.act, "endorse_revision", **wrong) == "WRONG_DIGEST"


def test_nothing_changes_after_approval(gov, lead, sql):
    proposal = proposed(lead)
    with sql.refused("runtime", "status_follows_the_approvals"):
        sql.update(proposal, status="ENDORSED")
    gov.act("endorse_revision", **review(proposal))
    for by in ("lead-r", "runtime", "board"):
        with pytest.raises(psycopg.IntegrityError), sql.as_(by):
            sql.update(proposal, proposed_change={"op": "amend", "fields": {}})
    with sql.refused("runtime", "status_follows_the_approvals"):
        sql.update(proposal, status="APPLIED")
    written = write_policy(who("board"), description="Other words", agent="quant")
    with sql.refused("runtime", "generated_is_what_was_approved"):
        sql.copy(written, proposal_id=proposal, status="PROVISIONAL")
    with sql.refused("runtime", "software_moves_only_as_approved"):
        sql.update(written, status="SUSPENDED", reason="Because")
    assert fresh(proposal).proposed_change == proposal.proposed_change


def test_a_revoked_key_stops_what_it_signed(gov, lead):
    proposal = proposed(lead)
    gov.act("endorse_revision", **review(proposal))
    revoke_credential(who("board"), credential=who("lead-r").credentials.get())
    with refused("SIGNATURE_REQUIRED", "revoked"):
        decide_revision(who("board"), **review(proposal))
    assert waiting("board") == [(proposal.ref, "reject_revision")]
    assert reject_revision(who("board"), proposal=proposal, notes="Unsigned").status == "REJECTED"


def test_one_proposal_is_open_for_a_rule_and_generated_rules_are_few(gov, lead):
    first = proposed(lead)
    with pytest.raises(Problem, match="proposed already"):
        proposed(lead)
    applied(first, gov)
    for number in range(1, MOST_GENERATED):
        applied(proposed(lead, text=f"Rule {number}"), gov)
    with refused("OVER_LIMIT"):
        applied(proposed(lead, text="One too many"), gov)


def test_approval_is_offered_once_endorsed_and_is_a_required_choice(gov, lead, browse):
    proposal, board = proposed(lead), browse("board")
    assert offered("board", proposal) & {"decide_revision", "reject_revision"} == {
        "reject_revision"
    }
    gov.act("endorse_revision", **review(proposal))
    assert form_of(board, "decide_revision", proposal).controls["approves"].values == []
    assert sent(board, "decide_revision", proposal, notes="Read").status_code == 422
    assert fresh(proposal).status == "ENDORSED"
    sent(board, "decide_revision", proposal, notes="Read", approves="no")
    assert fresh(proposal).status == "REJECTED"


def test_emptying_instructions_reverts_what_was_added_to_them(gov, lead, browse):
    proposal, board = applied(proposed(lead, kind="AMEND"), gov), browse("board")
    agent = who("quant").agent
    assert form_of(board, "define_agent", agent).controls["instructions"].values == [ADVICE]
    sent(board, "define_agent", agent, model_policy="A larger one")
    assert (fresh(agent).instructions, proposal.effective_status) == (ADVICE, "APPLIED")
    sent(board, "define_agent", agent, instructions="")
    assert (fresh(agent).instructions, fresh(agent).model_policy) == ("", "A larger one")
    assert proposal.effective_status == "REVERTED"


@pytest.mark.company("demo")
def test_the_demo_teaches_an_agent_one_rule(api):
    proposal = RevisionProposal.objects.get()
    assert (proposal.status, proposal.evidence.count()) == ("APPLIED", 4)
    assert ADVICE in [each["description"] for each in api("quant").me()["policies"]]
