from django.utils import timezone

from apps.core.models import Citation, Principal, Record
from apps.core.models.citations import CITED_KINDS
from apps.core.refusals import Invalid
from apps.core.writes.actions import action
from apps.core.writes.conditions import passes
from apps.core.writes.inputs import Flag, Input, Line, Prose, Records
from apps.knowledge.models import Lesson, MemoryEntry
from apps.org.models import Agent, Department

TEACHERS = (
    "research.hypothesis",
    "research.finding",
    "research.objection",
    "strategy.strategyversion",
    "portfolio.halt",
    "org.decision",
    "missions.mission",
    "missions.task",
    "knowledge.corpustrial",
    "knowledge.item",
)


class RecordLesson(Input):
    source: Record
    """The record that taught it. An archive item must have been reviewed."""
    statement: Line
    detail: Prose | None = None
    standing_rule: Flag = False
    """A standing rule is given to each agent that it applies to, with its identity."""
    applies_to: Records = []
    """Departments, desks, charters or teams. With none, it applies to everyone."""

    while_typing = {"statement": "/prior-art/"}


@action(
    "Record a lesson",
    needs="knowledge.Lesson:add",
    on="source",
    requires=[
        passes(Lesson, "cited_item_is_reviewed", adding=lambda _, source: {"source_id": source.pk})
    ],
    shown_on=TEACHERS,
)
def record_lesson(actor: Principal, data: RecordLesson) -> Lesson:
    """Write down what the company should not have to learn twice."""
    if any(each.kind not in CITED_KINDS["applies to"] for each in data.applies_to):
        raise Invalid({"applies_to": "Name departments, desks, charters or teams."})
    facts = data.given(but=["applies_to"])
    lesson = Lesson.objects.create(**facts)
    Citation.add(lesson, data.applies_to, "applies to")
    return lesson


class RetireLesson(Input):
    lesson: Lesson
    reason: Prose


@action("Retire", needs="knowledge.Lesson:retire", on="lesson")
def retire_lesson(actor: Principal, data: RetireLesson) -> Lesson:
    """Say why a lesson no longer holds. It stays in the record."""
    return data.lesson.update(retired_reason=data.reason)


class Remember(Input):
    text: Prose
    scope: Agent.Memory = Agent.Memory.OWN
    """Who else can recall it. It cannot be wider than your memory scope."""
    department: Department | None = None
    """For a department's memory. An agent's own, if none is named."""


@action("Remember", needs="knowledge.MemoryEntry:add")
def remember(actor: Principal, data: Remember) -> MemoryEntry:
    """Keep a note for a later session. Recall it by listing or searching memory entries."""
    own = (
        Department.objects.filter(agents__principal=actor).first()
        if data.scope == "DEPARTMENT"
        else None
    )
    return MemoryEntry.objects.create(
        text=data.text, scope=data.scope, department=data.department or own
    )


class Forget(Input):
    entry: MemoryEntry


@action("Forget", needs="knowledge.MemoryEntry:forget", on="entry")
def forget(actor: Principal, data: Forget) -> Principal:
    """Stop recalling one of your memory entries. Auditors can still read it."""
    data.entry.update(forgotten_at=timezone.now())
    return actor
