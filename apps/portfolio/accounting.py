"""A position's books, in decimal. Imports no Django.

Every amount is rounded to the cent once, when it arises, and then only moved. So cash plus positions
is the initial equity plus profit less costs, exactly.
"""

from dataclasses import dataclass
from decimal import Context, Decimal

ZERO, CENT = Decimal(0), Decimal("0.01")
# Room for a trillion units at a price with eighteen decimals.
EXACT = Context(prec=80)


def cents(*factors: Decimal, over: Decimal = Decimal(1)) -> Decimal:
    product = Decimal(1)
    for factor in factors:
        product = EXACT.multiply(product, factor)
    return EXACT.divide(product, over).quantize(CENT, context=EXACT)


@dataclass(frozen=True)
class Trade:
    """A sale has a negative quantity."""

    quantity: Decimal
    price: Decimal
    cost_bps: Decimal

    @property
    def amount(self) -> Decimal:
        return cents(self.quantity, self.price)

    @property
    def cost(self) -> Decimal:
        return cents(abs(self.amount), self.cost_bps, over=Decimal(10_000))

    @property
    def cash_flow(self) -> Decimal:
        return -self.amount - self.cost


@dataclass(frozen=True)
class Holding:
    quantity: Decimal = ZERO
    # What the open quantity cost. A short's is negative.
    basis: Decimal = ZERO
    realised: Decimal = ZERO
    costs: Decimal = ZERO

    def after(self, trade: Trade) -> Holding:
        reduces = self.quantity * trade.quantity < 0
        closed = min(abs(self.quantity), abs(trade.quantity)) if reduces else ZERO
        released = cents(self.basis, closed, over=abs(self.quantity)) if closed else ZERO
        paid_to_close = cents(trade.amount, closed, over=abs(trade.quantity)) if closed else ZERO
        return Holding(
            self.quantity + trade.quantity,
            self.basis - released + trade.amount - paid_to_close,
            self.realised - paid_to_close - released,
            self.costs + trade.cost,
        )

    def value(self, price: Decimal) -> Decimal:
        return cents(self.quantity, price)

    def profit(self, price: Decimal) -> Decimal:
        """Realised and unrealised, less costs."""
        return self.realised + self.value(price) - self.basis - self.costs
