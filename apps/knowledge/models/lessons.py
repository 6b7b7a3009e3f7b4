from django.db import models

from apps.core.database.rules import INSERT, UPDATE, Derive, Rule
from apps.core.models import Entity, Record
from apps.core.models.fields import Markdown
from apps.core.provenance.trust import labels_that_permit
from apps.knowledge.models.archive import Item, cites_only_reviewed
from apps.org.models import Agent, Department

# A lesson whose source is an archive item that has since lost its review.
UNFOUNDED = models.Exists(
    Item.objects.filter(pk=models.OuterRef("source")).exclude(label__in=labels_that_permit("cite"))
)


class Lesson(Entity):
    statement = models.TextField()
    detail = Markdown(blank=True)
    source = models.ForeignKey(Record, models.PROTECT, related_name="+")
    standing_rule = models.BooleanField(default=False)
    retired_reason = Markdown("retired because", blank=True)
    retired_at = models.DateTimeField("retired", null=True)

    prefix, title_sql = "LSN", "statement"
    when_empty = {"retired_at": "in force"}

    class Meta:
        triggers = [
            Derive(
                "retirement",
                on=INSERT | UPDATE,
                retired_at="CASE WHEN NEW.retired_reason <> '' "
                "THEN coalesce(OLD.retired_at, NEW.updated_at) END",
            ),
            cites_only_reviewed("source"),
        ]


class MemoryEntry(Entity):
    """A note for later. Its scope says who else recalls it."""

    text = Markdown()
    scope = models.TextField(choices=Agent.Memory)
    department = models.ForeignKey(Department, models.PROTECT, null=True, related_name="+")
    forgotten_at = models.DateTimeField("forgotten", null=True)

    prefix, title_sql = "MEM", "text"
    # A department's memory is read by the members of its channel. What is forgotten is left to auditors.
    audience_sql = """CASE WHEN forgotten_at IS NOT NULL THEN id WHEN scope = 'OWN' THEN created_by_id
        WHEN scope = 'DEPARTMENT'
            THEN (SELECT c.id FROM org_channel c WHERE c.about_id = department_id) END"""

    class Meta:
        verbose_name, verbose_name_plural = "memory entry", "memory entries"
        triggers = [
            Rule(
                "memory_is_shared_within_scope",
                require=f"""NOT EXISTS (SELECT FROM org_agent WHERE principal_id = NEW.created_by_id
                    AND array_position(ARRAY{Agent.Memory.values}, memory_scope)
                        < array_position(ARRAY{Agent.Memory.values}, NEW.scope))""",
                code="OUT_OF_SCOPE",
                message="That is wider than your memory scope. Remember it more narrowly, or write a lesson.",
            ),
            Rule(
                "department_memory_is_a_members",
                require="""CASE WHEN NEW.scope = 'DEPARTMENT' THEN mc_granted(NEW.created_by_id, 'reader',
                        (SELECT id FROM org_channel WHERE about_id = NEW.department_id))
                    ELSE NEW.department_id IS NULL END""",
                code="OUT_OF_SCOPE",
                message="A department's memory names a department of yours. No other memory names one.",
            ),
        ]
