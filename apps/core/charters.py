"""The closed registry of departments and charters. Adding one is a change to this file."""

from dataclasses import dataclass

# Each department: its purpose, then its charters with their remits. The first charter heads it.
DEPARTMENTS: dict[str, tuple[str, dict[str, str]]] = {
    "Executive": (
        "Decides what the company studies and keeps the work moving.",
        {
            "Company Manager": "Answers to the board for priorities, pace and spending.",
            "Research Director": "Chooses which questions deserve research effort.",
            "Org Development Lead": "Proposes changes of structure and predicts their effect.",
            "Operations Director": "Keeps daily work flowing and clears what blocks it.",
            "Mission Orchestrator": "Breaks missions into projects and tasks, and tracks them.",
            "Chair": "Runs meetings and records their decisions with any dissent.",
        },
    ),
    "Market Intelligence": (
        "Brings the outside world in, with its source and the time it was learned.",
        {
            "Head of Market Intelligence": "Decides what is watched and briefs the desks.",
            "Fundamental Analyst": "Follows earnings, balance sheets, supply and demand.",
            "News Analyst": "Records market news with the time it became known.",
            "Sentiment Analyst": "Tracks positioning, surveys and the mood of the market.",
            "Technical Analyst": "Describes what price and volume have done.",
            "Macro Analyst": "Follows rates, inflation, growth and policy.",
            "Regime Analyst": "Watches for lasting shifts in volatility and correlation.",
            "Alternative Data Analyst": "Finds unusual data and checks when it was available.",
            "Source Reliability Officer": "Rates each source by how often it proved right.",
        },
    ),
    "Quantitative Research": (
        "Turns ideas into claims that data can refute.",
        {
            "Lead Researcher": "Sets the research agenda and the standard of a design.",
            "Quant Researcher": "States hypotheses and designs their tests.",
            "Statistical Researcher": "Judges power, error rates and multiple testing.",
            "Backtest Researcher": "Designs historical tests that could have been traded.",
            "Simulation Researcher": "Tests methods on worlds whose truth is known.",
            "ML Researcher": "Studies learned signals and guards them against leakage.",
            "Factor Researcher": "Separates new effects from known sources of return.",
            "Data Scientist": "Explores data and documents its flaws before others rely on it.",
            "Research Engineer": "Makes designs runnable and their results reproducible.",
        },
    ),
    "Strategy Laboratory": (
        "Composes strategies, then tries hard to break them.",
        {
            "Head of Strategy": "Owns the pipeline from idea to retirement.",
            "Strategy Architect": "Composes components into strategy versions.",
            "Strategy Discovery Agent": "Looks for new components, in failures as well.",
            "Strategy Synthesizer": "Combines components that make up for each other's faults.",
            "Strategy Critic": "States the strongest doubt and the test that would settle it.",
            "Adversarial Researcher": "Searches for the conditions in which a result fails.",
            "Replication Researcher": "Repeats a result with one declared variation.",
            "Robustness Researcher": "Varies parameters, costs and periods around a result.",
            "Validation Researcher": "Has versions measured against their registered gates.",
        },
    ),
    "Portfolio & Risk": (
        "Decides how much of each idea the company can afford to be wrong about.",
        {
            "Chief Risk Officer": "Owns the limits and has the last word on exposure.",
            "Risk Manager": "Allows, shrinks or vetoes each proposed trade.",
            "Exposure Analyst": "Measures gross, net and concentrated exposure.",
            "Correlation Analyst": "Finds the positions that are one bet under two names.",
            "Stress Testing Analyst": "Estimates losses in markets worse than recent ones.",
            "Portfolio Manager": "Runs the books within their limits.",
            "Capital Allocation Analyst": "Proposes weights from evidence and capacity.",
        },
    ),
    "Trading Operations": (
        "Takes approved targets to paper fills, and reports what they cost.",
        {
            "Head of Trading": "Answers for the daily trading cycle.",
            "Market Setup Analyst": "Checks market conditions before a trade is planned.",
            "Trade Planner": "Turns targets into trade proposals.",
            "Trade Approval Agent": "Approves only what Risk has allowed.",
            "Execution Agent": "Places orders within their approval.",
            "Position Monitor": "Watches open positions against targets and limits.",
            "Post-Trade Analyst": "Explains slippage and the gap to the backtest.",
        },
    ),
    "Audit & Governance": (
        "Checks the company's work, and takes no part in it.",
        {
            "Chief Auditor": "Plans audits and sees that each record gets an answer.",
            "Research Auditor": "Compares what is claimed with what was registered.",
            "Data Auditor": "Checks where data came from and how it was revised.",
            "Backtest Auditor": "Looks for look-ahead, survivorship and missing costs.",
            "Execution Auditor": "Traces orders back through approval and risk.",
            "Agent Behavior Auditor": "Reviews what agents tried, were refused and relied on.",
        },
    ),
    "Knowledge & Memory": (
        "Makes sure that nothing has to be learned twice.",
        {
            "Chief Knowledge Officer": "Decides how knowledge is kept and found.",
            "Institutional Memory Keeper": "Draws lessons from finished work.",
            "Research Archivist": "Keeps sources with their provenance.",
            "Strategy Registrar": "Keeps the catalogue of strategies and their lineage.",
            "Hypothesis Ledger Keeper": "Keeps count of every idea tried, and its family.",
            "Knowledge Graph Curator": "Links findings that support or contradict each other.",
        },
    ),
    "Infrastructure": (
        "Keeps data, compute and agents running.",
        {
            "Head of Infrastructure": "Answers for the reliability and cost of the systems.",
            "Data Systems Engineer": "Keeps price data arriving whole and on time.",
            "Compute Manager": "Shares out compute and watches the job queue.",
            "Agent Runtime Manager": "Keeps agents connected and within their budgets.",
            "Observability Engineer": "Makes failures visible before they spread.",
            "Integrations Engineer": "Maintains the links to outside tools and sources.",
        },
    ),
    "Institutional Governance": (
        "Holds the company to its own rules of evidence.",
        {
            "Governance Director": "Owns the rules of the record and answers for its software.",
            "Skeptic-in-Residence": "Doubts whatever the company has come to agree on.",
            "Replication Officer": "Sees that important results are repeated independently.",
            "Peer Reviewer": "Reviews findings before the company relies on them.",
            "Registrar": "Locks each design before any of it runs.",
            "Custodian": "Guards the sealed data and counts every query of it.",
            "Evidence Officer": "Holds each piece of evidence to the rung it has earned.",
            "Forecast Scorer": "Scores forecasts once their outcome is known.",
            "Ledger Officer": "Keeps the chain of events.",
            "Budget Officer": "Reserves and settles spending.",
            "Provenance Officer": "Records where each outside item came from.",
        },
    ),
}

