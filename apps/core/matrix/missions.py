from apps.core.matrix.who import (
    ANYONE,
    BOARD,
    EXECUTIVE,
    MANAGERS,
    OPERATOR,
    RUNTIME,
)
from apps.core.scopes import (
    CHARTERED,
    Right,
    ask,
    change,
    create,
)

UNSETTLED = {"outcome": ("",)}
BUDGET = "budget_money budget_tokens"
BUDGETED = {"status": ("PLANNING", "ACTIVE", "PAUSED")}
STEERED = "status kickoff retrospective reason"

RIGHTS: dict[str, list[Right]] = {
    "missions.Mission": [
        create(EXECUTIVE),
        change(
            "revise",
            f"objective scope rationale constraints deadline {BUDGET}",
            EXECUTIVE,
            during={"status": ("PROPOSED",)},
        ),
        change("steer", STEERED, EXECUTIVE),
        change("budget", BUDGET, BOARD, during=BUDGETED),
        change("advance", f"{STEERED} decision owner", RUNTIME),
    ],
    "missions.Project": [
        create(MANAGERS),
        change("steer", STEERED, MANAGERS),
        change("budget", BUDGET, EXECUTIVE, during=BUDGETED),
        change("advance", f"{STEERED} owner", RUNTIME),
    ],
    "missions.Task": [
        create(MANAGERS | RUNTIME),
        ask("cancel", MANAGERS, during={"status": ("QUEUED", "BLOCKED", "CLAIMED", "IN_PROGRESS")}),
        ask("unblock", MANAGERS, during={"status": ("BLOCKED",)}),
        change("advance", "status assignee reason result", RUNTIME),
    ],
    "missions.Blocker": [create(ANYONE)],
    "missions.Claim": [
        create(ANYONE),
        change(
            "settle",
            "expires_at outcome money tokens note result",
            ANYONE,
            own="created_by_id",
            during=UNSETTLED,
        ),
        change("end", "outcome", RUNTIME, during=UNSETTLED),
        change(
            "report",
            "money tokens note result",
            ANYONE,
            during={"outcome": ("EXPIRED", "RELEASED")},
        ),
    ],
    "missions.MeetingCost": [create(ANYONE, grant="participant")],
    "missions.ExecutionPolicy": [
        create(EXECUTIVE, signed=True),
        change(
            "govern", "status reason", BOARD, during={"status": ("ACTIVE", "PAUSED")}, signed=True
        ),
    ],
    "missions.Workflow": [create(MANAGERS)],
    "missions.Stage": [create(MANAGERS)],
    "missions.Participation": [
        create(RUNTIME),
        ask("start", MANAGERS),
        change(
            "satisfy", "status artifact", ANYONE, own="agent_id", during={"status": ("DISPATCHED",)}
        ),
        change(
            "skip", "status skip_reason", MANAGERS, during={"status": ("PENDING", "DISPATCHED")}
        ),
        change(
            "dispatch",
            "status definition objective objective_at_dispatch",
            RUNTIME,
            during={"status": ("PENDING",)},
        ),
    ],
    "missions.HarnessEvent": [create(CHARTERED | RUNTIME)],
    "missions.PaymentProfile": [
        create(BOARD | OPERATOR),
        change("settle", "status", BOARD | OPERATOR, during={"status": ("ACTIVE", "PAUSED")}),
    ],
}
