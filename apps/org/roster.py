"""What a new company starts with: its departments, charters, launch agents and desks."""

from django.contrib.auth.models import Group

from apps.core.acting import acting_as
from apps.core.charters import CHARTERS, DEPARTMENTS
from apps.core.database.schema import installer
from apps.core.models import Membership, Principal
from apps.org import channels
from apps.org.models import Agent, Channel, Department, Desk, Role

# Each agent holds the charters from the one named here up to the next agent's, in registry order.
FIRST_CHARTERS = {
    "Company Manager": "CEO",
    "Research Director": "CIO",
    "Operations Director": "OPS",
    "Head of Market Intelligence": "INTEL",
    "Lead Researcher": "LEAD-R",
    "Quant Researcher": "QUANT",
    "Research Engineer": "ENG-R",
    "Head of Strategy": "STRAT",
    "Strategy Critic": "CRITIC",
    "Replication Researcher": "VALID",
    "Chief Risk Officer": "RISK",
    "Portfolio Manager": "PM",
    "Head of Trading": "TRADE",
    "Chief Auditor": "AUDIT",
    "Chief Knowledge Officer": "KNOW",
    "Head of Infrastructure": "INFRA",
    "Governance Director": "GOV",
}
EXCHANGE, ALWAYS = ("Exchange days", "The exchange's session"), ("Every day", "Around the clock")
DESKS = {
    "EQUITIES": ("Equities", "Shares, funds and their indices", *EXCHANGE),
    "COMMODITIES": ("Commodities", "Energy, metals and crops", *EXCHANGE),
    "FUTURES": ("Futures", "Index, rate and bond futures", *EXCHANGE),
    "OPTIONS": ("Options", "Listed options and volatility", *EXCHANGE),
    "FX": ("FX", "Currency pairs", "Weekdays", "Around the clock"),
    "CRYPTO": ("Crypto", "Major coins, spot and perpetual", *ALWAYS),
    "MEMECOIN": ("Memecoin", "Small, young and thinly traded tokens", *ALWAYS),
}


@installer
def install_roster() -> None:
    with acting_as("runtime"):
        _install_charters()
        if not Agent.objects.exists():
            _hire_launch_agents()
        for code, facts in DESKS.items():
            columns = ("name", "instruments", "calendar", "trading_hours")
            Desk.objects.get_or_create(code=code, defaults=dict(zip(columns, facts, strict=True)))
        Channel.objects.get_or_create(kind=Channel.Kind.COMPANY, name="Company")


def _install_charters() -> None:
    groups = Group.objects.in_bulk(field_name="name")
    for name, (purpose, remits) in DEPARTMENTS.items():
        department, _ = Department.objects.update_or_create({"purpose": purpose}, name=name)
        channels.open_for(department, "DEPARTMENT", name, [])
        for charter in map(CHARTERS.__getitem__, remits):
            Role.objects.update_or_create(
                {"remit": charter.remit},
                name=charter.name,
                department=department,
                heads_department=charter.name == next(iter(remits)),
                by_software=charter.by_software,
                group=groups[charter.group],
            )


def _hire_launch_agents() -> None:
    for role in Role.objects.filter(by_software=False).order_by("id"):
        if name := FIRST_CHARTERS.get(role.name):
            principal = Principal.objects.create(
                username=name.lower(), name=name, kind=Principal.Kind.AGENT, is_active=False
            )
            Agent.objects.create(name=name, principal=principal, department=role.department)
        Membership.objects.create(principal=principal, group_id=role.group_id)
    for agent in Agent.objects.order_by("id"):
        channels.follow_charters(agent.principal)
