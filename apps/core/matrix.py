"""Who may write what. `migrate` turns this table into group permissions and triggers.

A column that no `change` names can never change, and a row with no `remove` is never deleted.
"""

from apps.core.scopes import (
    CHARTERED,
    PEOPLE,
    Right,
    Who,
    ask,
    change,
    create,
    department,
    heads,
    holders,
    remove,
)

BOARD = Who("a board member", ("role:board",))
OPERATOR = Who("an operator", ("role:operator",))
RUNTIME = Who("the runtime", ("software:Runtime",))
ENGINE = Who("an engine", ("software:Engine",))
IMPORTER = Who("the importer", ("software:Importer",))
REGISTRAR = holders("the Registrar", "Registrar")
CUSTODIAN = holders("the Custodian", "Custodian")
ORG_LEAD = holders("the Org Development Lead", "Org Development Lead")
INTELLIGENCE = department("in Market Intelligence", "Market Intelligence")
RESEARCHERS = department("in Quantitative Research", "Quantitative Research") | department(
    "the Strategy Laboratory", "Strategy Laboratory"
)
AUDITORS = Who("an auditor", ("role:auditor", *department("", "Audit & Governance").groups))
EXECUTIVE = department("in the Executive", "Executive") | BOARD
MANAGERS = heads("a department's head") | EXECUTIVE
GOVERNANCE = holders("the Governance Director", "Governance Director")
KNOWLEDGE = department("in Knowledge & Memory", "Knowledge & Memory")
REVIEWERS = (
    holders(
        "the Research Archivist, the Source Reliability Officer",
        "Research Archivist",
        "Source Reliability Officer",
    )
    | AUDITORS
    | BOARD
)
CRITICS = (
    holders(
        "a critic, the Skeptic-in-Residence",
        "Strategy Critic",
        "Adversarial Researcher",
        "Skeptic-in-Residence",
    )
    | AUDITORS
)
ARCHITECT = holders("the Strategy Architect", "Strategy Architect")
VALIDATION = holders("the Validation Researcher", "Validation Researcher")
STRATEGY_HEAD = holders("the Head of Strategy", "Head of Strategy")
RISK = holders(
    "in Risk",
    "Chief Risk Officer",
    "Risk Manager",
    "Exposure Analyst",
    "Correlation Analyst",
    "Stress Testing Analyst",
)
ALLOCATORS = holders(
    "the Portfolio Manager, the Capital Allocation Analyst",
    "Portfolio Manager",
    "Capital Allocation Analyst",
)
BROKER = Who("the paper broker", ("software:Paper broker",))
GENERALIZER = Who("the generalizer", ("software:Generalizer",))
ENDORSERS = department("in Institutional Governance", "Institutional Governance") | AUDITORS
ANALYSTS = RESEARCHERS | INTELLIGENCE
ANYONE = PEOPLE | CHARTERED
STAFF = CHARTERED | BOARD | Who("an auditor", ("role:auditor",)) | OPERATOR
DRAFT = {"state": ("DRAFT",)}
WORKING = {"lifecycle": ("ACTIVE", "SENIOR", "LEAD", "DIRECTOR")}
UNDER_WAY = {"status": ("SCHEDULED", "IN_SESSION", "SYNTHESISING")}
UNSETTLED = {"outcome": ("",)}
UNRESOLVED = {"status": ("OPEN", "ACKNOWLEDGED")}
BUDGET = "budget_money budget_tokens"
STEERED = "status kickoff retrospective reason"

