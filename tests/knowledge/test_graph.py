from apps.knowledge.actions.graph import link_nodes, note_lead
from apps.knowledge.actions.lessons import forget, record_lesson, remember, retire_lesson
from apps.knowledge.graph import independent_support
from apps.knowledge.models import Edge, MemoryEntry
from apps.org.models import Agent, Desk
from tests.support.cast import draft, fresh, refused, turn_back, who


def lead(statement="Look at this"):
    return note_lead(who("quant"), statement=statement)


def link(source, kind, target, by="quant", **more):
    return link_nodes(who(by), source=source, kind=kind, target=target, **more)


def lesson(**changes):
    return record_lesson(who("critic"), **{"statement": "Costs bite", "source": lead(), **changes})


def test_an_edge_joins_two_nodes_and_a_correlation_states_its_weight(sql):
    one, two = lead(), lead()
    link(one, "SUPPORTS", two)
    edge = Edge.objects.get()
    assert edge.created_by == who("quant")
    for rule, changes in (
        ("edge_joins_two_nodes", {"target_id": one}),
        ("correlation_states_its_weight", {"kind": "CORRELATED_WITH"}),
        ("correlation_states_its_weight", {"kind": "CORRELATED_WITH", "weight": float("nan")}),
        ("correlation_states_its_weight", {"kind": "CONTRADICTS", "weight": 0.5}),
        ("asserted_once", {}),
    ):
        with sql.refused("quant", rule):
            sql.copy(edge, **changes)
    for end in (Desk.objects.first(), 10**9):
        with sql.refused("quant", "target_has_allowed_kind"):
            sql.copy(edge, target_id=end)


def test_independent_support_says_what_it_discounted(db):
    claim, (a, b, c, d), stale = draft(), [lead() for _ in range(4)], lesson()
    for support in (a, b, c, d, stale):
        link(support, "SUPPORTS", claim)
    link(a, "SUPPORTS", claim, by="critic")
    link(a, "CORRELATED_WITH", b, weight=0.9)
    link(c, "CORRELATED_WITH", b, weight=-0.8)
    link(c, "CORRELATED_WITH", d, weight=0.7)
    retire_lesson(who("board"), lesson=stale, reason="Costs fell")
    count = independent_support(claim)
    assert (count["supports"], count["independent"]) == (5, 2)
    reasons = {each["support"].ref: each["because"] for each in count["discounted"]}
    assert reasons.keys() == {stale.ref, b.ref, c.ref}
    assert reasons[b.ref].endswith("a correlation of 0.9")


def test_a_records_page_draws_its_neighbours_as_links(browse):
    claim, neighbour = draft(), lead("<script>Look</script>")
    link(neighbour, "CONTRADICTS", claim)
    picture = browse("viewer").get(claim.get_absolute_url()).text.split('class="graph"')[1]
    assert f'href="{neighbour.get_absolute_url()}"' in picture.split("</svg>")[0]
    assert "<script>Look" not in picture


def test_a_lesson_retires_once_and_only_with_a_reason(sql):
    learnt = lesson()
    with refused("INVALID_INPUT"):
        retire_lesson(who("board"), lesson=learnt, reason=" ")
    with refused("OUT_OF_SCOPE"):
        retire_lesson(who("critic"), lesson=learnt, reason="I changed my mind")
    with sql.refused("board", "lesson_is_immutable"):
        sql.update(learnt, retired_at="2024-01-01")
    assert fresh(retire_lesson(who("board"), lesson=learnt, reason="Costs fell")).retired_at
    with sql.refused("board", "retire_lesson"):
        sql.update(learnt, retired_reason="")


def test_standing_rules_reach_those_that_they_apply_to(api):
    def rules(username):
        return list(api(username).me()["standing_rules"])

    lesson()
    for_all = lesson(standing_rule=True)
    department = Agent.objects.get(principal=who("quant")).department
    for_research = lesson(standing_rule=True, applies_to=[department])
    assert (rules("quant"), rules("ops")) == ([for_all.ref, for_research.ref], [for_all.ref])
    retire_lesson(who("board"), lesson=for_all, reason="No longer")
    assert rules("ops") == []
    with refused("OUT_OF_SCOPE"):
        record_lesson(who("viewer"), statement="Obey me", source=for_all, standing_rule=True)


def test_memory_is_recalled_within_its_scope(owner):
    def recalled(username):
        return sorted(MemoryEntry.visible_to(who(username)).values_list("text", flat=True))

    agent = Agent.objects.get(principal=who("quant"))
    turn_back(owner, agent, memory_scope="DEPARTMENT")
    own = remember(who("quant"), text="mine")
    remember(who("quant"), text="ours", scope="DEPARTMENT")
    with refused("OUT_OF_SCOPE", "memory scope"):
        remember(who("quant"), text="everyone's", scope=Agent.Memory.values[-1])
    colleague = agent.department.agents.exclude(pk=agent.pk).filter(principal__is_active=True)[0]
    assert recalled("quant") == recalled("auditor") == ["mine", "ours"]
    assert (recalled(colleague.principal.username), recalled("ops")) == (["ours"], [])
    forget(who("quant"), entry=own)
    assert (recalled("quant"), recalled("auditor")) == (["ours"], ["mine", "ours"])


def test_raw_sql_cannot_share_a_memory_beyond_its_scope(sql, owner):
    turn_back(owner, Agent.objects.get(principal=who("quant")), memory_scope="DEPARTMENT")
    entry, other = remember(who("quant"), text="mine"), Agent.objects.get(principal=who("ops"))
    with sql.refused("quant", "memory_is_shared_within_scope"):
        sql.copy(entry, scope="COMPANY")
    with sql.refused("quant", "department_memory_is_a_members"):
        sql.copy(entry, scope="DEPARTMENT", department_id=other.department_id)
