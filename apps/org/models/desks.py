from dataclasses import dataclass

from django.db import models
from django.db.models import Q
from django.db.models.expressions import RawSQL

from apps.core.database.rules import (
    INSERT,
    UPDATE,
    Derive,
    Lifecycle,
    Rule,
    check,
    lock_row,
    stamp_on_entering,
    unique,
    written_with,
)
from apps.core.models import Entity, Part, Principal
from apps.core.models.fields import Markdown, choices
from apps.org.models.changes import OrgChange
from apps.org.models.shared import by_org_change


@dataclass(frozen=True)
class Need:
    """Something that an active desk must have. The trigger and the readiness list share its SQL."""

    name: str
    sql: str
    remedy: str


NEEDS: list[Need] = []


def active_desk_needs(name: str, sql: str, remedy: str) -> Rule:
    """`sql` is a condition on the row of org_deskplan."""
    NEEDS.append(Need(name, sql, remedy))
    return Rule(
        f"open_desk_has_{name.replace(' ', '_')}",
        on=INSERT | UPDATE,
        only_if="NEW.status = 'ACTIVE'",
        require=f"SELECT {sql} FROM org_deskplan WHERE id = NEW.plan_id",
        code="DESK_NOT_READY",
        message=f"The desk has no {name}. {remedy}",
    )


