"""The runtime's part in tasks: what follows when a claim, a task or a budget ends."""

from django.db.models import Q
from django.utils import timezone

from apps.core.acting import acting_as
from apps.core.actions.notices import notify
from apps.core.database.lookup import prepared
from apps.core.models import Principal
from apps.core.refusals import Invalid
from apps.core.writes.grants import grant, revoke
from apps.missions.models import Blocker, Claim, Mission, Task, Undertaking
from apps.missions.models.undertakings import OPEN_TASK, TAKES_WORK
from apps.missions.spend import payers, spend_of
from apps.org.models import Channel, Meeting

MOST_LEASES = 3


def lock_work(task: Task, claimant_id: int | None = None) -> Task:
    prepared("SELECT mc_lock_work(%s::bigint, %s::bigint)", [task.pk, claimant_id])
    task.refresh_from_db()
    return task


def assign(task: Task, assignee: Principal | None) -> None:
    if task.assignee and task.assignee != assignee:
        revoke("assignee", task.assignee, task)
    with acting_as("runtime"):
        task.update(assignee=assignee)
    if assignee:
        grant("assignee", assignee, task)
        join_channel(task.mission_id, assignee)


def join_channel(mission_id: int | None, member: Principal) -> None:
    for channel in Channel.objects.filter(about=mission_id) if mission_id else ():
        grant("reader", member, channel)


def wait_for(task: Task, others: list[Task]) -> bool:
    """Name its blockers, and say whether any is still to be done."""
    blockers = [each.lock() for each in sorted(set(others), key=lambda each: each.pk)]
    for ended in (each for each in blockers if each.status not in (*OPEN_TASK, "DONE")):
        raise Invalid({"blockers": f"{ended.ref} has ended without being done."})
    named = (Blocker(task=task, blocker=each) for each in blockers)
    Blocker.objects.bulk_create(named, ignore_conflicts=True)  # It may have waited for one before.
    return any(each.status != "DONE" for each in blockers)


def finish(task: Task, status: str, reason: str) -> Task:
    """End a task for good, then free or cancel those that waited for it."""
    with acting_as("runtime"):
        ended = [(task, status, reason)]
        for each, how, why in ended:  # Grows as it goes: a chain of blockers can be long.
            if each.lock().status not in OPEN_TASK:
                continue
            if claim := each.open_claim():
                said = f"Stop work, and report what it cost: {each.ref} was cancelled"
                notify(claim.created_by_id, each, said)
            _release(each)
            done = each.claims.filter(outcome="DONE").first()
            each.update(status=how, reason=why, result=done and done.result)
            if how != "CANCELLED" and each.created_by.kind != "SOFTWARE" and not _did_it(each):
                notify(each.created_by_id, each, f"{each.get_status_display()}: {each.subject}")
            for waiting in Task.objects.filter(blockers__blocker=each, status="BLOCKED").order_by(
                "id"
            ):
                if how != "DONE":
                    ended.append(
                        (waiting, "CANCELLED", f"It waited for {each.ref}, which was not done.")
                    )
                elif not waiting.lock().undone_blockers().exists():
                    waiting.update(status=Task.Status.QUEUED)
    return task


def _did_it(task: Task) -> bool:
    return task.claims.filter(
        created_by=task.created_by_id, outcome__in=("DONE", "FAILED")
    ).exists()


def _release(task: Task) -> None:
    task.claims.filter(outcome="").update(outcome=Claim.Outcome.RELEASED)


def requeue(task: Task) -> None:
    with acting_as("runtime"):
        _release(task)
        if not cancel_if_exhausted(task):
            task.update(status=Task.Status.QUEUED)


def cancel_if_exhausted(task: Task) -> bool:
    """A lease outlasts its budget, but a task that is given back has nothing to wait for."""
    for work in filter(None, (task.mission, task.project)):
        if work.status == "BUDGET_EXHAUSTED":
            finish(task, Task.Status.CANCELLED, f"The budget of {work.ref} is exhausted.")
            return True
    return False


def expire_if_due(task: Task) -> bool:
    """The caller holds the work's locks, and afterwards sees to any budget that is spent."""
    with acting_as("runtime"):
        overdue = task.claims.filter(outcome="", expires_at__lte=timezone.now())
        if not overdue.update(outcome="EXPIRED"):
            return False
        if task.claims.filter(outcome="EXPIRED").count() >= MOST_LEASES:
            finish(task, Task.Status.FAILED, f"{MOST_LEASES} leases expired without a result.")
        else:
            requeue(task)
    return True


def sweep(task: Task, claimant_id: int | None = None) -> Task:
    """Lock its work, and end its lease if that has run out."""
    if expire_if_due(lock_work(task, claimant_id)):
        exhaust_what_is_spent(task)
    return task


def exhaust_what_is_spent(task: Task) -> None:
    """Work whose budget is gone ends, if it has tasks left that would need more."""
    for work in (task.mission, task.project):
        if not work or work.lock().status != "ACTIVE":
            continue
        money, tokens = spend_of(work)
        if money.is_spent or tokens.is_spent:
            free = Q(budget_money=0) if money.is_spent else Q(budget_tokens=0)
            unaffordable = work.tasks.filter(status__in=("QUEUED", "BLOCKED")).exclude(free)
            if task.status == "REFUSED_BUDGET" or unaffordable.exists():
                _exhaust(work)
    if task.project and task.mission and task.mission.status == "BUDGET_EXHAUSTED":
        _end_projects(task.mission)


def exhaust_what_a_meeting_spent(meeting: Meeting) -> None:
    for work in filter(None, payers(meeting)):
        if work.lock().status == "ACTIVE" and any(gauge.is_spent for gauge in spend_of(work)):
            _exhaust(work)


def _exhaust(work: Undertaking) -> None:
    with acting_as("runtime"):
        work.update(status="BUDGET_EXHAUSTED")
        for task in work.tasks.filter(status="QUEUED").order_by("id"):
            finish(task, Task.Status.REFUSED_BUDGET, f"The budget of {work.ref} is exhausted.")
        for task in work.tasks.filter(status="BLOCKED").order_by("id"):
            finish(task, Task.Status.CANCELLED, f"The budget of {work.ref} is exhausted.")
        if isinstance(work, Mission):
            _end_projects(work)
        notify(work.owner_id, work, f"Budget exhausted: {work.ref}")


def _end_projects(mission: Mission) -> None:
    """One that is not active cannot be exhausted. It is cancelled once its last lease has ended."""
    reason = f"Its mission, {mission.ref}, ran out of budget."
    with acting_as("runtime"):
        for project in mission.projects.filter(status__in=TAKES_WORK).order_by("id"):
            if project.status == "ACTIVE":
                project.update(status="BUDGET_EXHAUSTED", reason=reason)
            elif not project.tasks.filter(status__in=OPEN_TASK).exists():
                project.update(status="CANCELLED", reason=reason)
