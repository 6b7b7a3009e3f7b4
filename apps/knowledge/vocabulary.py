"""Different words for one idea in market research. They let prior art find a reworded claim."""

import re

IDEAS = [
    "momentum, trend, trending, trend following, continuation, persist, keep rising, keep going, "
    "carry on, winners, moving average, crossover, golden cross",
    "reversal, revert, reversion, mean reversion, rebound, bounce, snap back, recover, contrarian, oversold",
    "breakout, new high, recent high, channel, donchian",
    "volatility, vol, variance, calm, quiet, turbulent, choppy, vix",
    "carry, roll yield, backwardation, contango, inverted curve, term structure, futures curve, basis",
    "seasonal, seasonality, calendar, january, weekday, turn of month, month end, holiday",
    "value, cheap, undervalued, valuation, book to market",
    "size, small cap, small companies, small firms",
    "volume, turnover, trading activity, heavily traded",
    "liquidity, illiquid, thinly traded, bid ask",
    "sentiment, mood, tone, optimism, pessimism, fear",
    "earnings, profits, quarterly results",
    "pairs, cointegration, spread trade, relative value",
    "overnight, close to open, after hours",
    "fall, drop, decline, loss, lose, down, dip, selloff, sell off, slump, crash, plunge",
    "rise, gain, rally, climb, advance, surge",
    "pay, profitable, beat, outperform, earn, excess return, edge",
    "cost, fees, commission, slippage",
    "oil, crude, wti, brent, petroleum",
    "equities, stocks, shares, stock market, s&p, sp500, nasdaq, index",
    "currency, fx, forex, exchange rate, dollar",
    "crypto, bitcoin, btc, ether, coins, tokens",
    "bonds, treasuries, yields, interest rates",
    "gold, bullion, precious metals",
    "central bank, fed, fomc, ecb, monetary policy",
    "short term, few days, daily, week",
    "overfit, data mining, data snooping, hindsight, multiple testing",
]
_PHRASES = [[phrase.strip() for phrase in idea.split(",")] for idea in IDEAS]


def phrases() -> list[tuple[int, str]]:
    """Each phrase, with the number of its idea."""
    return [(idea, phrase) for idea, group in enumerate(_PHRASES) for phrase in group]


def words(claim: str) -> str:
    return re.sub(r"[-_/]", " ", claim)
