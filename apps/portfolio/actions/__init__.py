from apps.portfolio.actions import books, risk, trading

__all__ = ["books", "risk", "trading"]
