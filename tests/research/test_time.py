"""What the worker's minute does once its time has come."""

from datetime import timedelta

from apps.org.models import Desk
from apps.research.actions.runs import claim_experiment
from apps.research.belief import confidence
from apps.research.models import Dataset
from tests.research.test_hypotheses import overspend, started_project
from tests.support import markets
from tests.support.cast import draft, finding, fresh, judged, objection, prices, registered

DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)


def test_an_unsettled_objection_expires_after_thirty_days_and_stays_as_a_limitation(clock):
    prices(
        "pair", markets.closes(seed=7, momentum=0.5).to_frame("A").assign(B=markets.closes(seed=8))
    )
    written = finding(judged(dataset="pair").hypothesis)
    doubt = objection(written, "SURVIVORSHIP", severity="CRITICAL")
    clock.advance(30 * DAY - 10 * MINUTE)
    assert (fresh(doubt).status, confidence(written)["band"]) == ("OPEN", "NONE")
    clock.advance(10 * MINUTE)
    assert (fresh(doubt).status, confidence(written)["band"]) == ("EXPIRED", "WEAK")
    assert f"{doubt.ref} expired" in str(confidence(written)["caps"])


def test_an_early_objection_has_its_time_anew_once_it_can_be_tested(clock):
    hypothesis = draft()
    untestable = objection(hypothesis, "CONFOUND", upheld_if="effect < -9", cell="n = 3")
    on_data = objection(Dataset.objects.get(name="edge"), "CROWDING")
    clock.advance(20 * DAY)
    judged(hypothesis)
    clock.advance(20 * DAY)
    assert (fresh(untestable).status, fresh(on_data).status) == ("OPEN", "EXPIRED")
    clock.advance(10 * DAY)
    assert fresh(untestable).status == "EXPIRED"
    assert on_data.ref not in str(confidence(finding(judged(dataset="edge").hypothesis)))


def test_a_silent_workers_run_is_recorded_as_failed_and_tried_again(clock):
    design = registered()
    claim_experiment("engine", experiment=design.experiments.get(), minutes=5)
    clock.advance(3 * MINUTE)
    assert not design.runs.exists()
    clock.advance(2 * MINUTE)
    clock.advance(MINUTE)
    assert [run.status for run in design.runs.order_by("id")] == ["INFRA_FAILURE", "COMPLETED"]


def test_an_idle_desk_rests_until_someone_proposes_on_it(clock):
    desk = Desk.objects.get(code="EQUITIES")
    clock.advance((desk.plan.dormant_after_days - 1) * DAY)
    draft()
    clock.advance(2 * DAY)
    assert fresh(desk).status == "ACTIVE"
    clock.advance(desk.plan.dormant_after_days * DAY)
    assert fresh(desk).status == "DORMANT"
    assert fresh(draft().desk).status == "ACTIVE"


def test_an_unfunded_draft_is_abandoned_within_the_minute(clock):
    hypothesis = draft(project=started_project())
    overspend(hypothesis.project)
    clock.advance(MINUTE)
    assert fresh(hypothesis).state == "ABANDONED_BUDGET"
