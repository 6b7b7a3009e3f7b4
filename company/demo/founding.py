from importlib.util import find_spec
from pathlib import Path

from apps.core.actions.people import found_company, invite_person
from apps.core.models import Company
from apps.org.actions.desks import DEFAULT_LIMITS, propose_desk
from apps.org.models import Desk, OrgChange
from apps.research.importer import import_prices
from apps.research.prices.reader import Hints, read_files
from company.actions import set_up_company
from company.demo.cast import approve, vote, who

# Desk: the dataset's name, its symbol, and its folder in the arch package.
PRICES = {
    "EQUITIES": ("S&P 500", "SP500", "sp500"),
    "COMMODITIES": ("WTI crude oil", "WTI", "wti"),
    "FUTURES": ("NASDAQ Composite", "NASDAQ", "nasdaq"),
}


def price_file(folder: str) -> Path:
    """Found without importing arch, which takes seconds."""
    package = Path(str(getattr(find_spec("arch"), "origin", ""))).parent
    return package / "data" / folder / f"{folder}.csv.gz"


def open_the_company() -> None:
    found_company(
        "runtime", company="Demo Research", name="Board member", username="board", is_demo=True
    )
    invite_person(who("board"), name="Auditor", username="auditor", roles=["auditor"])
    invite_person(who("board"), name="Viewer", username="viewer", roles=["viewer"])
    for code, (name, symbol, folder) in PRICES.items():
        file = price_file(folder)
        prices = read_files([(file.name, file.read_bytes())], Hints(symbol))
        import_prices(Desk.objects.get(code=code), name, prices)
    set_up_company(
        who("board"), company=Company.objects.get(), desk="EQUITIES", take_charters=False
    )

    commodities = _propose(
        "COMMODITIES",
        "Oil is driven by storage, cartels and wars rather than earnings. Ideas that fail on "
        "equities deserve a test on a market this different.",
        "Trend and breakout rules each get a verdict on crude oil within the month.",
        cost_bps=10,
    )
    approve(commodities, "The history is long and the costs are set on the cautious side.")
    memecoin = _propose(
        "MEMECOIN",
        "Young tokens are traded mostly by amateurs, so simple rules may still earn something.",
        "At least one confirmed effect within a quarter.",
        cost_bps=100,
    )
    vote(
        memecoin,
        "AGAINST",
        "We hold no prices, and any we bought would list only the tokens that survived. "
        "Come back with a source that includes the dead ones.",
    )


def leave_a_desk_waiting() -> None:
    _propose(
        "FUTURES",
        "Our equity tests all use one index. The NASDAQ Composite gives a second, more volatile "
        "history that includes a full boom and bust.\n\n"
        "It is a cash index standing in for the future, so **roll costs are not in the data**. "
        "The plan doubles the equity desk's trading cost to allow for them.",
        "Within a quarter, each trend rule tested on the S&P 500 has a second verdict. "
        "We expect none to be confirmed.",
        cost_bps=10,
    )


def _propose(desk: str, justification: str, predicted_effect: str, cost_bps: float) -> OrgChange:
    return propose_desk(
        who("cio"),
        desk=desk,
        justification=justification,
        predicted_effect=predicted_effect,
        staff=["lead-r", "quant", "strat", "intel"],
        cost_bps=cost_bps,
        **DEFAULT_LIMITS,
    )
