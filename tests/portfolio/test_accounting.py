import random
from decimal import Decimal

from apps.portfolio.accounting import CENT, Holding, Trade


def test_cash_plus_positions_is_initial_equity_plus_profit_less_costs():
    rng, flips = random.Random(1), 0

    def number(most, places):
        return Decimal(rng.randint(1, most * 10**places)).scaleb(-places)

    for _ in range(300):
        initial = cash = number(10**7, 2)
        holdings, exact = dict.fromkeys("abc", Holding()), dict.fromkeys("abc", Decimal(0))
        for step in range(1, 41):
            symbol, price = rng.choice("abc"), number(500, rng.choice([0, 2, 9])) - 5
            held = holdings[symbol]
            size = rng.choice(
                [number(2000, 8), -number(2000, 8), -held.quantity, -2 * held.quantity]
            ) or Decimal(1)
            trade = Trade(size, price, number(50, 1))
            holdings[symbol], cash = held.after(trade), cash + trade.cash_flow
            exact[symbol] -= size * price
            flips += held.quantity * holdings[symbol].quantity < 0
            marks = {name: number(500, 4) for name in holdings}
            worth = sum(each.value(marks[name]) for name, each in holdings.items())
            profit = sum(
                each.realised + each.value(marks[name]) - each.basis
                for name, each in holdings.items()
            )
            assert cash + worth == initial + profit - sum(each.costs for each in holdings.values())
            assert cash == cash.quantize(CENT)
            if not holdings[symbol].quantity:
                assert holdings[symbol].basis == 0
                assert abs(holdings[symbol].realised - exact[symbol]) <= step * CENT / 2
    assert flips > 1000


def test_a_flip_realises_the_long_and_opens_the_short_at_its_price():
    free = Decimal(0)
    flipped = (
        Holding()
        .after(Trade(Decimal(10), Decimal(100), free))
        .after(Trade(Decimal(-15), Decimal(110), Decimal(10)))
    )
    assert flipped == Holding(Decimal(-5), Decimal(-550), Decimal(100), Decimal("1.65"))
    assert flipped.profit(Decimal(120)) == Decimal("48.35")
