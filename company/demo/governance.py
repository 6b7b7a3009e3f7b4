"""A policy that holds an action, a workflow, and one rule that an agent is taught under review."""

from contextlib import suppress
from typing import Any

from apps.audit.actions.reports import escalate, report_status
from apps.core.refusals import Refused
from apps.missions.actions.execution import set_execution_policy
from apps.missions.actions.payments import add_payment_profile
from apps.missions.actions.workflows import define_workflow, start_workflow
from apps.missions.models import Mission
from apps.org import generalizer
from apps.org.actions.objectives import define_agent, report_evaluation, set_objective
from apps.org.actions.policies import decide_checkpoint, write_policy
from apps.org.actions.revisions import decide_revision, signal_drift
from apps.org.models import Checkpoint, RevisionProposal
from apps.research.actions.hypotheses import propose_hypothesis
from apps.research.models import Finding, Hypothesis
from company.demo.cast import signed_in, who

SIGNALS = [
    (
        "My estimate of the edge left out trading costs",
        "Subtract trading costs before estimating an edge",
    ),
    ("Once costs were counted, little remained of the edge that I had estimated", None),
    ("I estimated this edge before fees, and trading costs ate it", None),
    ("Again the edge looked larger than it was, with trading costs ignored", None),
]


def govern() -> None:
    _set_objectives()
    _learn_a_rule()
    _run_a_workflow()
    _bind_the_agents()
    _report_things()


def _set_objectives() -> None:
    board = who("board")
    set_objective(
        board, title="Know which effects are real", measure="Verdicts that survive review"
    )
    set_objective(board, department="Quantitative Research", title="Settle many claims cheaply")
    own = set_objective(
        board,
        agent="QUANT",
        title="Propose claims that are worth a sealed query",
        success_criteria=["Each claim has a reason to be true", "Forecasts are calibrated"],
        evaluation_days=30,
    )
    define_agent(
        board, agent="QUANT", instructions="Look at the prior art first. Prefer few cells."
    )
    report_evaluation(
        who("quant"),
        objective=own,
        scores=[0.8, 0.4],
        summary="My reasons were sound, and my forecasts too hopeful.",
    )


def _learn_a_rule() -> None:
    tested = Hypothesis.objects.filter(verdict__isnull=False).order_by("id")
    for number, ((observation, rule), work) in enumerate(zip(SIGNALS, tested, strict=False), 1):
        signal_drift(who("quant"), observation=observation, proposed_revision=rule, work=work)
        if number >= 3:
            generalizer.generalize(who("quant"))
    proposal = RevisionProposal.objects.get()
    review: dict[str, Any] = {"proposal": proposal.ref, "digest": proposal.digest, "approves": True}
    with signed_in("gov") as gov:
        gov.record(proposal.ref)
        gov.act(
            "endorse_revision", **review, notes="Four work items show it, and it binds no one else."
        )
    decide_revision(who("board"), **review, notes="Cheap advice, and plainly right.")


def _run_a_workflow() -> None:
    workflow = define_workflow(
        who("ops"),
        name="From verdict to lesson",
        stages=[
            "1, Interpret, LEAD-R, finding",
            "1, Doubt, CRITIC, objection, optional",
            "2, Remember, KNOW, lesson",
        ],
    )
    finding = Finding.objects.get(created_by=who("lead-r"))
    first = start_workflow(who("ops"), work=finding.hypothesis, workflow=workflow)
    with signed_in("lead-r") as lead:
        lead.record(finding.hypothesis.ref)
        lead.search("spot futures")
        lead.act(
            "report_tool_call",
            tool="notebook",
            success=True,
            summary="Plotted the losing years.",
            participation=first.ref,
            inputs_consulted=[finding.hypothesis.ref],
        )
        lead.act("satisfy_stage", participation=first.ref, artifact=finding.ref)
        lead.act(
            "decide_alone",
            subject="Test no more trend rules on spot oil",
            rationale="Three have failed.",
        )


def _bind_the_agents() -> None:
    board = who("board")
    write_policy(
        board,
        description="The Research Engineer's claims go before the board",
        kind="REQUIRE",
        action="propose_hypothesis",
        agent="eng-r",
    )
    write_policy(
        board,
        description="Say which prices a claim is about",
        kind="PREFER",
        department="Quantitative Research",
    )
    set_execution_policy(
        board,
        mission=Mission.objects.filter(status="ACTIVE").latest("id"),
        title="Propose freely, lock nothing unseen",
        confidence="MEDIUM",
        permitted_actions=[
            "propose_hypothesis",
            "record_forecast",
            "send_message",
            "store_artifact",
        ],
        checkpoints=["submit_design"],
        quality_criteria=["The grid has no more cells than the claim needs"],
        fallback="Escalate, and take another task.",
    )
    _ask_the_board("The S&P 500 falls on Mondays", "People brood over the weekend.")
    decide_checkpoint(
        board,
        checkpoint=Checkpoint.objects.get(),
        outcome="REJECTED",
        assessed="It names no mechanism, and was published decades ago.",
    )
    _ask_the_board("The S&P 500 rises at the turn of the month", "Salaries are invested then.")


def _ask_the_board(claim: str, rationale: str) -> None:
    with suppress(Refused):
        propose_hypothesis(who("eng-r"), desk="EQUITIES", claim=claim, rationale=rationale)


def _report_things() -> None:
    report_status(who("infra"), message="The nightly import finished")
    escalate(
        who("intel"),
        message="Our oil prices end in 2019",
        detail="No book on that desk can run forward.",
    )
    # The IBAN is the one that the standard's own examples use.
    add_payment_profile(
        who("board"),
        label="Price data (invented)",
        payee="Example vendor",
        iban="GB82 WEST 1234 5698 7654 32",
        amount="240",
    )
