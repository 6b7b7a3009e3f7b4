from datetime import timedelta
from typing import Any

from django.utils import timezone

from apps.org.actions.decisions import decide_in_meeting
from apps.org.actions.meetings import (
    advance_meeting,
    answer_invitation,
    convene_meeting,
    forecast_in_meeting,
    settle_question,
    take_turn,
)
from apps.org.actions.messages import reply_to_message, send_message
from apps.research.models import Hypothesis, Result
from company.demo.cast import who


def talk() -> None:
    _review_the_rebound()
    _write_messages()


def _review_the_rebound() -> None:
    rebound = Hypothesis.objects.get(claim__contains="rebounds")
    effects = Result.objects.filter(
        run__registration__hypothesis=rebound, metric="effect", judged=True
    )
    dev, last = effects.get(split="DEV").ref, effects.latest("id").ref
    meeting = convene_meeting(
        who("ops"),
        type="RESEARCH_REVIEW",
        subject="Try the rebound idea again with other windows",
        about=rebound,
        participants=["lead-r", "strat", "critic"],
        agenda="It looked good on DEV and did not hold. Is a variation worth another sealed query?",
        evidence=[rebound.verdict],
        question="Will we still hold this review's decision at the next retrospective?",
        budget_money=3,
    )

    def say(speaker: str, kind: str, stance: str | None, body: str, **more: Any) -> None:
        take_turn(
            who(speaker), meeting=meeting, kind=kind, stance=stance, body=body, money="0.12", **more
        )

    say(
        "ops",
        "EVIDENCE",
        None,
        f"The effect was [[{dev}]] on DEV and [[{last}]] on the split that decided.",
    )
    for speaker, chance in {"lead-r": 0.6, "strat": 0.35, "critic": 0.9}.items():
        forecast_in_meeting(who(speaker), meeting=meeting, probability=chance)
    say(
        "lead-r",
        "POSITION",
        "SUPPORTS",
        "Shorter windows did better on DEV than the judged one. I would like to try them.",
    )
    say(
        "strat",
        "POSITION",
        "SUPPORTS",
        "Buying dips has earned 14% a year for decades. One bad window should not end it.",
    )
    say(
        "critic",
        "POSITION",
        "OPPOSES",
        f"DEV holds one crash and its rebound. That alone could give [[{dev}]].",
    )
    say(
        "critic",
        "ARGUMENT",
        "OPPOSES",
        "You would choose those windows because you have seen DEV. That is fitting the test to the data.",
        addressed_to=["lead-r"],
    )
    say(
        "lead-r",
        "CONCESSION",
        "OPPOSES",
        "That is right. TRAIN did not pick them, and I only like them in hindsight.",
    )
    advance_meeting(who("ops"), meeting=meeting)
    advance_meeting(who("ops"), meeting=meeting)
    say("ops", "SYNTHESIS", None, "The case for a variation rests on DEV, which we have now seen.")
    decide_in_meeting(
        who("ops"),
        meeting=meeting,
        outcome="REJECTED",
        rationale="No further sealed query for this family on this index.",
        action_items=["STRAT: find a source for the long-run return of buying dips"],
    )
    settle_question(who("gov"), meeting=meeting, came_true=True)


def _write_messages() -> None:
    send_message(
        who("ceo"),
        channel="Company",
        subject="A refutation is a result",
        body="Nothing has been confirmed, and that is fine. Nobody here is measured on profit.",
    )
    send_message(
        who("critic"),
        channel="Company",
        type="WARNING",
        priority="HIGH",
        subject="Sealed queries are a budget too",
        body="Each look at a sealed window is counted for good. Spend one only on a design that you believe.",
    )
    question = send_message(
        who("quant"),
        channel="Quantitative Research",
        type="QUESTION",
        subject="Do cells that I only thought about count?",
        body="I considered a longer window and left it out of the grid.",
        to=["lead-r"],
        requires_response=True,
    )
    reply_to_message(who("lead-r"), message=question, body="Yes. Declare it.")
    send_message(
        who("intel"),
        type="REQUEST",
        subject="Futures prices cost money",
        body="Every source of the oil futures curve that I found is paid. May I get quotes?",
        to=["ceo"],
        cc=["audit"],
        requires_response=True,
    )


def leave_a_meeting_sitting() -> None:
    meeting = convene_meeting(
        who("pm"),
        type="DEBATE",
        subject="Move the oil desk to futures prices",
        participants=["intel", "risk"],
        agenda="Spot prices cannot be held, and ours end in 2019.",
        phase_minutes=7 * 24 * 60,
    )
    said = "Without them, no oil strategy can ever reach a book."
    take_turn(who("pm"), meeting=meeting, stance="SUPPORTS", body=said, money="0.08")
    planned = convene_meeting(
        who("ceo"),
        type="ALL_HANDS",
        subject="Keep the same desks for another quarter",
        participants=["cio", "ops"],
        starts_at=timezone.now() + timedelta(days=30),
    )
    for member, attending in {"cio": True, "ops": False}.items():
        answer_invitation(who(member), meeting=planned, attending=attending)
