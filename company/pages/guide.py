"""The way from an empty company to its first verdict."""

from typing import NamedTuple

from apps.core.models import Company, Principal
from apps.core.writes.actions import ACTIONS
from apps.org.models import Desk
from apps.research.models import Dataset, Hypothesis, PriceUpload, Registration


class Step(NamedTuple):
    title: str
    about: str
    is_done: bool
    # Where the reader can take it. Empty if it is not theirs to take.
    url: str = ""
    label: str = ""


def steps(reader: Principal) -> list[Step]:
    company = Company.objects.get()
    desks = Desk.objects.order_by("id")
    desk = desks.filter(status__in=("OPENING", "ACTIVE")).first()
    upload = PriceUpload.visible_to(reader).filter(created_by=reader, dataset=None)
    pending = upload.filter(status__in=("QUEUED", "PREVIEWED")).last()
    drafts = Hypothesis.objects.filter(state="DRAFT")
    draft, design = drafts.filter(created_by=reader).last(), Registration.objects.last()

    def way(name: str, query: str = "") -> tuple[str, str]:
        action = ACTIONS[name]
        return (f"{action.url}{query}" if action.within_reach_of(reader) else ""), action.label

    on_desk = f"?desk={desk.ref}" if desk else ""
    return [
        Step(
            "Set up the company",
            "An operator chooses a first desk, and may take the research charters.",
            bool(company.set_up_at or desk),
            *way("set_up_company", f"?company={company.ref}"),
        ),
        Step(
            "Import prices",
            "A CSV with a date and a close is enough. Its latest part is sealed for good.",
            Dataset.objects.exists(),
            *(
                (pending.get_absolute_url(), "Check the preview")
                if pending
                else way("upload_prices", on_desk)
            ),
        ),
        Step(
            "Propose a hypothesis",
            "Whoever holds a research charter states a claim that prices could refute.",
            bool(design) or drafts.exists(),
            *way("propose_hypothesis", on_desk),
        ),
        Step(
            "Lock its design",
            "Its author writes the rule as a formula, such as mean(close, 20) > mean(close, 100).",
            bool(design),
            *(way("submit_design", f"?hypothesis={draft.ref}") if draft else ()),
        ),
        Step(
            "Read the verdict",
            "Software runs the design and judges it. A refutation counts as much as a confirmation.",
            False,
            *((design.hypothesis.get_absolute_url(), "Watch it run") if design else ()),
        ),
    ]
