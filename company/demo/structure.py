from apps.org.actions import changes
from apps.org.actions.board import withdraw_proposal
from apps.org.actions.staffing import set_daily_budget
from apps.org.jobs import measure_changes
from company.demo.cast import approve, vote, who

# The demo is built in seconds, so the changes that it measures have a window of one second.
A_SECOND = 1 / 86_400


def form_a_team() -> None:
    team = changes.propose_team(
        who("lead-r"),
        department="Quantitative Research",
        name="Simple rules",
        charter="Test the textbook timing rules first, so that cleverer ideas have a baseline.",
        lead="lead-r",
        members=["quant", "strat", "critic"],
        justification="Three agents are about to test the same rules without telling each other.",
        predicted_effect="More verdicts, and no rule tested twice.",
        metric="verdicts",
        window_days=A_SECOND,
    )
    approve(team, "Cheap to try.")
    set_daily_budget(who("board"), agent="QUANT", budget_money=25)


def reshape() -> None:
    playbook = changes.propose_playbook(
        who("cio"),
        charter="Quant Researcher",
        text="1. Search the graveyard before proposing.\n2. Forecast before you submit a design.\n"
        "3. Declare every variation that you considered, not only the grid.",
        justification="Our authors' forecasts have been far more hopeful than the verdicts.",
        predicted_effect="Better calibrated forecasts.",
        metric="brier",
    )
    approve(playbook, "These should have been the rules from the start.")
    fission = changes.propose_fission(
        who("cio"),
        agent="QUANT",
        name="FACTOR",
        charters=["Factor Researcher", "ML Researcher"],
        justification="QUANT holds seven charters, and has used only the backtesting ones.",
        predicted_effect="The two agents together finish more tasks than QUANT did alone.",
    )
    approve(fission, "Agreed, as long as the measurement is reported either way.")
    newcomer = changes.propose_team_change(
        who("lead-r"),
        team="Simple rules",
        joining=["valid"],
        leaving=["strat"],
        justification="The rules are tested, and what is left is to replicate them.",
        predicted_effect="The team finishes its tasks sooner.",
    )
    approve(newcomer, "STRAT is needed in the laboratory.")
    promotion = changes.propose_promotion(
        who("cio"),
        agent="CRITIC",
        justification="It has the best Brier score in the company.",
        predicted_effect="Its doubts get more weight in reviews.",
        metric="productive_meetings",
    )
    vote(
        promotion,
        "SEND_BACK",
        "It said no to everything, and nothing was confirmed. Wait for a case that tests it.",
    )
    _require_a_competence()
    fusion = changes.propose_fusion(
        who("cio"),
        agent="CRITIC",
        into="STRAT",
        justification="Both work in the Strategy Laboratory, and read the same records.",
        predicted_effect="The same work at a lower cost.",
        metric="cost",
    )
    reason = "STRAT would be the critic of its own strategies."
    withdraw_proposal(who("cio"), meeting=fusion.meeting, reason=reason)
    measure_changes()


def _require_a_competence() -> None:
    requirement = changes.propose_required_competences(
        who("cio"),
        charter="Factor Researcher",
        competences=["Multiple testing", "Point-in-time data"],
        justification="Factors come in hundreds, and most are tested on survivors.",
        predicted_effect="Fewer hopeful forecasts about factors.",
        metric="brier",
    )
    approve(requirement, "FACTOR is new, so this says what it has yet to show.")
