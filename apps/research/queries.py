from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from apps.core.models import Principal
from apps.core.reads.inbox import waits
from apps.core.writes.grants import granted
from apps.knowledge.graph import Node, node_kind
from apps.org.metrics import Window, metric, scored_forecasts
from apps.research.actions.data import upload_prices
from apps.research.actions.designs import submit_design
from apps.research.actions.runs import retry_experiment
from apps.research.models import Experiment, Forecast, Hypothesis, PriceUpload, Run, Verdict
from apps.research.models.hypotheses import DEAD
from apps.research.models.runs import MOST_ATTEMPTS


@waits(submit_design, "Submit a design, or shelve it")
def drafts(author: Principal) -> QuerySet[Hypothesis]:
    return Hypothesis.objects.filter(state=Hypothesis.State.DRAFT, pk__in=granted("author", author))


@waits(retry_experiment, "Mend the fault, then retry")
def abandoned_experiments(_: Principal) -> QuerySet[Experiment]:
    failures = Run.objects.filter(status=Run.Status.INFRA_FAILURE).values("experiment")
    exhausted = failures.annotate(runs=Count("id")).filter(runs__gte=MOST_ATTEMPTS)
    retried = Experiment.objects.filter(
        registration=OuterRef("registration"), pk__gt=OuterRef("pk")
    )
    return Experiment.objects.filter(~Exists(retried), pk__in=exhausted.values("experiment"))


@waits(upload_prices, "See why it could not be read")
def unreadable_uploads(sender: Principal) -> QuerySet[PriceUpload]:
    mine = PriceUpload.objects.filter(created_by=sender)
    sent_again = mine.filter(desk=OuterRef("desk"), pk__gt=OuterRef("pk"))
    return mine.filter(~Exists(sent_again), status=PriceUpload.Status.UNREADABLE)


def with_verdicts(hypotheses: QuerySet[Hypothesis]) -> QuerySet[Hypothesis]:
    return hypotheses.select_related("desk", "created_by", "verdict__effect").order_by("-id")


def graveyard(reader: Principal) -> QuerySet[Hypothesis]:
    return with_verdicts(Hypothesis.visible_to(reader).filter(state__in=DEAD))


def counts_by_state(reader: Principal) -> dict[str, int]:
    counts = {state: Count("id", filter=Q(state=state)) for state in Hypothesis.State.values}
    return Hypothesis.visible_to(reader).aggregate(**counts)


@metric("verdicts", "Verdicts reached", better="UP")
def verdicts_reached(window: Window) -> float:
    return window.of(Verdict.objects, "registration__author").count()


@scored_forecasts
def forecasts_of_hypotheses(window: Window) -> list[tuple[float, bool]]:
    judged = window.of(Forecast.objects, at="hypothesis__verdict__created_at")
    pairs = judged.values_list("probability", "hypothesis__state")
    return [(probability, state == Hypothesis.State.CONFIRMED) for probability, state in pairs]


node_kind(
    Hypothesis,
    lambda each: Node("HYPOTHESIS", each.claim, each.family.ref, each.desk, each.state),
    prior_art=True,
)
