"""What the timeline says of each kind of event. An event with no sentence is left to the ledger.

A new record's sentence is keyed by its status, by the action that wrote it, or by NEW. A changed one's
is keyed by the status that it reached, by the one that it `left`, by a column that `changed`, or, if it
has no status, by the action. The first that fits is told. It may name the `{actor}`, the `{record}`,
and any column of the row.
"""

NEW = ""
type Sentences = dict[str, dict[str, str]]


def changed(column: str) -> str:
    return f"changed {column}"


def left(status: str) -> str:
    return f"left {status}"


RESEARCH: Sentences = {
    "research.dataset": {NEW: "Prices arrived: {record}"},
    "research.hypothesis": {
        NEW: "{actor} proposed the hypothesis {record}",
        "REGISTERED": "The test was locked for {record}",
        "CONFIRMED": "The sealed prices confirmed {record}",
        "REFUTED": "The evidence refuted {record}",
        "INCONCLUSIVE": "The evidence could not settle {record}",
        "REVISED": "{record} was replaced by a revision",
        "SHELVED": "{actor} shelved {record}",
        "ABANDONED_BUDGET": "The budget ran out before a test of {record}",
    },
    "research.sealedquery": {NEW: "The Custodian spent a {record} on {registration}"},
    "research.run": {
        "INFRA_FAILURE": "{record} failed through no fault of its design",
        "TIMEOUT": "{record} ran out of time",
        "OOM": "{record} ran out of memory",
    },
    "research.reproduction": {"DIFFERED": "{run} gave another result when it was run again"},
    "research.finding": {NEW: "{actor} wrote the finding {record}"},
    "research.objection": {
        NEW: "{actor} objected: {record}",
        "RESOLVED_UPHELD": "A test upheld the objection {record}",
        "RESOLVED_REJECTED": "A test answered the objection {record}",
        "EXPIRED": "The objection {record} expired unsettled",
    },
    "research.replication": {
        "REPLICATED": "The result held in a {record}",
        "PARTIALLY": "The result partly held in a {record}",
        "FAILED": "The result did not hold in a {record}",
        "INCONCLUSIVE": "A {record} could not settle the result",
    },
    "research.critique": {NEW: "{actor} reviewed {target}"},
    "knowledge.lesson": {
        NEW: "{actor} recorded the lesson {record}",
        changed("retired_at"): "{actor} retired the lesson {record}",
    },
    "knowledge.review": {NEW: "{actor} reviewed an archive item: {record}"},
    "knowledge.corpus": {NEW: "The company inherited the trials of {record}"},
    "knowledge.archiveimport": {"DONE": "{record} added {added} to the archive"},
}
TRADING: Sentences = {
    "strategy.strategyversion": {
        NEW: "{actor} composed {record}",
        "VALIDATED": "{record} passed every gate, and was validated",
        "PAPER_TRADING": "{record} began paper trading",
        "DEGRADED": "{record} met its own degradation rule",
        "SUSPENDED": "{actor} suspended {record}",
        "REJECTED": "{record} was rejected",
        "RETIRED": "{actor} retired {record}",
    },
    "portfolio.portfolio": {NEW: "{actor} opened the book {record}"},
    "portfolio.allocation": {NEW: "{actor} allocated {record}"},
    "portfolio.tradingday": {
        "DONE": "The day's cycle ended for {record}",
        "HALTED": "A halt stopped the day's cycle for {record}",
        "MISSED": "The day's cycle was missed for {record}",
    },
    "portfolio.riskassessment": {
        "SHRINK": "{actor} shrank the trade {proposal}",
        "VETO": "{actor} vetoed the trade {proposal}",
    },
    "portfolio.risklimit": {NEW: "{actor} set the {record}"},
    "portfolio.halt": {
        NEW: "{actor} halted {portfolio}",
        changed("cleared_at"): "{actor} cleared the {record}",
    },
}
WORK: Sentences = {
    "missions.mission": {
        NEW: "{actor} proposed the mission {record}",
        "ACTIVE": "Work went ahead on {record}",
        "PAUSED": "{actor} paused the mission {record}",
        "CLOSED": "{actor} closed the mission {record}",
        "CANCELLED": "The mission {record} was cancelled",
        "BUDGET_EXHAUSTED": "The mission {record} ran out of budget",
    },
    "missions.project": {
        "PAUSED": "{actor} paused the project {record}",
        "ACTIVE": "Work went ahead on the project {record}",
        "CLOSED": "{actor} closed the project {record}",
        "CANCELLED": "The project {record} was cancelled",
        "BUDGET_EXHAUSTED": "The project {record} ran out of budget",
    },
    "missions.executionpolicy": {
        "ACTIVE": "{actor} put the execution policy {record} in force",
        "PAUSED": "{actor} paused the execution policy {record}",
        "RETIRED": "{actor} retired the execution policy {record}",
    },
    "missions.paymentprofile": {
        "ACTIVE": "{actor} started the recurring cost {record}",
        "PAUSED": "{actor} paused the recurring cost {record}",
        "ENDED": "{actor} ended the recurring cost {record}",
    },
    "missions.participation": {"SKIPPED": "{actor} skipped the stage {record}"},
    "missions.task": {
        "CANCELLED": "The task {record} was cancelled",
        left("BLOCKED"): "The task {record} is no longer blocked",
        "CLAIMED": "Work began on the task {record}",
        "DONE": "The task {record} was done",
        "FAILED": "The task {record} failed",
        "BLOCKED": "The task {record} is blocked",
        "REFUSED_BUDGET": "No budget was left for the task {record}",
    },
    "org.meeting": {
        "convene_meeting": "{actor} called the meeting {record}",
        "ABANDONED": "The meeting {record} ended with nothing decided",
        changed("withdrawn_because"): "{actor} withdrew {record} from the board",
        changed("came_true"): "{actor} settled the question of {record}",
    },
    "org.decision": {
        "APPROVED": "A meeting decided in favour: {record}",
        "REJECTED": "It was turned down: {record}",
        "SENT_BACK": "It was sent back for more work: {record}",
    },
}
OVERSIGHT: Sentences = {
    "core.company": {NEW: "{record} was founded"},
    "core.restoration": {NEW: "The company was {record}"},
    "core.refusal": {NEW: "A rule stopped {principal}: {record}"},
    "core.principal": {
        "remove_person": "{actor} removed {record}",
        "restore_person": "{actor} restored {record}",
    },
    "core.credential": {changed("revoked_at"): "{actor} revoked the {record}"},
    "org.orgchange": {
        NEW: "{actor} asked the board: {record}",
        "APPLIED": "It was carried out: {record}",
        "FAILED": "It was approved, but could not be carried out: {record}",
        "MEASURED": "Its effect was measured: {record}",
    },
    "org.team": {"DISSOLVED": "The team {record} was dissolved"},
    "org.desk": {
        "ACTIVE": "The {record} opened",
        "DORMANT": "The {record} went dormant",
        "CLOSED": "The {record} closed",
    },
    "org.agent": {
        "SUSPENDED": "{record} was suspended",
        "RETRAINING": "{record} went into retraining",
        "RETIRED": "{record} retired",
        left("SUSPENDED"): "{record} is back at work after its suspension",
        left("RETRAINING"): "{record} is back at work after retraining",
        changed("instructions"): "The instructions of {record} changed",
    },
    "org.objective": {
        NEW: "{actor} set the objective {record}",
        "RETIRED": "{actor} retired the objective {record}",
    },
    "org.agentpolicy": {
        "ACTIVE": "{actor} approved the policy {record}",
        "SUSPENDED": "{actor} suspended the policy {record}",
        "RETIRED": "{actor} retired the policy {record}",
    },
    "org.policyoverride": {NEW: "{actor} lifted {policy} for {agent}"},
    "org.checkpointbrief": {
        "APPROVED": "{actor} let it through the checkpoint: {checkpoint}",
        "REJECTED": "{actor} stopped it at the checkpoint: {checkpoint}",
    },
    "org.checkpoint": {NEW: "A checkpoint held a request: {record}"},
    "org.revisionproposal": {
        NEW: "{actor} proposed new guidance: {record}",
        "ENDORSED": "New guidance was endorsed: {record}",
        "APPLIED": "New guidance was approved and applied: {record}",
        "REJECTED": "New guidance was rejected: {record}",
    },
    "audit.alert": {
        NEW: "A monitor raised an alert: {record}",
        "CLOSED": "The cause of an alert has ended: {record}",
    },
    "audit.escalation": {
        NEW: "{actor} called for a person: {record}",
        "RESOLVED": "{actor} resolved the escalation {record}",
    },
    "audit.auditrecord": {
        NEW: "{actor} filed a finding for {respondent} to answer: {record}",
        "ANSWERED": "{actor} answered the audit finding {record}",
        "RESOLVED": "{actor} resolved the audit finding {record}",
    },
}
TOPICS = {"research": RESEARCH, "trading": TRADING, "work": WORK, "oversight": OVERSIGHT}
EVERYTHING = {label: told for topic in TOPICS.values() for label, told in topic.items()}
