"""Raw SQL against the rules on agents, teams, desks and the changes that shape them."""

from apps.org.actions import changes
from apps.org.actions.staffing import pause_agent
from apps.org.models import Agent, Desk, Role, Team
from tests.support.cast import carried, desk_proposal, fresh, invite, vote, who

WORDS = {"justification": "Why", "predicted_effect": "What"}


def agent(name):
    return Agent.objects.get(name=name)


def approve(sql, change):
    """The vote and its count, stopping short of applying the change. Goes on as the runtime."""
    sql.become("board")
    sql.insert("org_vote", meeting_id=change.meeting_id, choice="FOR", reason="r")
    sql.become("runtime")
    tally = {"eligible": 1, "votes_for": 1, "votes_against": 0, "outcome": "APPROVED"}
    decision = sql.insert(
        "org_decision", meeting_id=change.meeting_id, subject="s", rationale="", **tally
    )
    sql.update(change, status="APPROVED", decision_id=decision)


def test_competences_playbooks_and_teams_come_only_as_their_approval_is_applied(sql):
    cio, quant, role = who("cio"), agent("QUANT"), Role.objects.get(name="Quant Researcher")
    skill = changes.propose_competence(cio, agent=quant, competence="Bootstraps", **WORDS)
    playbook = changes.propose_playbook(cio, charter=role, text="So", **WORDS)
    team = changes.propose_team(
        cio, department=role.department, name="Trend", charter="Trends", lead="quant", **WORDS
    )
    other = changes.propose_promotion(cio, agent=quant, **WORDS)

    def grant():
        sql.insert("org_competence", agent_id=quant, name=skill.name, change_id=skill)

    def revise():
        sql.insert("org_playbook", role_id=role, text=playbook.text, change_id=playbook)

    def form():
        terms = {"name": team.name, "charter": team.text, "department_id": team.department_id}
        new = sql.insert(
            "org_team", lead_id=who("quant"), status="ACTIVE", formed_by_id=team, **terms
        )
        sql.insert("org_teammember", team_id=new, member_id=who("quant"))

    for change, write, rule in (
        (skill, grant, "competence_takes_an_org_change"),
        (playbook, revise, "playbook_takes_an_org_change"),
        (team, form, "forming_takes_an_org_change"),
    ):
        with sql.refused("runtime", rule):
            write()
        with sql.refused("runtime", rule):
            approve(sql, other)
            write()
        # An approval left standing would go on permitting the write.
        with sql.refused("runtime", "approval_is_applied_at_once"):
            approve(sql, change)
            write()
        with sql.as_("runtime"):
            approve(sql, change)
            write()
            sql.update(change, status="APPLIED")
        with sql.refused("runtime", rule):
            write()


def test_an_agent_has_an_agents_principal_whose_access_follows_its_career(sql):
    quant = agent("QUANT")
    for other in ("viewer", "engine"):
        with sql.refused("runtime", "agent_writes_as_an_agent"):
            sql.copy(quant, name="TWIN", lifecycle="HIRED", principal_id=who(other))
    with sql.refused("runtime", "access_follows_career"):
        sql.update(quant, lifecycle="SUSPENDED")
    with sql.refused("runtime", "access_follows_career"):
        sql.update(quant.principal, is_active=False)
    with sql.as_("runtime"):
        sql.update(quant, lifecycle="SUSPENDED")
        sql.update(quant.principal, is_active=False)
    with sql.refused("runtime", "access_follows_career"):
        sql.update(quant, lifecycle="ACTIVE")


