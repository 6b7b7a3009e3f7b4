"""Join components' formulas into the five that the engine runs. Imports no Django."""

from typing import NamedTuple

from apps.research.engine import formula

JOINERS = {"FILTER": " and ", "ENTRY": " and ", "EXIT": " or ", "SIZING": " * "}
# What each desk's market has by its nature. No amount of testing can supply what it lacks.
FEATURES = {
    "SHORT_SALES": "EQUITIES COMMODITIES FUTURES OPTIONS FX CRYPTO",
    "TRADED_VOLUME": "EQUITIES COMMODITIES FUTURES OPTIONS CRYPTO MEMECOIN",
    "DAILY_CLOSE": "EQUITIES COMMODITIES FUTURES OPTIONS",
    "WEEKEND_TRADING": "CRYPTO MEMECOIN",
    "EARNINGS": "EQUITIES OPTIONS",
    "TERM_STRUCTURE": "COMMODITIES FUTURES OPTIONS FX CRYPTO",
    "FUNDING_RATES": "CRYPTO MEMECOIN",
    "ON_CHAIN_DATA": "CRYPTO MEMECOIN",
}


class Piece(NamedTuple):
    kind: str
    formula: str
    weight: float = 1


def parsed(text: str) -> formula.Node:
    """With any value for its parameters, which is enough to see what kind of formula it is."""
    return formula.Parser().parse(text, dict.fromkeys(formula.parameters(text), 60.0))


def compose(pieces: list[Piece]) -> dict[str, str]:
    joined = {"signal": _signal([each for each in pieces if each.kind == "SIGNAL"])}
    for kind, joiner in JOINERS.items():
        texts = [each.formula for each in pieces if each.kind == kind]
        joined[kind.lower()] = texts[0] if len(texts) == 1 else joiner.join(f"({t})" for t in texts)
    return joined


def _signal(signals: list[Piece]) -> str:
    """Conditions vote by weight. With a score among them, they add up to a score."""
    if len(signals) < 2:
        return "".join(each.formula for each in signals)
    votes = [parsed(each.formula).is_condition for each in signals]
    terms = (
        f"{each.weight:g} * " + (f"(2 * ({each.formula}) - 1)" if is_vote else f"({each.formula})")
        for each, is_vote in zip(signals, votes, strict=True)
    )
    return " + ".join(terms) + " > 0" * all(votes)


def unmet(assumptions: set[str], desk: str) -> list[str]:
    return sorted(each for each in assumptions if desk not in FEATURES[each].split())
