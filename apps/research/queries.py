from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet

from apps.core.models import Membership, Principal
from apps.core.reads.derived import derived
from apps.core.reads.inbox import waits
from apps.core.writes.grants import granted
from apps.knowledge.graph import Node, node_kind
from apps.org.metrics import Window, metric, scored_forecasts
from apps.research import belief
from apps.research.actions.data import confirm_upload, reread_upload
from apps.research.actions.designs import submit_design
from apps.research.actions.review import write_critique
from apps.research.actions.runs import claim_experiment, retry_experiment
from apps.research.engine.verdict import confirming_bar
from apps.research.models import (
    Critique,
    Experiment,
    Finding,
    Forecast,
    Hypothesis,
    MarketObservation,
    PriceUpload,
    Run,
    SealedQuery,
    Verdict,
)
from apps.research.models import Window as SealedWindow
from apps.research.models.hypotheses import ENDINGS, UNDER_WAY, UNTESTED
from apps.research.models.runs import GAVE_UP


@waits(submit_design, "Submit a design, or shelve it")
def drafts(author: Principal) -> QuerySet[Hypothesis]:
    return Hypothesis.objects.filter(state=Hypothesis.State.DRAFT, pk__in=granted("author", author))


@waits(retry_experiment, "Mend the fault, then retry")
def abandoned_experiments(_: Principal) -> QuerySet[Experiment]:
    return Experiment.objects.filter(GAVE_UP, progress__isnull=False)


@waits(claim_experiment, "Claim it, run it and record the run")
def unclaimed_experiments(engine: Principal) -> QuerySet[Experiment]:
    done = Run.objects.filter(registration=OuterRef("registration"), status="COMPLETED")
    waiting = Experiment.objects.filter(
        engine=engine, progress__isnull=False, progress__started_at=None
    )
    return waiting.filter(~Exists(done)).exclude(GAVE_UP)


@waits(write_critique, "Review this finding")
def unreviewed_findings(reviewer: Principal) -> QuerySet[Finding]:
    is_reviewer = Membership.objects.filter(principal=reviewer, group__name="charter:Peer Reviewer")
    said = Critique.objects.filter(target=OuterRef("pk"), created_by=reviewer)
    open_to_review = Finding.objects.exclude(status="REVIEWED").exclude(created_by=reviewer)
    return open_to_review.filter(Exists(is_reviewer), ~Exists(said))


@waits(confirm_upload, "Check the preview, then import or discard")
def previewed_uploads(sender: Principal) -> QuerySet[PriceUpload]:
    return PriceUpload.objects.filter(created_by=sender, status=PriceUpload.Status.PREVIEWED)


@waits(reread_upload, "See why it could not be read")
def unreadable_uploads(sender: Principal) -> QuerySet[PriceUpload]:
    mine = PriceUpload.objects.filter(created_by=sender)
    sent_again = mine.filter(desk=OuterRef("desk"), pk__gt=OuterRef("pk"))
    return mine.filter(~Exists(sent_again), status=PriceUpload.Status.UNREADABLE)


def with_verdicts(hypotheses: QuerySet[Hypothesis]) -> QuerySet[Hypothesis]:
    return hypotheses.select_related("desk", "created_by", "verdict__effect").order_by("-id")


def counts_by_state(reader: Principal) -> dict[str, int]:
    found = dict(Hypothesis.visible_to(reader).values_list("state").annotate(n=Count("*")))
    counts = {state: found.get(state, 0) for state in Hypothesis.State.values}
    return {**counts, "UNTESTED": sum(counts[state] for state in UNTESTED)}


def stages(counts: dict[str, int]) -> dict[str, int]:
    judged = sum(counts[state] for state in ENDINGS.split())
    locked = sum(counts[state] for state in UNDER_WAY if state != "SCREENED")
    first_queries = SealedQuery.objects.filter(registration__attempt=1)
    return {
        "Proposed": sum(counts[state] for state in Hypothesis.State.values),
        "Design locked": judged + locked,
        "Judged": judged,
        "Tested on SEALED": first_queries.count(),
        "Confirmed": counts["CONFIRMED"],
    }


@metric("verdicts", "Verdicts reached", better="UP")
def verdicts_reached(window: Window) -> float:
    return window.of(Verdict.objects.filter(objection=None), "registration__author").count()


@scored_forecasts
def forecasts_of_hypotheses(window: Window) -> list[tuple[float, bool]]:
    return _scored(window.of(Forecast.objects, at="hypothesis__verdict__created_at"))


def latest_settled(most: int = 1000) -> QuerySet[Forecast]:
    return Forecast.objects.filter(hypothesis__verdict__isnull=False).order_by("-id")[:most]


def latest_forecasts() -> list[tuple[float, bool]]:
    return _scored(latest_settled())


def _scored(judged: QuerySet[Forecast]) -> list[tuple[float, bool]]:
    pairs = judged.values_list("probability", "hypothesis__state")
    return [(probability, state == Hypothesis.State.CONFIRMED) for probability, state in pairs]


derived(Finding, shown=False)(belief.confidence)
derived(Forecast)(Forecast.brier_score)


@derived(SealedWindow, shown=False)
def budget(window: SealedWindow) -> dict[str, Any]:
    made = window.queries.count()
    return {
        "queries_made": made,
        "standard_errors_for_the_next": round(confirming_bar(made + 1), 3),
    }


node_kind(
    Finding,
    lambda each: Node(
        "FINDING",
        each.statement,
        each.hypothesis.family.ref,
        each.hypothesis.desk,
        each.hypothesis.state,
    ),
)
node_kind(
    Hypothesis,
    lambda each: Node("HYPOTHESIS", each.claim, each.family.ref, each.desk, each.state),
    prior_art=True,
)
node_kind(MarketObservation, lambda each: Node("OBSERVATION", each.subject, desk=each.desk))