def test_nobody_proposes_a_change_to_themselves_or_votes_on_their_own(sql):
    change = changes.propose_fusion(who("board"), agent="PM", into="RISK", **WORDS)
    for own in ({"agent_id": agent("CIO")}, {"successor_id": agent("CIO")}):
        with sql.refused("cio", "no_agent_changes_itself"):
            sql.copy(change, meeting_id=None, **own)
        with sql.as_("board"):
            sql.copy(change, meeting_id=None, **own)

    invite("second", "board")
    ballot = {"meeting_id": change.meeting_id, "choice": "FOR", "reason": "r"}
    with sql.refused("board", "voter_is_not_the_proposer"):
        sql.insert("org_vote", **ballot)
    with sql.as_("second"):
        sql.insert("org_vote", **ballot)


def test_a_desk_plan_cannot_be_slipped_under_an_earlier_change(sql):
    rejected = vote("board", desk_proposal(), "AGAINST")
    plan = fresh(rejected.desk_plan)
    columns = {"status": "PROPOSED", "meeting_id": None, "decision_id": None}
    with sql.as_("cio"):
        earlier = sql.copy(rejected, **columns)
    with sql.refused("cio", "written_with_its_change"):
        sql.copy(plan, change_id=earlier)
    with sql.refused("board", "written_with_its_change"):
        boards = sql.copy(rejected, **columns)
        sql.become("cio")
        sql.copy(plan, change_id=boards)
    with sql.as_("cio"):
        sql.copy(plan, change_id=sql.copy(rejected, **columns))


def a_team(name):
    terms = {"department": "Executive", "charter": "Work", "lead": "ceo", "members": ["ops"]}
    carried(changes.propose_team, name=name, **terms)
    return Team.objects.get(name=name)


def test_a_change_fits_its_subject(sql):
    change = changes.propose_promotion(who("board"), agent="QUANT", **WORDS)
    pause_agent(who("board"), agent="RISK", reason="Looping")
    carried(changes.propose_fusion, agent="PM", into="TRADE")
    carried(changes.propose_dissolution, team=(dissolved := a_team("Old")))
    softwares = Role.objects.get(name="Custodian")
    for rule, columns in {
        "agent_is_in_service": {"agent_id": agent("PM")},
        "charter_is_not_softwares": {"kind": "REVISE_PLAYBOOK", "role_id": softwares, "text": "t"},
        "closing_is_of_an_open_desk": {
            "kind": "CLOSE_DESK",
            "desk_id": Desk.objects.get(code="FX"),
        },
        "promotion_has_a_next_level": {"agent_id": agent("RISK")},
        "reinstating_ends_a_voted_suspension": {"kind": "REINSTATE", "agent_id": agent("RISK")},
        "successor_is_another_at_work": {"kind": "FUSION", "successor_id": agent("RISK")},
        "suspension_is_not_repeated": {"kind": "SUSPEND", "agent_id": agent("RISK")},
        "team_is_not_dissolved": {"kind": "DISSOLVE_TEAM", "team_id": dissolved},
    }.items():
        with sql.refused("board", rule):
            sql.copy(change, meeting_id=None, **columns)
    with sql.as_("board"):
        sql.copy(change, meeting_id=None)
    with sql.refused("board", "retired_agent_stays_as_it_was"):
        sql.update(agent("PM"), instructions="Come back")


def test_a_team_is_led_by_a_member_and_joined_by_those_at_work(sql):
    team = a_team("Pair")
    change = changes.propose_team_change(
        who("cio"), team=team, joining=["risk"], lead="risk", **WORDS
    )
    with sql.refused("runtime", "lead_is_a_member"):
        approve(sql, change)
        sql.update(team, lead_id=who("risk"))
        sql.update(change, status="APPLIED")
    leaving = changes.propose_team_change(
        who("cio"), team=team, leaving=["ceo"], lead="ops", **WORDS
    )
    with sql.refused("runtime", "lead_is_a_member"):
        approve(sql, leaving)
        sql.update(team.places.first(), left_at="now")
        sql.update(leaving, status="APPLIED")
    pause_agent(who("board"), agent="RISK", reason="Looping")
    with sql.refused("runtime", "member_can_work"):
        approve(sql, change)
        sql.insert("org_teammember", team_id=team, member_id=who("risk"))
