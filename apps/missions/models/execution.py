from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from apps.core.database.rules import Lifecycle, Rule, unique
from apps.core.models import Entity
from apps.core.models.fields import Markdown, choices
from apps.missions.models.undertakings import ENDED, Mission

ASSIGNED = "assigned"
HAS_ITS_POLICY = "This mission has its policy. A board member can retire it."


class ExecutionPolicy(Entity):
    """How much agents may do by themselves on one mission."""

    Autonomy = choices("Autonomy", "LOW MEDIUM HIGH")
    Status = choices("Status", "ACTIVE PAUSED RETIRED")

    mission = models.ForeignKey(Mission, models.PROTECT, related_name="execution_policies")
    title = models.TextField()
    confidence = models.TextField("confidence in the agents", choices=Autonomy)
    permitted_actions = ArrayField(models.TextField())
    checkpoints = ArrayField(
        models.TextField(), default=list, verbose_name="actions held for the board"
    )
    quality_criteria = models.JSONField(default=list)
    fallback = Markdown("on failure", blank=True)
    status = models.TextField(choices=Status, default=Status.ACTIVE)
    reason = Markdown("last reason given", blank=True)

    prefix, title_sql = "XPL", "title"

    class Meta:
        verbose_name, verbose_name_plural = "execution policy", "execution policies"
        constraints = [
            unique(
                "one_policy_a_mission",
                "mission",
                HAS_ITS_POLICY,
                condition=~Q(status="RETIRED"),
            )
        ]
        triggers = [
            Lifecycle("status", "ACTIVE", {"ACTIVE": "PAUSED RETIRED", "PAUSED": "ACTIVE RETIRED"}),
            Rule(
                "policy_governs_live_work",
                require=f"SELECT status NOT IN {ENDED} FROM missions_mission WHERE id = NEW.mission_id",
                code="WRONG_STATE",
                message="This mission has ended, so there is nothing left to govern.",
            ),
        ]

    def waits_for(self) -> str:
        return "a board member to resume or retire it" if self.status == self.Status.PAUSED else ""
