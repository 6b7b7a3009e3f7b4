"""The demo company. Its words are scripted; every number and verdict is computed."""

from django.db import transaction

from company.demo import audit, founding, research


@transaction.atomic
def build() -> None:
    """One transaction, so that an interrupted build leaves no half of a company."""
    founding.open_the_company()
    research.test_ideas()
    audit.file_records()
    founding.leave_a_desk_waiting()
