from django.db import models
from django.db.models import Q

from apps.core.database.rules import Rule, check
from apps.core.models import Entity
from apps.core.models.fields import choices
from apps.research.engine.verdict import CONFIRMING_ERRORS
from apps.research.models.hypotheses import ENDINGS
from apps.research.models.registrations import Registration
from apps.research.models.runs import Result

CAUSES = {
    "CLEARED_BAR": ("CONFIRMED", "Cleared the sealed bar"),
    "BELOW_MINIMUM": ("REFUTED", "Below its minimum effect"),
    "FAIL_CRITERION": ("REFUTED", "Met a fail criterion"),
    "UNDERPOWERED": ("INCONCLUSIVE", "Underpowered"),
    "MISSED_CRITERION": ("INCONCLUSIVE", "Missed a pass criterion"),
    "EXPLORATORY": ("INCONCLUSIVE", "Exploratory"),
    "SCIENTIFIC_FAILURE": ("INCONCLUSIVE", "Scientific failure"),
}


class Verdict(Entity):
    Outcome = choices("Outcome", ENDINGS)

    registration = models.OneToOneField(Registration, models.PROTECT, related_name="verdict")
    outcome = models.TextField(choices=Outcome)
    cause = models.TextField(choices=[(cause, words) for cause, (_, words) in CAUSES.items()])
    reason = models.TextField()
    effect = models.ForeignKey(Result, models.PROTECT, null=True, related_name="+")
    bar = models.FloatField("standard errors needed", null=True)

    prefix, title_sql = "VRD", "reason"

    class Meta:
        constraints = [
            check(
                "cause_suits_outcome",
                Q(*(Q(cause=c, outcome=o) for c, (o, _) in CAUSES.items()), _connector=Q.OR),
                "That cause does not lead to that outcome.",
            )
        ]
        triggers = [
            # The runtime applies the whole rule. This is the floor that even it cannot go under.
            Rule(
                "verdict_follows_the_results",
                require=f"""CASE WHEN NEW.cause = 'SCIENTIFIC_FAILURE' THEN EXISTS (
                        SELECT FROM research_run
                        WHERE registration_id = NEW.registration_id AND status = NEW.cause)
                    ELSE (SELECT e.metric = 'effect' AND run.registration_id = r.id
                        AND e.split = CASE WHEN EXISTS (SELECT FROM research_sealedquery
                            WHERE registration_id = r.id) THEN 'SEALED' ELSE 'DEV' END
                        AND (NEW.cause = 'FAIL_CRITERION')
                            = (mc_criteria_met(r.fail_criteria, run.id, e.split) > 0)
                        AND CASE NEW.cause
                            WHEN 'CLEARED_BAR' THEN e.split = 'SEALED'
                                AND NEW.bar >= {CONFIRMING_ERRORS} AND e.value > NEW.bar * e.standard_error
                                AND mc_criteria_met(r.pass_criteria, run.id, e.split)
                                    = jsonb_array_length(r.pass_criteria)
                            WHEN 'BELOW_MINIMUM' THEN e.high < (r.spec->'minimum_effect')::float8
                            ELSE true END
                        FROM research_registration r, research_result e
                        JOIN research_run run ON run.id = e.run_id
                        WHERE r.id = NEW.registration_id AND e.id = NEW.effect_id) END""",
                code="NOT_AS_MEASURED",
                message="A verdict must follow from its own registration's results.",
            )
        ]
