from django.db import models
from django.db.models import Q

from apps.core.database.rules import Rule, check, unique
from apps.core.models import Entity
from apps.core.models.fields import choices
from apps.research.models.hypotheses import ENDINGS
from apps.research.models.registrations import Registration
from apps.research.models.results import Result

CAUSES = {
    "CLEARED_BAR": ("CONFIRMED", "Cleared the sealed bar"),
    "BELOW_MINIMUM": ("REFUTED", "Below its minimum effect"),
    "FAIL_CRITERION": ("REFUTED", "Met a fail criterion"),
    "UNDERPOWERED": ("INCONCLUSIVE", "Underpowered"),
    "MISSED_CRITERION": ("INCONCLUSIVE", "Missed a pass criterion"),
    "ALREADY_SEEN": ("INCONCLUSIVE", "Explained by earlier sealed answers"),
    "EXPLORATORY": ("INCONCLUSIVE", "Exploratory"),
    "SCIENTIFIC_FAILURE": ("INCONCLUSIVE", "Scientific failure"),
    "OBJECTION_UPHELD": ("INCONCLUSIVE", "Demoted by an objection"),
}


class Verdict(Entity):
    Outcome = choices("Outcome", ENDINGS)

    registration = models.ForeignKey(Registration, models.PROTECT, related_name="verdicts")
    outcome = models.TextField(choices=Outcome)
    cause = models.TextField(choices=[(cause, words) for cause, (_, words) in CAUSES.items()])
    reason = models.TextField()
    effect = models.ForeignKey(Result, models.PROTECT, null=True, related_name="+")
    bar = models.FloatField("standard errors needed", null=True)
    objection = models.ForeignKey("Objection", models.PROTECT, null=True, related_name="+")

    prefix, title_sql = "VRD", "reason"

    class Meta:
        constraints = [
            check(
                "cause_suits_outcome",
                Q(*(Q(cause=c, outcome=o) for c, (o, _) in CAUSES.items()), _connector=Q.OR),
                "That cause does not lead to that outcome.",
            ),
            check(
                "demotion_names_its_objection",
                Q(cause="OBJECTION_UPHELD", objection__isnull=False)
                | ~Q(cause="OBJECTION_UPHELD") & Q(objection=None),
                "A demotion names its objection, and no other verdict names one.",
            ),
            unique(
                "judged_once", "registration", "It has its verdict.", condition=Q(objection=None)
            ),
            unique(
                "demoted_once",
                "registration",
                "It has been demoted already.",
                condition=Q(objection__isnull=False),
            ),
        ]
        triggers = [
            # The runtime words the verdict, and has no say in it. A query that is earned must be made.
            Rule(
                "verdict_follows_the_results",
                only_if="NEW.objection_id IS NULL",
                require="""SELECT r.original_id IS NULL AND CASE WHEN NEW.cause = 'SCIENTIFIC_FAILURE'
                    THEN EXISTS (SELECT FROM research_run WHERE registration_id = r.id AND status = NEW.cause)
                    ELSE (SELECT e.metric = 'effect' AND e.judged AND run.registration_id = r.id
                        AND e.split = CASE WHEN q.id IS NULL THEN 'DEV' ELSE 'SEALED' END
                        AND NEW.bar IS NOT DISTINCT FROM q.bar
                        AND NEW.cause = CASE
                            WHEN mc_criteria_met(r.fail_criteria, run.id, e.split) > 0 THEN 'FAIL_CRITERION'
                            WHEN clears AND is_fresh AND mc_criteria_met(r.pass_criteria, run.id, e.split)
                                = jsonb_array_length(r.pass_criteria) THEN 'CLEARED_BAR'
                            WHEN e.high < minimum THEN 'BELOW_MINIMUM'
                            WHEN clears AND is_fresh THEN 'MISSED_CRITERION'
                            WHEN clears THEN 'ALREADY_SEEN'
                            WHEN r.kind <> 'CONFIRMATORY' THEN 'EXPLORATORY'
                            WHEN q.id IS NOT NULL OR e.value < minimum THEN 'UNDERPOWERED' END
                        FROM research_result e JOIN research_run run ON run.id = e.run_id,
                        LATERAL (SELECT (r.spec->'minimum_effect')::float8 AS minimum,
                            e.value > q.bar * e.standard_error AND e.standard_error > 0 AS clears,
                            NOT EXISTS (SELECT FROM research_result WHERE run_id = run.id
                                AND metric = 'fresh_effect' AND (value > q.bar * standard_error
                                    AND standard_error > 0) IS NOT TRUE) AS is_fresh) terms
                        WHERE e.id = NEW.effect_id) END
                    FROM research_registration r LEFT JOIN research_sealedquery q ON q.registration_id = r.id
                    WHERE r.id = NEW.registration_id""",
                code="NOT_AS_MEASURED",
                message="A verdict must follow from its own registration's results.",
            ),
            Rule(
                "demotion_follows_an_upheld_objection",
                only_if="NEW.objection_id IS NOT NULL",
                require="""EXISTS (SELECT FROM research_objection o
                    JOIN research_verdict v USING (registration_id)
                    WHERE o.id = NEW.objection_id AND registration_id = NEW.registration_id
                    AND o.status = 'RESOLVED_UPHELD' AND o.severity <> 'MINOR' AND v.outcome = 'CONFIRMED'
                    AND v.effect_id = NEW.effect_id)""",
                code="NOT_AS_MEASURED",
                message="Only a confirmation is demoted, and only by a major or critical "
                "objection that was upheld against it.",
            ),
        ]
