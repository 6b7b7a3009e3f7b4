from apps.portfolio.actions import books, restraints, risk, trading

__all__ = ["books", "restraints", "risk", "trading"]