MATRIX: dict[str, list[Right]] = {
    "core.Company": [
        create(RUNTIME),
        change("set_up", "set_up_at", OPERATOR, during={"set_up_at": (None,)}, signed=True),
    ],
    "core.Principal": [
        create(OPERATOR | RUNTIME, signed=True),
        change("activate", "is_active", OPERATOR | RUNTIME, signed=True),
        change("secure", "password", PEOPLE, own="id", signed=True),
    ],
    "core.Membership": [
        create(OPERATOR | RUNTIME, signed=True),
        remove(OPERATOR | RUNTIME, signed=True),
    ],
    "core.Grant": [create(RUNTIME), remove(RUNTIME)],
    "core.Credential": [
        create(OPERATOR | RUNTIME, signed=True),
        change("revoke", "revoked_at", OPERATOR, during={"revoked_at": (None,)}, signed=True),
    ],
    "core.Notice": [
        create(RUNTIME),
        change("acknowledge", "read_at", ANYONE, own="recipient_id", during={"read_at": (None,)}),
    ],
    "core.SignInLink": [
        create(OPERATOR | RUNTIME, signed=True),
        change("spend", "used_at", PEOPLE, own="person_id", during={"used_at": (None,)}),
    ],
    "core.Citation": [create(ANYONE | RUNTIME)],
    "core.Refusal": [create(RUNTIME)],
    "core.Restoration": [
        create(RUNTIME),
        change("review", "review", OPERATOR, during={"review": ("",)}, signed=True),
    ],
    "core.Artifact": [create(ANYONE | ENGINE | CUSTODIAN | IMPORTER)],
    "org.Department": [create(RUNTIME), change("restate", "purpose", RUNTIME)],
    "org.Role": [create(RUNTIME), change("restate", "remit", RUNTIME)],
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
        change("settle", "came_true", BOARD | GOVERNANCE, during={"came_true": (None,)}),
        change("advance", "status phase round phase_ends_at", RUNTIME),
    ],
    "org.Participant": [create(ANYONE)],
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
    "missions.Mission": [
        create(EXECUTIVE),
        change(
            "revise",
            f"objective scope rationale constraints deadline {BUDGET}",
            EXECUTIVE,
            during={"status": ("PROPOSED",)},
        ),
        change("steer", STEERED, EXECUTIVE),
        change("budget", BUDGET, BOARD),
        change("advance", f"{STEERED} decision owner", RUNTIME),
    ],
    "missions.Project": [
        create(MANAGERS),
        change("steer", STEERED, MANAGERS),
        change("budget", BUDGET, EXECUTIVE),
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
    ],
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
    "knowledge.Lead": [create(STAFF)],
    "knowledge.Edge": [create(STAFF)],
    "knowledge.Lesson": [
        create(STAFF),
        change("retire", "retired_reason", KNOWLEDGE | BOARD, during={"retired_at": (None,)}),
    ],
    "knowledge.MemoryEntry": [
        create(ANYONE),
        change(
            "forget", "forgotten_at", ANYONE, own="created_by_id", during={"forgotten_at": (None,)}
        ),
    ],
    "knowledge.Corpus": [create(IMPORTER), ask("import", KNOWLEDGE | OPERATOR | IMPORTER)],
    "knowledge.CorpusTrial": [create(IMPORTER)],
    "knowledge.ArchiveImport": [
        create(KNOWLEDGE | INTELLIGENCE | OPERATOR | IMPORTER),
        change(
            "settle",
            "status added unchanged warnings problem",
            IMPORTER,
            during={"status": ("RUNNING",)},
        ),
    ],
    "knowledge.Scan": [create(IMPORTER), change("advance", "lines_done items complete", IMPORTER)],
    "knowledge.ScanWarning": [create(IMPORTER)],
    "knowledge.Source": [create(IMPORTER)],
    "knowledge.Collection": [create(IMPORTER)],
    "knowledge.Actor": [create(IMPORTER)],
    "knowledge.Item": [
        create(IMPORTER),
        change("supersede", "superseded", IMPORTER),
        change("label", "label", RUNTIME),
    ],
    "knowledge.Occurrence": [create(IMPORTER)],
    "knowledge.Attachment": [create(IMPORTER)],
    "knowledge.Relation": [
        create(IMPORTER),
        change("resolve", "target", IMPORTER, during={"target_id": (None,)}),
    ],
    "knowledge.Review": [create(REVIEWERS)],
    "research.PriceUpload": [
        create(INTELLIGENCE | OPERATOR),
        change(
            "answer",
            "status confirmed",
            INTELLIGENCE | OPERATOR,
            own="created_by_id",
            during={"status": ("PREVIEWED",)},
        ),
        change(
            "settle",
            "status preview warnings dataset problem",
            IMPORTER,
            during={"status": ("QUEUED",)},
        ),
    ],
    "research.UploadedFile": [create(INTELLIGENCE | OPERATOR)],
    "research.MarketObservation": [create(INTELLIGENCE)],
    "research.Window": [create(IMPORTER)],
    "research.Dataset": [create(IMPORTER)],
    "research.Hypothesis": [
        create(RESEARCHERS),
        change("revise", "claim", RESEARCHERS, grant="author", during=DRAFT),
        change("shelve", "shelved_reason", RESEARCHERS, grant="author", during=DRAFT),
        ask("design", RESEARCHERS, grant="author"),
        change("shelve_orphaned", "shelved_reason", RUNTIME, during=DRAFT),
        change("advance", "state verdict review family", RUNTIME),
    ],
    "research.Screening": [create(RUNTIME)],
    "research.Forecast": [create(ANYONE)],
    "research.Registration": [create(REGISTRAR)],
    "research.Experiment": [create(RUNTIME), ask("retry", OPERATOR)],
    "research.Run": [create(ENGINE | CUSTODIAN)],
    "research.Result": [create(ENGINE | CUSTODIAN)],
    "research.Reproduction": [
        create(STAFF),
        change(
            "settle", "hash code_version note", ENGINE | CUSTODIAN, during={"status": ("QUEUED",)}
        ),
    ],
    "research.SealedQuery": [create(CUSTODIAN)],
    "research.Targets": [create(CUSTODIAN)],
    "research.Verdict": [create(RUNTIME)],
    "research.Finding": [
        create(ANALYSTS),
        change(
            "revise",
            "statement interpretation unsourced",
            ANALYSTS,
            own="created_by_id",
            during={"status": ("DRAFT",)},
        ),
        change("advance", "status", RUNTIME),
    ],
    "research.Evidence": [
        create(ANALYSTS | CRITICS),
        Right("observe", ENGINE | CUSTODIAN, "INSERT"),
    ],
    "research.Objection": [
        create(CRITICS),
        change(
            "settle", "test status resolution resolution_run", RUNTIME, during={"status": ("OPEN",)}
        ),
    ],
    "research.Replication": [
        create(RESEARCHERS | holders("the Replication Officer", "Replication Officer")),
        change("settle", "outcome run", RUNTIME, during=UNSETTLED),
    ],
    "research.Critique": [create(CRITICS | holders("the Peer Reviewer", "Peer Reviewer"))],
    "strategy.Component": [create(department("in the Strategy Laboratory", "Strategy Laboratory"))],
    "strategy.Strategy": [create(ARCHITECT), change("advance", "current_version state", RUNTIME)],
    "strategy.StrategyVersion": [
        create(ARCHITECT),
        change("reword", "known_weaknesses risk_assumptions constraints", ARCHITECT),
        ask("test", ARCHITECT),
        ask("promote", STRATEGY_HEAD | BOARD, during={"state": ("UNDER_REVIEW",)}),
        ask("stop", STRATEGY_HEAD | RISK | BOARD),
        change("advance", "state reason promoted_by", RUNTIME),
    ],
    "strategy.VersionComponent": [create(ARCHITECT)],
    "strategy.Lineage": [create(RUNTIME)],
    "strategy.Portability": [create(RUNTIME), change("advance", "status reason evidence", RUNTIME)],
    "strategy.PromotionGate": [create(VALIDATION)],
    "strategy.DegradationRule": [create(VALIDATION)],
    "strategy.GateEvaluation": [create(RUNTIME), ask("ask_for", VALIDATION)],
    "portfolio.Portfolio": [create(ALLOCATORS | BOARD)],
    "portfolio.Allocation": [create(ALLOCATORS | BOARD)],
    "portfolio.TradingDay": [create(BROKER), change("advance", "status", RUNTIME)],
    "portfolio.Sleeve": [create(BROKER)],
    "portfolio.ExposureSnapshot": [create(BROKER)],
    "portfolio.RiskLimit": [create(RISK | BOARD)],
    "portfolio.Halt": [
        create(RISK | BOARD | RUNTIME),
        change(
            "clear", "cleared_reason", RISK | BOARD, during={"cleared_at": (None,)}, signed=True
        ),
    ],
    "portfolio.TradeProposal": [create(holders("the Trade Planner", "Trade Planner"))],
    "portfolio.RiskAssessment": [create(RISK)],
    "portfolio.TradeApproval": [
        create(holders("the Trade Approval Agent", "Trade Approval Agent"))
    ],
    "portfolio.Order": [
        create(holders("the Execution Agent", "Execution Agent")),
        change("settle", "status", BROKER | RUNTIME),
    ],
    "portfolio.Fill": [create(BROKER)],
    "portfolio.Position": [
        create(BROKER),
        change("settle", "quantity basis realised costs opened_at", BROKER),
    ],
    "portfolio.PostTradeReport": [create(BROKER)],
    "audit.Alert": [
        create(RUNTIME),
        change("acknowledge", "status note", OPERATOR | BOARD, during={"status": ("OPEN",)}),
    ],
    "audit.ToolCall": [create(CHARTERED)],
    "audit.DaemonReport": [
        create(STAFF | ENGINE),
        change("attend", "status resolution", OPERATOR | BOARD, during=UNRESOLVED),
    ],
    "audit.Escalation": [
        create(STAFF | ENGINE),
        change("attend", "status resolution", OPERATOR | BOARD, during=UNRESOLVED),
    ],
    "audit.AuditRecord": [
        create(AUDITORS),
        change("answer", "response", ANYONE, grant="respondent", during={"status": ("OPEN",)}),
        change("resolve", "resolution", AUDITORS, during={"status": ("OPEN", "ANSWERED")}),
    ],
}

# Tables outside the record. The application writes the first kind freely and only reads the second.
OPERATIONAL = (
    "sessions.",
    "axes.",
    "procrastinate.",
    "org.Receipt",
    "research.Progress",
    "audit.Trace",
    "audit.Told",
    "company.",
)
KEPT_BY_DATABASE = (
    "core.Record",
    "core.SearchText",
    "core.Event",
    "auth.",
    "contenttypes.",
    "guardian.",
)


def group_permissions() -> set[tuple[str, str]]:
    return {
        (group, right.codename(label.partition(".")[2].lower()))
        for label, rights in MATRIX.items()
        for right in rights
        for group in right.by.groups
    }
