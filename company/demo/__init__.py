"""The demo company. Its words are scripted; every number and verdict is computed."""

from django.db import transaction

from apps.audit import monitors
from apps.knowledge.meaning import line
from company.demo import (
    audit,
    founding,
    governance,
    knowledge,
    meetings,
    missions,
    research,
    review,
    structure,
    trading,
)


@transaction.atomic
def build() -> None:
    """One transaction, so that an interrupted build leaves no half of a company."""
    founding.open_the_company()
    structure.form_a_team()
    research.test_ideas()
    missions.run_missions()
    meetings.talk()
    structure.reshape()
    knowledge.remember_things()
    review.review_verdicts()
    trading.trade()
    governance.govern()
    audit.file_records()
    meetings.leave_a_meeting_sitting()
    founding.leave_a_desk_waiting()
    monitors.look_at_everything()
    line.rest()
