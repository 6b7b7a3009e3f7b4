from django.db import models
from django.db.models import F, Q

from apps.core.database.rules import (
    INSERT,
    UPDATE,
    Derive,
    Lifecycle,
    Rule,
    check,
    lock_row,
    unique,
)
from apps.core.models import Entity, Principal
from apps.core.models.fields import Markdown, choices
from apps.org.models.structure import Department

USUAL_DRIFT_THRESHOLD = 3


class Objective(Entity):
    """The company's, a department's, or one agent's. An agent with none has its department's."""

    Level = choices("Level", "COMPANY DOMAIN AGENT")
    Status = choices("Status", "ACTIVE RETIRED")

    level = models.TextField(choices=Level)
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="children")
    department = models.ForeignKey(Department, models.PROTECT, null=True, related_name="+")
    agent = models.ForeignKey(Principal, models.PROTECT, null=True, related_name="+")
    title = models.TextField()
    statement = Markdown(blank=True)
    measure = models.TextField("guiding measure", blank=True)
    horizon = models.TextField(blank=True)
    success_criteria = models.JSONField(default=list)
    constraints = models.JSONField(default=list)
    evaluation_days = models.PositiveIntegerField("days between evaluations", null=True)
    drift_threshold = models.PositiveIntegerField(
        "signals that make a pattern", default=USUAL_DRIFT_THRESHOLD
    )
    version = models.PositiveIntegerField(db_default=1)
    status = models.TextField(choices=Status, default=Status.ACTIVE)

    prefix, title_sql = "AIM", "title"

    class Meta:
        constraints = [
            check(
                "level_names_whose_it_is",
                Q(level="COMPANY", parent=None, department=None, agent=None)
                | Q(level="DOMAIN", parent__isnull=False, department__isnull=False, agent=None)
                | Q(level="AGENT", parent__isnull=False, department=None, agent__isnull=False),
                "An objective is the company's, or serves a parent for one department or one agent.",
            ),
            check(
                "pattern_takes_several",
                Q(drift_threshold__gte=2),
                "A pattern takes two signals or more.",
            ),
            unique(
                "one_objective_each",
                "level department agent",
                "They have an objective already. Revise or retire it.",
                condition=Q(status="ACTIVE"),
                nulls_distinct=False,
            ),
        ]
        triggers = [
            Derive(
                "version",
                on=INSERT | UPDATE,
                version="coalesce(OLD.version + (NEW IS DISTINCT FROM OLD)::int, 1)",
            ),
            Lifecycle("status", "ACTIVE", {"ACTIVE": "RETIRED"}),
            Rule(
                "nobody_sets_their_own_objective",
                on=INSERT | UPDATE,
                require="NEW.agent_id IS DISTINCT FROM mc_claimed_actor()",
                code="OWN_RECORD",
                message="An agent is measured by its objective, so another executive must write it.",
            ),
            Rule(
                "objectives_form_a_tree",
                only_if="NEW.parent_id IS NOT NULL",
                first=lock_row("org_objective", "NEW.parent_id"),
                require="""SELECT status = 'ACTIVE' AND (level, NEW.level)
                    IN (('COMPANY', 'DOMAIN'), ('DOMAIN', 'AGENT'))
                    FROM org_objective WHERE id = NEW.parent_id""",
                code="WRONG_KIND",
                message="A department's objective serves the company's, and an agent's serves a "
                "department's.",
            ),
            Rule(
                "objective_outlasts_those_that_serve_it",
                on=UPDATE,
                only_if="NEW.status = 'RETIRED'",
                require="""NOT EXISTS (SELECT FROM org_objective
                    WHERE parent_id = NEW.id AND status = 'ACTIVE')""",
                code="WRONG_STATE",
                message="Other objectives serve this one. Retire them first.",
            ),
        ]


class EvaluationReport(Entity):
    """An agent's own account. The measures beside it on its page are the record's."""

    objective = models.ForeignKey(Objective, models.PROTECT, related_name="evaluations")
    period_start = models.DateTimeField("from")
    period_end = models.DateTimeField("to")
    scores = models.JSONField("score on each criterion")
    overall_score = models.FloatField(null=True, db_default=None)
    summary = Markdown()

    prefix = "RPT"
    title_sql = (
        "'Evaluation against ' || (SELECT ref FROM org_objective o WHERE o.id = objective_id)"
    )

    class Meta:
        verbose_name = "evaluation report"
        constraints = [
            check(
                "period_runs_forward",
                Q(period_start__lte=F("period_end")),
                "It ends after it begins.",
            )
        ]
        triggers = [
            Derive(
                "overall", overall_score="(SELECT avg(value::float8) FROM jsonb_each(NEW.scores))"
            ),
            Rule(
                "agent_reports_on_its_own_objective",
                require="NEW.objective_id = mc_objective(NEW.created_by_id)",
                code="INVALID_VALUE",
                message="An agent evaluates itself against its own objective, or else its department's.",
            ),
            Rule(
                "every_criterion_is_scored",
                require="""SELECT NEW.scores ?& ARRAY(SELECT jsonb_array_elements_text(o.success_criteria))
                        AND NOT EXISTS (SELECT FROM jsonb_each(NEW.scores)
                            WHERE value::float8 NOT BETWEEN 0 AND 1 OR NOT o.success_criteria ? key)
                    FROM org_objective o WHERE o.id = NEW.objective_id""",
                code="INVALID_VALUE",
                message="A report scores each success criterion of its objective, from 0 to 1.",
            ),
        ]