class Desk(Entity):
    class Code(models.TextChoices):
        EQUITIES = "EQUITIES"
        COMMODITIES = "COMMODITIES"
        FUTURES = "FUTURES"
        OPTIONS = "OPTIONS"
        FX = "FX", "FX"
        CRYPTO = "CRYPTO"
        MEMECOIN = "MEMECOIN"

    Status = choices("Status", "PROPOSED OPENING ACTIVE DORMANT CLOSED")
    OPEN = ("ACTIVE", "DORMANT")

    code = models.TextField(choices=Code, unique=True)
    name = models.TextField()
    instruments = models.TextField()
    calendar = models.TextField()
    trading_hours = models.TextField()
    status = models.TextField(choices=Status, default=Status.PROPOSED)
    plan = models.OneToOneField("DeskPlan", models.PROTECT, null=True, related_name="+")
    opened_at = models.DateTimeField("opened", null=True)
    closed_at = models.DateTimeField("last closed", null=True)
    closure_reason = Markdown("closed because", blank=True)

    prefix, title_sql, known_as = "DSK", "name || ' desk'", "code"

    class Meta:
        constraints = [
            check(
                "closing_has_a_reason", ~Q(status="CLOSED", closure_reason=""), "Say why it closes."
            )
        ]
        triggers = [
            Derive(
                "times",
                on=INSERT | UPDATE,
                opened_at="""CASE WHEN (OLD.status, NEW.status) = ('OPENING', 'ACTIVE')
                    THEN NEW.updated_at ELSE OLD.opened_at END""",
                closed_at=stamp_on_entering("status", "CLOSED", "closed_at"),
            ),
            Lifecycle(
                "status",
                "PROPOSED",
                {
                    "PROPOSED": "OPENING",
                    "OPENING": "ACTIVE CLOSED",
                    "ACTIVE": "DORMANT CLOSED",
                    "DORMANT": "ACTIVE OPENING CLOSED",
                    "CLOSED": "OPENING",
                },
            ),
            by_org_change(
                "closing",
                "mc_applying('CLOSE_DESK', NEW.id)",
                UPDATE,
                "NEW.status = 'CLOSED' AND OLD.status <> 'CLOSED'",
            ),
            Rule(
                "desk_opens_by_board_decision",
                on=INSERT | UPDATE,
                only_if="""NEW.plan_id IS DISTINCT FROM OLD.plan_id
                    OR NEW.status = 'OPENING' AND OLD.status <> 'OPENING'""",
                require="""SELECT desk_id = NEW.id AND mc_applying('OPEN_DESK', change_id)
                    FROM org_deskplan WHERE id = NEW.plan_id""",
                code="NOT_DECIDED",
                message="A desk opens on a plan for that desk which the board has approved.",
            ),
            active_desk_needs(
                "engine",
                "org_deskplan.engine_id IN (SELECT mc_members('software:Engine'))",
                "Propose a plan that names an active engine.",
            ),
            active_desk_needs(
                "staff",
                """EXISTS (SELECT FROM org_deskstaff s
                    JOIN core_principal p ON p.id = s.member_id AND p.is_active
                    JOIN core_membership m ON m.principal_id = p.id
                    JOIN auth_group g ON g.id = m.group_id AND g.name ^@ 'charter:'
                    WHERE s.plan_id = org_deskplan.id)""",
                "Its plan must name an active agent, or a person who holds a charter.",
            ),
            active_desk_needs(
                "risk limits",
                "org_deskplan.max_gross_exposure IS NOT NULL "
                "AND org_deskplan.max_drawdown IS NOT NULL",
                "Propose a plan with a gross exposure limit and a drawdown limit. "
                "Limits that Risk sets do not stand in for them.",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def closes_at_weekends(self) -> bool:
        return self.code not in (self.Code.CRYPTO, self.Code.MEMECOIN)

    def waits_for(self) -> str:
        if self.status != self.Status.OPENING or not self.plan:
            return ""
        return "its " + " and ".join(need.name for need, met in self.plan.readiness() if not met)


class DeskPlan(Entity):
    """The terms that the board votes on. The desk then works under exactly these."""

    change = models.OneToOneField(OrgChange, models.PROTECT, related_name="desk_plan")
    desk = models.ForeignKey(Desk, models.PROTECT, related_name="plans")
    engine = models.ForeignKey(Principal, models.PROTECT, related_name="+")
    cost_bps = models.FloatField("cost per trade, bps")
    max_gross_exposure = models.FloatField("gross exposure limit", null=True)
    max_drawdown = models.FloatField("drawdown limit", null=True)
    capital = models.FloatField("capital in backtests", null=True)
    max_participation = models.FloatField("limit on participation", default=0.1)
    liquidity_model = models.TextField(blank=True)
    constraints = Markdown(blank=True)
    dormant_after_days = models.PositiveIntegerField("idle days until dormant", default=90)

    prefix = "PLN"
    when_empty = {
        "max_gross_exposure": "not set",
        "max_drawdown": "not set",
        "capital": "not set, so backtests ignore volume",
        "liquidity_model": "none",
        "constraints": "none",
    }
    title_sql = "'Plan for the ' || (SELECT name FROM org_desk d WHERE d.id = desk_id) || ' desk'"

    class Meta:
        verbose_name = "desk plan"
        constraints = [
            check("trading_has_a_cost", Q(cost_bps__gt=0), "Trading must cost something."),
            check(
                "liquidity_is_in_range",
                Q(capital__gt=0, max_participation__gt=0, max_participation__lte=1),
                "Capital is above zero, and participation is a share above zero.",
            ),
            check(
                "limits_are_in_range",
                Q(max_gross_exposure__gt=0, max_drawdown__gt=0, max_drawdown__lte=1),
                "Limits are above zero, and a drawdown limit is at most 1.",
            ),
        ]
        triggers = [
            written_with("change", "org_orgchange"),
            Rule(
                "one_opening_at_a_time",
                first=lock_row("org_desk", "NEW.desk_id"),
                require="""NOT EXISTS (SELECT FROM org_deskplan p JOIN org_orgchange c ON c.id = p.change_id
                    WHERE p.desk_id = NEW.desk_id AND c.status = 'PROPOSED')""",
                code="ALREADY_PROPOSED",
                message="A plan for this desk is before the board already.",
            ),
        ]

    def readiness(self) -> list[tuple[Need, bool]]:
        tests = [RawSQL(need.sql, [], models.BooleanField()) for need in NEEDS]
        met = DeskPlan.objects.values_list(*tests).get(pk=self.pk)
        return sorted(zip(NEEDS, map(bool, met), strict=True), key=lambda pair: pair[0].name)

    def show_max_participation(self) -> str:
        return f"{self.max_participation * 100:g}% of a bar's traded value"

    def show_capital(self) -> str:
        return f"{self.capital:,.0f}"

    def show_max_gross_exposure(self) -> str:
        return f"{self.max_gross_exposure:g}× equity"

    def show_max_drawdown(self) -> str:
        return f"{(self.max_drawdown or 0) * 100:g}%"


class DeskStaff(Part):
    plan = models.ForeignKey(DeskPlan, models.PROTECT, related_name="staff")
    member = models.ForeignKey(Principal, models.PROTECT, related_name="+")

    part_of = "plan"

    class Meta:
        verbose_name, verbose_name_plural = "staff member", "staff"
        constraints = [unique("staffed_once", "plan member", "They are named already.")]
        triggers = [written_with("plan", "org_deskplan", unless="mc_restructuring(NEW.member_id)")]
