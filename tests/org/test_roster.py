import pytest

from apps.core.models import Event
from apps.org.models import Agent, Department, Desk, Role
from tests.support.cast import draft, refused, who

pytestmark = pytest.mark.company("empty")


def test_a_new_company_has_its_whole_structure(db):
    counts = [model.objects.count() for model in (Department, Role, Agent, Desk)]
    assert counts == [10, 76, 17, 7]
    assert set(Desk.objects.values_list("status", flat=True)) == {"PROPOSED"}


def test_every_charter_has_one_holder_and_seven_are_softwares(db):
    holders = {role.name: role.group.members.get() for role in Role.objects.all()}
    assert sum(holder.kind == "SOFTWARE" for holder in holders.values()) == 7
    assert holders["Data Scientist"] == who("quant")
    assert holders["Adversarial Researcher"] == who("critic")
    assert holders["Chair"] == who("ops")


def test_a_hired_agent_writes_nothing(db):
    with refused("INACTIVE_PRINCIPAL"):
        draft()


def test_migrating_again_changes_nothing(command):
    before = Event.objects.count()
    command.run("migrate")
    assert Event.objects.count() == before
    command.run("verify")
