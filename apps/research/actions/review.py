"""Object, replicate, critique. Software runs the first two, and says how they came out."""

from typing import Any

from django.db.models import Q

from apps.core.acting import acting_as
from apps.core.models import Principal, Record
from apps.core.refusals import Invalid
from apps.core.writes.actions import action
from apps.core.writes.conditions import of_kind, passes, when
from apps.core.writes.inputs import Input, Prose
from apps.research import variations
from apps.research.actions.objections import Doubt, RaiseObjection, design_shows, queue_market_test
from apps.research.actions.varying import STANDS_FOR, Variation, design_behind, under_review
from apps.research.conclusions import follow_review
from apps.research.engine.defects import MARKET_DEFECTS
from apps.research.models import (
    Critique,
    Hypothesis,
    Objection,
    Registration,
    Replication,
)
from apps.research.models.review import CRITIQUED

REPLICATED = (*CRITIQUED, "strategy.strategyversion")


def _against(_: Principal, target: Any) -> dict[str, Any]:
    design = design_behind(target)
    return {"target_id": target.pk, "registration_id": design and design.pk}


def _lock_what_awaits_a_verdict(_: Principal, target: Record) -> None:
    tests = Hypothesis.objects.filter(Q(pk=target.pk) | Q(version=target.pk))
    list(tests.order_by("id").select_for_update(no_key=True).values("pk"))


@action(
    "Object",
    needs="research.Objection:add",
    on="target",
    requires=[
        of_kind(*STANDS_FOR),
        passes(Objection, "early_objection_awaits_a_verdict", adding=_against),
    ],
    lock=_lock_what_awaits_a_verdict,
)
def raise_objection(actor: Principal, data: RaiseObjection) -> Objection:
    """State a doubt that a run can settle. While it is open it lowers confidence. Its test is run
    on DEV, at once or as soon as there is a verdict, and never reads the sealed bars."""
    data.check_test()
    design = data.design_in_doubt()
    test: dict[str, Any] = {}
    if design:
        design.hypothesis.lock()
    if data.upheld_if and design is None:
        test = {"planned_test": data.planned()}
    elif data.upheld_if and design:
        if design_shows(design, data.upheld_if):
            raise Invalid(
                {"upheld_if": "The design itself shows that on DEV, so no test could tell."}
            )
        test = {"test": data.registered(design, actor)}
    said = {name: value for name, value in data.given().items() if name in Doubt.model_fields}
    objection = Objection.objects.create(**said, **test, registration=design)
    if design:
        with acting_as("runtime"):
            if data.type in MARKET_DEFECTS:
                queue_market_test(objection, design)
            under_review(data.target, "IN_REVIEW")
            follow_review(design)
    return objection


class Original(Input):
    target: Record
    """The hypothesis, finding or strategy version to replicate."""


class Replicate(Variation, Original):
    reason: Prose | None = None

    folded = "cost_multiple delay since until engine"


@action(
    "Replicate",
    needs="research.Replication:add",
    on="target",
    requires=[
        of_kind(*REPLICATED),
        when(
            lambda _, record: design_behind(record),
            "A replication repeats a design that has a measured verdict, and this has none.",
            "NO_SUCH_VERDICT",
        ),
    ],
)
def replicate(actor: Principal, data: Replicate) -> Replication:
    """Run the judged cell again with a variation that you declare now. It runs on DEV, adds no
    trials and makes no sealed query."""
    design = design_behind(data.target)
    assert design, "The action requires one."
    test = variations.register_variation(
        design,
        *data.applied_to(design),
        data.engine,
        kind=Registration.Kind.REPLICATION,
        author=actor,
    )
    return Replication.objects.create(
        registration=design, test=test, varied=data.in_words(), reason=data.reason or ""
    )


class WriteCritique(Input):
    target: Record
    """A finding or a hypothesis."""
    assessment: Critique.Assessment
    text: Prose


@action(
    "Critique",
    needs="research.Critique:add",
    on="target",
    requires=[
        of_kind(*CRITIQUED),
        passes(Critique, "nobody_reviews_their_own", adding=lambda _, of: {"target_id": of.pk}),
    ],
    stays=True,
)
def write_critique(actor: Principal, data: WriteCritique) -> Critique:
    """Review someone else's work. A finding that you find sound counts as reviewed. To challenge
    a verdict, object instead."""
    critique = Critique.objects.create(**dict(data))
    with acting_as("runtime"):
        under_review(data.target, "REVIEWED" if data.assessment == "SOUND" else "IN_REVIEW")
        if design := design_behind(data.target):
            follow_review(design)
    return critique
