from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from apps.core.models import Citation, Principal
from apps.core.reads.derived import derived
from apps.knowledge.graph import Node, node_kind
from apps.knowledge.models import CorpusTrial, Item, Lead, Lesson
from apps.knowledge.models.lessons import UNFOUNDED
from apps.org.models import Decision, Desk, Role, Team

node_kind(Lead, lambda each: Node(each.kind, each.statement, each.family, each.desk))
node_kind(Decision, lambda each: Node("DECISION", each.subject, outcome=each.outcome))
node_kind(
    Lesson,
    lambda each: Node("LESSON", each.statement, outcome="RETIRED" if each.retired_at else ""),
    prior_art=True,
)
node_kind(
    CorpusTrial,
    lambda each: Node(
        "TRIAL", each.title or each.hypothesis, each.family, None, each.verdict, each.corpus.name
    ),
    prior_art=True,
)


@derived(Item, shown=False)
def content(item: Item) -> dict[str, Any]:
    return {**item.content()._asdict(), "banner": item.banner}


def standing_rules_for(principal: Principal) -> QuerySet[Lesson]:
    scopes = Citation.objects.filter(source=OuterRef("pk"), role="applies to")
    roles = Role.held_by(principal)
    mine = scopes.filter(
        Q(cited__in=roles.values("pk"))
        | Q(cited__in=roles.values("department"))
        | Q(cited__in=Team.of(principal).values("pk"))
        | Q(cited__in=Desk.objects.filter(plan__staff__member=principal).values("pk"))
    )
    in_force = Lesson.objects.filter(standing_rule=True, retired_at=None)
    return in_force.filter(~Exists(scopes) | Exists(mine)).exclude(UNFOUNDED).order_by("id")


@derived(Lesson)
def set_aside(lesson: Lesson) -> str | None:
    if Lesson.objects.filter(UNFOUNDED, pk=lesson.pk).exists():
        return "The archive item that it rests on can no longer be cited, so no agent is given it."
    return None
