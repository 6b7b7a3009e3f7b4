"""The groups of writers that the matrix names."""

from apps.core.scopes import CHARTERED, PEOPLE, Who, department, heads, holders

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
