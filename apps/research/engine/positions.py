"""From a cell's formulas to the weights that it holds, and to what those earn."""

from functools import cached_property

import bottleneck as bn
import numpy as np

from apps.research.engine.formula import Node
from apps.research.engine.market import Market
from apps.research.engine.operators import Array, Evaluator, hold, lag, last_true
from apps.research.engine.spec import Rules, Spec

PASSES = 4


class Trader:
    """A weight is a share of equity, held from one bar's close to the next."""

    def __init__(self, spec: Spec, market: Market) -> None:
        self.spec, self.market = spec, market
        self.values = Evaluator(market, (node for rules in spec.rules for node in rules if node))
        self._scratch = np.empty_like(market.last_close)

    def wanted(self, rules: Rules) -> Array:
        """What each close calls for, within the desk's limit on exposure."""
        spec, weights = self.spec, self._view(rules)
        if rules.entry or rules.exit:
            weights = weights * self._is_open(rules, np.sign(weights))
        if rules.sizing:
            weights = weights * self._sizes(rules.sizing)
        if spec.fully_invested:
            weights = _scaled_to_one(weights)
        if rules.sizing or spec.max_gross_exposure < 1:
            weights = weights / np.maximum(abs(weights).sum(axis=0) / spec.max_gross_exposure, 1)
        return weights

    def targets(self, rules: Rules) -> Array:
        """What is wanted, as far as liquidity allows."""
        if self.spec.capital is None:
            return self.wanted(rules)
        return np.clip(self.wanted(rules), -self._largest_weight, self._largest_weight)

    def held(self, rules: Rules, since: int = 0) -> Array:
        """It holds nothing that was called for before the bar `since`."""
        spec, weights = self.spec, self.targets(rules)
        if since:
            weights = weights * (np.arange(weights.shape[1]) >= since)
        if spec.delay:
            weights = lag(weights, spec.delay, 0)
        if spec.fill_bars > 1:
            weights = np.mean([lag(weights, n, 0) for n in range(spec.fill_bars)], axis=0)
        return self._as_ordered(weights) if spec.sized_at_signal else self._as_traded(weights)

    def _as_traded(self, weights: Array) -> Array:
        if not (self.market.is_complete and self.rebalances.all()):
            weights = np.take_along_axis(weights, self._last_trade, 1) * (self._last_trade >= 0)
        return weights if self.rebalances.all() else self._drifted(weights)

    def _as_ordered(self, weights: Array) -> Array:
        """A book fixes its quantities a bar before they are filled, and by then prices and equity have
        moved. Equity depends on the weights in turn, and each pass shrinks that error a hundredfold."""
        grown = weights * lag(self.market.next_growth, 1, 1)
        held = self._as_traded(weights)
        for _ in range(PASSES):
            growth = 1 + self.returns(held)[0]
            held = self._as_traded(grown / np.where(growth > 0, growth, np.inf))
        return held

    def returns(self, weights: Array) -> tuple[Array, Array]:
        """Each bar's return after costs, and the share of equity traded at its close."""
        market, moved = self.market, self._scratch
        growth = np.maximum(1 + np.einsum("ij,ij->j", weights, market.next_return), 0)
        # Prices move the weights too, so keeping a weight takes a trade.
        np.multiply(weights, market.next_growth, out=moved)
        moved *= 1 / np.where(growth > 0, growth, np.inf)
        before = moved.ravel()[:-1]
        before -= weights.ravel()[1:]
        np.abs(moved, out=moved)
        moved[:, -1] = abs(weights[:, 0])  # The first bar's trades, which roll round to the front.
        if not market.is_complete:
            moved *= self._has_next_bar
        traded = np.roll(moved.sum(axis=0), 1)
        kept = np.maximum(1 - traded * self.spec.cost_bps / 10_000, 0)
        return np.roll(growth, 1) * kept - 1, traded

    @cached_property
    def open_days(self) -> Array:
        times = self.market.times
        return times.day_of_week < 5 if self.spec.weekdays_only else np.ones(len(times), bool)

    @cached_property
    def decides(self) -> Array:
        """The closes whose targets are traded."""
        return self._every_nth(0)

    @cached_property
    def rebalances(self) -> Array:
        return self._every_nth(self.spec.delay)

    def _every_nth(self, late: int) -> Array:
        return self.open_days & (
            (np.cumsum(self.open_days) - 1 - late) % self.spec.rebalance_every == 0
        )

    def _scores(self, signal: Node) -> Array:
        return self.values.number(signal)

    def _sizes(self, sizing: Node) -> Array:
        return np.nan_to_num(self.values.number(sizing))

    def _view(self, rules: Rules) -> Array:
        values, market, short = self.values, self.market, self.spec.otherwise == "SHORT"
        allowed = values.is_true(rules.filter) if rules.filter else None
        if rules.signal is None:
            side = market.listed
        elif rules.signal.is_condition:
            side = values.is_true(rules.signal)
            if short:
                side = side.view(np.int8) - values.is_true(rules.signal, False).view(np.int8)
        elif len(market.symbols) == 1:
            side = np.sign(np.nan_to_num(values.number(rules.signal))).clip(-short, 1)
        else:
            eligible = market.listed if allowed is None else market.listed & allowed
            return _against_the_average(
                np.where(eligible, self._scores(rules.signal), np.nan), short
            )
        return market.equal_shares * (side if allowed is None else side * allowed)

    def _is_open(self, rules: Rules, side: Array) -> Array:
        """A position opens on an entry, and closes on an exit or when its side changes."""
        enters = self.values.is_true(rules.entry) if rules.entry else np.ones(side.shape, bool)
        closes = (side != lag(side, 1, 0)) & ~enters
        return hold(enters, closes | self.values.is_true(rules.exit) if rules.exit else closes)

    def _drifted(self, weights: Array) -> Array:
        """Between rebalances the quantities stand still, and the weights follow the prices."""
        close, since = self.market.last_close, last_true(self.rebalances).clip(0)
        grown = weights * np.nan_to_num(close / close[:, since], nan=1.0)
        equity = 1 + (grown - weights).sum(axis=0)
        return grown / np.where(equity > 0, equity, np.inf)

    @cached_property
    def _last_trade(self) -> Array:
        """An asset with no price cannot be traded, so it keeps its weight until it has one."""
        return last_true(self.market.has_bar & self.rebalances)

    @cached_property
    def _has_next_bar(self) -> Array:
        return np.roll(self.market.has_bar, -1, axis=1)

    @cached_property
    def _largest_weight(self) -> Array:
        return self.market.traded_value * self.spec.max_participation / (self.spec.capital or 1)


def _against_the_average(scores: Array, short: bool) -> Array:
    excess = np.nan_to_num(scores - bn.nanmean(scores, axis=0))
    # Equal scores differ from their mean by rounding alone.
    excess[abs(excess) <= 1e-12 * abs(scores)] = 0
    return _scaled_to_one(excess if short else excess.clip(0))


def _scaled_to_one(weights: Array) -> Array:
    gross = abs(weights).sum(axis=0)
    return weights / np.where(gross > 0, gross, 1)
