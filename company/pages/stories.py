"""What the timeline says of each kind of event. An event with no sentence is left to the ledger.

A sentence is keyed by the action that wrote or `changed` its record, by the status that the record
has just reached, or by NEW. The first that fits is told. It may name the `{actor}`, the `{record}`,
and any column of the row.
"""

NEW = ""
type Sentences = dict[str, dict[str, str]]


def changed(action: str) -> str:
    return f"{action} update"


RESEARCH: Sentences = {
    "research.dataset": {NEW: "Prices arrived: {record}"},
    "research.hypothesis": {
        NEW: "{actor} proposed the hypothesis {record}",
        "REGISTERED": "The test was locked for {record}",
        "CONFIRMED": "The sealed prices confirmed {record}",
        "REFUTED": "The evidence refuted {record}",
        "INCONCLUSIVE": "The evidence could not settle {record}",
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
    },
    "research.replication": {
        "REPLICATED": "The result held in a {record}",
        "PARTIALLY": "The result partly held in a {record}",
        "FAILED": "The result did not hold in a {record}",
    },
    "research.critique": {NEW: "{actor} reviewed {target}"},
    "knowledge.lesson": {NEW: "{actor} recorded the lesson {record}"},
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
        "MISSED": "The day's cycle was missed for {record}",
    },
    "portfolio.riskassessment": {
        "SHRINK": "{actor} shrank the trade {proposal}",
        "VETO": "{actor} vetoed the trade {proposal}",
    },
    "portfolio.risklimit": {NEW: "{actor} set the {record}"},
    "portfolio.halt": {
        NEW: "{actor} halted {portfolio}",
        changed("clear_halt"): "{actor} cleared the {record}",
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
    "missions.task": {
        "CLAIMED": "Work began on the task {record}",
        "DONE": "The task {record} was done",
        "FAILED": "The task {record} failed",
        "BLOCKED": "The task {record} is blocked",
        "REFUSED_BUDGET": "No budget was left for the task {record}",
    },
    "org.meeting": {"convene_meeting": "{actor} called the meeting {record}"},
    "org.decision": {
        "APPROVED": "It was decided: {record}",
        "REJECTED": "It was turned down: {record}",
        "SENT_BACK": "It was sent back for more work: {record}",
    },
}
OVERSIGHT: Sentences = {
    "core.company": {NEW: "{record} was founded"},
    "core.restoration": {NEW: "The company was {record}"},
    "core.refusal": {NEW: "A rule stopped {principal}: {record}"},
    "org.orgchange": {NEW: "{actor} asked the board: {record}"},
    "org.desk": {
        "ACTIVE": "The {record} opened",
        "DORMANT": "The {record} went dormant",
        "CLOSED": "The {record} closed",
    },
    "org.agent": {"SUSPENDED": "{record} was suspended", "RETIRED": "{record} retired"},
    "org.objective": {NEW: "{actor} set the objective {record}"},
    "org.agentpolicy": {"ACTIVE": "A policy came into force: {record}"},
    "org.checkpoint": {NEW: "A checkpoint held a request: {record}"},
    "org.revisionproposal": {NEW: "{actor} proposed new guidance: {record}"},
    "audit.alert": {NEW: "A monitor raised an alert: {record}"},
    "audit.escalation": {NEW: "{actor} called for a person: {record}"},
    "audit.auditrecord": {
        NEW: "{actor} filed a finding for {respondent} to answer: {record}",
        "ANSWERED": "{actor} answered the audit finding {record}",
        "RESOLVED": "{actor} resolved the audit finding {record}",
    },
}
TOPICS = {"research": RESEARCH, "trading": TRADING, "work": WORK, "oversight": OVERSIGHT}
EVERYTHING = {label: told for topic in TOPICS.values() for label, told in topic.items()}
