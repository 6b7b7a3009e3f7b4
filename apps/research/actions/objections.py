"""What an objection says, and the test that settles it: at once, or when its design has been measured."""

from contextlib import suppress
from typing import Annotated, Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from pydantic import Field

from apps.core.actions.notices import notify
from apps.core.models import Principal, Record
from apps.core.refusals import Invalid, from_database
from apps.core.writes.actions import after, as_sent, validate
from apps.core.writes.inputs import Count, Input, Line, Prose
from apps.org.models import Meeting
from apps.research import variations
from apps.research.actions.data import store_dataset
from apps.research.actions.inputs import Criterion
from apps.research.actions.runs import record_run
from apps.research.actions.varying import Variation, design_behind
from apps.research.conclusions import follow_review
from apps.research.engine import formula
from apps.research.engine.defects import MARKET_DEFECTS
from apps.research.engine.verdict import criteria_met
from apps.research.models import (
    Dataset,
    Hypothesis,
    Objection,
    Registration,
    Run,
)


class Doubt(Input):
    target: Record
    """A hypothesis, a finding, a strategy version, a run or a dataset."""
    type: Objection.Type
    """From survivorship on, these are market defects, which the runtime tests by itself. For any
    other, describe a test in the further options."""
    severity: Objection.Severity = Objection.Severity.MAJOR
    """If a major or critical one is upheld, a confirmation is demoted."""
    statement: Prose
    meeting: Annotated[Meeting | None, Field(title="Raised in")] = None
    """A meeting that you are sitting in. Its page then shows the test and how it came out."""
    upheld_if: Criterion | None = None
    """What your test must show, such as: effect < 0.5. The design itself must not show it."""


class OwnTest(Variation):
    signal: Line | None = None
    """Run this signal in place of the design's."""
    control: Line | None = None
    """A rival signal. The return that it explains is removed before the effect is measured."""
    trials: Annotated[Count | None, Field(ge=1)] = None
    """Deflate Sharpe against this many trials."""
    reseed: Annotated[Count | None, Field(ge=1)] = None
    """Any number gives the run another seed."""

    def planned(self) -> dict[str, Any]:
        """As JSON, from which it is read again once there is a design to vary."""
        for name in ("signal", "control"):
            try:
                formula.parameters(getattr(self, name) or "close")
            except formula.BadFormula as error:
                raise Invalid({name: str(error)}) from error
        given = {name: getattr(self, name) for name in OwnTest.model_fields}
        plan = {name: value for name, value in given.items() if value not in (None, [], {})}
        if not plan:
            raise Invalid({"input": "This would repeat the design as it is. Vary something."})
        return as_sent(plan) | {name: str(plan[name]) for name in plan.keys() & {"since", "until"}}

    def registered(self, design: Registration, author: Principal) -> Registration:
        more = self.model_dump(include={"signal", "control", "trials", "reseed"})
        return variations.register_variation(
            design,
            *self.applied_to(design, **more),
            self.engine,
            kind=Registration.Kind.OBJECTION_TEST,
            author=author,
        )


class RaiseObjection(OwnTest, Doubt):
    design: Hypothesis | None = None
    """Against a dataset: the hypothesis to test it on. The latest, if left blank."""

    folded = f"upheld_if {' '.join(OwnTest.model_fields)} design"

    def design_in_doubt(self) -> Registration | None:
        if self.design is None:
            return design_behind(self.target)
        design = design_behind(self.design)
        if self.target.model is not Dataset:
            if design and design == design_behind(self.target):
                return design
            raise Invalid({"design": "Leave this out, unless you object to a dataset."})
        if design is None or design.dataset_id != self.target.pk:
            raise Invalid({"design": "Name a hypothesis that has a measured verdict on this data."})
        return design

    def check_test(self) -> None:
        if self.type in MARKET_DEFECTS:
            if own := self.model_dump(
                include={*OwnTest.model_fields, "upheld_if"}, exclude_defaults=True
            ):
                raise Invalid(
                    {min(own): "Leave this out. The runtime builds the test of a market defect."}
                )
        elif self.upheld_if is None:
            raise Invalid(
                {
                    "upheld_if": "Say what your test must show, such as effect < 0.5, and what it varies."
                }
            )
        elif self.upheld_if.startswith("benchmark"):
            raise Invalid({"upheld_if": "A test measures the design, not its benchmark."})


def design_shows(design: Registration, criterion: str) -> bool:
    return bool(criteria_met([criterion], design.open_run.metrics("DEV")))


def queue_market_test(objection: Objection, design: Registration) -> None:
    if built := variations.market_test(design, objection.type):
        terms = {"kind": Registration.Kind.OBJECTION_TEST, "author": objection.created_by}
        objection.update(test=variations.register_variation(design, *built, **terms))


@after(store_dataset)
def new_data_may_settle_an_objection(dataset: Dataset) -> None:
    waiting = Objection.objects.filter(status="OPEN", test=None, type__in=MARKET_DEFECTS)
    for objection in waiting.filter(registration__dataset__window=dataset.window_id):
        assert objection.registration, "The query found it by its design."
        with suppress(Invalid):  # These prices cannot run the design, so it goes on waiting.
            queue_market_test(objection, objection.registration)


def early_objections() -> QuerySet[Objection]:
    return Objection.objects.filter(status="OPEN", registration=None).order_by("id")


@after(record_run)
def take_up_what_waited(run: Run) -> None:
    design = run.registration
    if design.original_id is None:
        targets = design.hypothesis_id, design.hypothesis.version_id, design.dataset_id
        for objection in early_objections().filter(target__in=targets):
            take_up(objection)


def take_up(objection: Objection) -> None:
    """Give an early objection its design and its test, if a design has been measured by now."""
    design = design_behind(objection.target)
    if design is None:
        return
    design.hypothesis.lock()
    alike = design.objections.filter(type=objection.type, created_by=objection.created_by_id)
    if objection.lock().registration_id or objection.status != "OPEN":
        return
    if alike.filter(status="OPEN", resolution="").exists():
        return  # Its author has one doubt of a type tested at a time.
    objection.update(registration=design)
    if objection.upheld_if and design_shows(design, objection.upheld_if):
        said = f"The design itself shows {objection.upheld_if} on DEV, so no test could tell."
        objection.update(
            status="RESOLVED_REJECTED", resolution=said, resolution_run=design.open_run
        )
        notify(objection.created_by_id, objection, "Your objection was rejected.")
    elif problem := _queue_test(objection, design):
        objection.update(resolution=f"Its test does not fit the design. {problem}")
        notify(objection.created_by_id, objection, "Your objection's test could not be run.")
    follow_review(design)


def _queue_test(objection: Objection, design: Registration) -> str:
    """Or say why not. A test that does not fit must not undo the run that brought the verdict."""
    try:
        with transaction.atomic():
            if objection.planned_test is None:
                queue_market_test(objection, design)
            else:
                own = validate(OwnTest, objection.planned_test, objection.created_by)
                objection.update(test=own.registered(design, objection.created_by))
    except Invalid as invalid:
        return " ".join(invalid.fields.values())
    except IntegrityError as error:
        if refusal := from_database(error):
            return refusal.message
        raise
    return ""
