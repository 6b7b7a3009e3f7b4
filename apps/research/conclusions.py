"""What the runtime derives once a run is in: a retry, a verdict, a ruling or a replication's outcome."""

from typing import Any

from django.db.models import F, Func, TextField

from apps.core.acting import acting_as
from apps.core.actions.notices import notify
from apps.core.jobs import defer
from apps.research import registrar
from apps.research.engine import defects, digits
from apps.research.engine.verdict import Judgement, earns_sealed_query, judge
from apps.research.models import (
    Evidence,
    Finding,
    Hypothesis,
    Objection,
    Progress,
    Registration,
    Replication,
    Result,
    Run,
    SealedQuery,
    Verdict,
)
from apps.research.models.runs import FINAL

RETRY_SECONDS = 5
POLARITY = {"REPLICATED": "SUPPORTS", "FAILED": "CONTRADICTS"}


def follow_up(run: Run) -> None:
    registration, experiment = run.registration, run.experiment
    lease = Progress.objects.filter(pk=experiment)
    is_earned = run.status == "COMPLETED" and earns_sealed_query(
        registration.terms, run.metrics("DEV")
    )
    if is_earned or run.status not in FINAL:
        lease.update(started_at=None, expires_at=None)
        if is_earned or not experiment.gave_up:
            registrar.hand_to_worker(experiment, 0 if is_earned else RETRY_SECONDS)
        return
    lease.delete()
    if registration.kind == Registration.Kind.OBJECTION_TEST:
        _rule_on(registration.objection, run)
    elif registration.kind == Registration.Kind.REPLICATION:
        _conclude_replication(registration.replication, run)
    else:
        _judge(registration, run)


def _judge(registration: Registration, run: Run) -> None:
    if run.status == Run.Status.SCIENTIFIC_FAILURE:
        return _conclude(registration, Judgement("INCONCLUSIVE", run.status, run.note))
    query = SealedQuery.objects.filter(registration=registration).first()
    split, bar = ("SEALED", query.bar) if query else ("DEV", None)
    judgement = judge(registration.terms, split, run.metrics(split), bar)
    _conclude(registration, judgement, effect=_effect(run, split), bar=bar)
    if judgement.outcome == "CONFIRMED" and registration.hypothesis.version_id is None:
        defer("release_targets", registration=registration.pk)


def _effect(run: Run, split: str = "DEV") -> Result:
    return run.results.get(split=split, metric="effect", judged=True)


def _conclude(registration: Registration, judgement: Judgement, **evidence: Any) -> None:
    verdict = Verdict.objects.create(registration=registration, **judgement._asdict(), **evidence)
    news = f"{verdict.get_outcome_display()}: {registration.hypothesis.claim}"
    notify(registration.author_id, verdict, news)
    if registration.attempt == 1:
        registrar.advance(registration, "RUNNING", "ANALYZED")
        registration.hypothesis.update(state=verdict.outcome, verdict=verdict, review=_stage())


def _stage() -> Func:
    return Func(F("id"), function="mc_review", output_field=TextField())


def follow_review(design: Registration) -> None:
    Hypothesis.objects.filter(pk=design.hypothesis_id, verdict__isnull=False).update(
        review=_stage()
    )


def _rule_on(objection: Objection, run: Run) -> None:
    design = objection.lock().registration
    assert design, "An objection with a test has a design."
    if objection.status != Objection.Status.OPEN:
        return
    ruling = defects.Ruling(None, run.note)
    if run.status == Run.Status.COMPLETED:
        was_confirmed = design.verdicts.filter(outcome="CONFIRMED").exists()
        minimum, measured = design.spec["minimum_effect"], run.metrics("DEV")
        ruling = defects.settle(
            objection.type, objection.upheld_if, measured, minimum, was_confirmed
        )
    if ruling.upheld is None:
        objection.update(resolution=f"Its test settled nothing. {ruling.reason}")
        return
    status = "RESOLVED_UPHELD" if ruling.upheld else "RESOLVED_REJECTED"
    objection.update(status=status, resolution=ruling.reason, resolution_run=run)
    notify(
        objection.created_by_id,
        objection,
        f"Your objection was {'upheld' if ruling.upheld else 'rejected'}.",
    )
    verdict = design.verdict
    if ruling.upheld and objection.severity != "MINOR" and verdict.outcome == "CONFIRMED":
        why = f"It was confirmed, until {objection.ref} ({objection.get_type_display().lower()}) was upheld."
        demoted = Judgement("INCONCLUSIVE", "OBJECTION_UPHELD", f"{why} {ruling.reason}")
        _conclude(design, demoted, effect=verdict.effect, bar=verdict.bar, objection=objection)
    follow_review(design)


def _conclude_replication(replication: Replication, run: Run) -> None:
    design, outcome = replication.registration, "INCONCLUSIVE"
    # A variation that changed no trade is a reproduction, unless another engine ran it.
    is_same = (
        run.metrics("DEV").get("degradation") == (0, 0)
        and run.created_by == design.open_run.created_by
    )
    if run.status == Run.Status.COMPLETED and not is_same:
        first, effect = design.verdicts.earliest("id"), run.metrics("DEV")["effect"]
        outcome = defects.replication_outcome(first.outcome, effect, design.spec["minimum_effect"])
    replication.update(outcome=outcome, run=run)
    notify(replication.created_by_id, replication, f"Your replication: {outcome.lower()}.")
    for finding in design.findings.all():
        observe_replication(finding, replication)
    follow_review(design)


def observe_replication(finding: Finding, replication: Replication) -> None:
    if replication.run and replication.outcome in POLARITY:
        where = f"With {replication.varied}, the DEV effect"
        observe(finding, _effect(replication.run), POLARITY[replication.outcome], where)


def observe(finding: Finding, result: Result, polarity: str, subject: str) -> None:
    minimum = finding.registration.spec["minimum_effect"]
    result.decimals = digits.apart(minimum, result.value, result.low, result.high)
    with acting_as(result.computed_by.lower()):
        Evidence.objects.create(
            finding=finding,
            kind=Evidence.Kind.OBSERVED_FACT,
            polarity=polarity,
            statement=f"{subject} is {result.show_value()} ({result.show_low()} to {result.show_high()}).",
            result=result,
        )
