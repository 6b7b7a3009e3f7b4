from apps.core.matrix.who import (
    ANYONE,
    BOARD,
    ENDORSERS,
    EXECUTIVE,
    GENERALIZER,
    GOVERNANCE,
    MANAGERS,
    OPERATOR,
    ORG_LEAD,
    RUNTIME,
    STAFF,
)
from apps.core.scopes import (
    CHARTERED,
    Right,
    ask,
    change,
    create,
)

WORKING = {"lifecycle": ("ACTIVE", "SENIOR", "LEAD", "DIRECTOR")}
UNDER_WAY = {"status": ("SCHEDULED", "IN_SESSION", "SYNTHESISING")}
BUDGET = "budget_money budget_tokens"

RIGHTS: dict[str, list[Right]] = {
    "org.Department": [create(RUNTIME), change("restate", "purpose", RUNTIME)],
    "org.Role": [create(RUNTIME), change("restate", "remit required_competences", RUNTIME)],
    "org.Agent": [
        create(RUNTIME),
        ask("activate", OPERATOR, during={"lifecycle": ("HIRED",)}, signed=True),
        ask(
            "pause", BOARD, during={"lifecycle": (*WORKING["lifecycle"], "RETRAINING")}, signed=True
        ),
        ask("retrain", BOARD, during=WORKING, signed=True),
        ask("resume", BOARD, during={"lifecycle": ("SUSPENDED", "RETRAINING")}, signed=True),
        change("budget", BUDGET, BOARD, signed=True),
        change("define", "instructions model_policy memory_scope", BOARD, signed=True),
        change("advance", "lifecycle standing_reason instructions", RUNTIME),
    ],
    "org.AgentPolicy": [
        create(BOARD | GOVERNANCE | RUNTIME, signed=True),
        change("govern", "status reason", BOARD, signed=True),
        change("advance", "status reason", RUNTIME),
    ],
    "org.PolicyOverride": [create(ANYONE, signed=True)],
    "org.Checkpoint": [create(RUNTIME), change("advance", "status", RUNTIME)],
    "org.CheckpointBrief": [create(BOARD, signed=True)],
    "org.Objective": [
        create(EXECUTIVE),
        change(
            "revise",
            "title statement measure horizon success_criteria constraints evaluation_days "
            "drift_threshold status",
            EXECUTIVE,
            during={"status": ("ACTIVE",)},
        ),
    ],
    "org.EvaluationReport": [create(CHARTERED)],
    "org.DriftSignal": [create(CHARTERED)],
    "org.RevisionProposal": [
        create(CHARTERED | GENERALIZER, signed=True),
        change("advance", "status", RUNTIME),
    ],
    "org.ProposalEvidence": [create(CHARTERED | GENERALIZER, signed=True)],
    "org.RevisionReview": [
        create(BOARD, signed=True),
        Right("endorse", ENDORSERS, "INSERT", signed=True),
    ],
    "org.Competence": [create(RUNTIME)],
    "org.Playbook": [create(RUNTIME)],
    "org.Team": [create(RUNTIME), change("advance", "status lead", RUNTIME)],
    "org.TeamMember": [
        create(RUNTIME),
        change("end", "left_at", RUNTIME, during={"left_at": (None,)}),
    ],
    "org.Desk": [create(RUNTIME), change("advance", "status plan closure_reason", RUNTIME)],
    "org.OrgChange": [
        create(ORG_LEAD | BOARD),
        Right(
            "sponsor",
            MANAGERS,
            "INSERT",
            during={"kind": ("FORM_TEAM", "CHANGE_TEAM", "DISSOLVE_TEAM")},
        ),
        change("advance", "status meeting decision failure before after", RUNTIME),
    ],
    "org.DeskPlan": [create(ORG_LEAD | BOARD)],
    "org.DeskStaff": [create(ORG_LEAD | BOARD | RUNTIME)],
    "org.Meeting": [
        create(STAFF | RUNTIME),
        ask("chair", ANYONE, own="chair_id", during=UNDER_WAY),
        change(
            "withdraw_the_proposal_of",
            "withdrawn_because",
            ANYONE,
            own="proposer_id",
            during={"status": ("IN_SESSION",)},
        ),
        change("settle", "came_true", BOARD | GOVERNANCE, during={"came_true": (None,)}),
        change("advance", "status phase round phase_ends_at", RUNTIME),
    ],
    "org.Participant": [create(ANYONE), change("answer_for", "attending", ANYONE, own="member_id")],
    "org.Absence": [create(RUNTIME)],
    "org.Turn": [create(ANYONE, grant="participant", on="meeting")],
    "org.MeetingForecast": [
        create(ANYONE, grant="participant", on="meeting"),
        change("score", "revealed brier", RUNTIME),
    ],
    "org.Vote": [create(BOARD, signed=True)],
    "org.Decision": [create(ANYONE | RUNTIME), ask("make", MANAGERS)],
    "org.Dissent": [create(RUNTIME)],
    "org.ActionItem": [create(ANYONE)],
    "org.Channel": [
        create(RUNTIME),
        ask("admit_to", BOARD | OPERATOR, signed=True),
        change("govern", "retention_days posting", BOARD | OPERATOR, signed=True),
        change("close", "posting", RUNTIME),
    ],
    "org.Message": [
        create(ANYONE),
        change("hide", "hidden_at", RUNTIME, during={"hidden_at": (None,)}),
    ],
    "org.Recipient": [create(ANYONE)],
}
