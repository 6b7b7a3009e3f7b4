from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from apps.core.database.rules import Derive, Rule, check
from apps.core.models import Entity
from apps.core.models.fields import Digest, Markdown, choices
from apps.org.models import Desk
from apps.strategy.composition import FEATURES

ORIGIN = "origin"


class Component(Entity):
    """One formula, with where it came from. It never changes: a better one is REFINED from it."""

    Kind = choices("Kind", "SIGNAL FILTER ENTRY EXIT SIZING")
    Origin = choices("Origin", "INVENTED DERIVED_FROM_FAILURE ADAPTED REFINED COMBINED")

    name = models.TextField()
    kind = models.TextField(choices=Kind)
    formula = models.TextField()
    spec_digest = Digest(db_default="")
    rationale = Markdown()
    origin = models.TextField(choices=Origin)
    desk = models.ForeignKey(Desk, models.PROTECT, related_name="+")
    assumes = ArrayField(models.TextField(), default=list)

    prefix, title_sql = "CMP", "name"

    class Meta:
        constraints = [
            check(
                "assumptions_are_known",
                Q(assumes__contained_by=list(FEATURES)),
                f"A component assumes some of: {', '.join(FEATURES)}.",
            )
        ]
        triggers = [
            Derive("digest", spec_digest="mc_digest(NEW.kind || ' ' || NEW.formula)"),
            Rule(
                "origin_has_its_shape",
                at_commit=True,
                require=f"""SELECT CASE NEW.origin WHEN 'COMBINED' THEN count(*) >= 2 ELSE count(*) = 1 END
                        AND bool_and(r.id < NEW.id AND CASE NEW.origin
                            WHEN 'INVENTED' THEN r.kind IN ('org.meeting', 'missions.task')
                            WHEN 'DERIVED_FROM_FAILURE' THEN EXISTS (
                                SELECT FROM research_hypothesis WHERE id = r.id AND state = 'REFUTED')
                            WHEN 'ADAPTED' THEN r.kind = 'knowledge.corpustrial'
                            ELSE r.kind = 'strategy.component' END)
                    FROM core_citation c JOIN core_record r ON r.id = c.cited_id
                    WHERE c.source_id = NEW.id AND c.role = '{ORIGIN}'""",
                code="WRONG_ORIGIN",
                message="Invented cites a meeting or a task; derived from failure, a refuted hypothesis; "
                "adapted, an inherited trial; refined, one component; and combined, two or more.",
            ),
        ]