# Software principals, with their names and the charters that only they may hold.
SOFTWARE: dict[str, tuple[str, tuple[str, ...]]] = {
    "runtime": (
        "Runtime",
        (
            "Evidence Officer",
            "Forecast Scorer",
            "Ledger Officer",
            "Budget Officer",
            "Provenance Officer",
        ),
    ),
    "registrar": ("Registrar", ("Registrar",)),
    "custodian": ("Custodian", ("Custodian",)),
    "engine": ("Engine", ()),
    "importer": ("Importer", ()),
    "generalizer": ("Generalizer", ()),
    "broker": ("Paper broker", ()),
}
HUMAN_ROLES = {
    "viewer": "Viewer",
    "board": "Board member",
    "auditor": "Auditor",
    "operator": "Operator",
}


@dataclass(frozen=True)
class Charter:
    name: str
    department: str
    remit: str

    @property
    def by_software(self) -> bool:
        return any(self.name in held for _, held in SOFTWARE.values())

    @property
    def group(self) -> str:
        """A group's prefix tells the database which kind of principal may join it."""
        return f"{'software' if self.by_software else 'charter'}:{self.name}"


CHARTERS = {
    name: Charter(name, department, remit)
    for department, (_, remits) in DEPARTMENTS.items()
    for name, remit in remits.items()
}
GROUPS = sorted(
    {charter.group for charter in CHARTERS.values()}
    | {f"role:{role}" for role in HUMAN_ROLES}
    | {f"software:{name}" for name, _ in SOFTWARE.values()}
)


def group_label(group: str) -> str:
    name = group.partition(":")[2]
    return HUMAN_ROLES.get(name, name)
