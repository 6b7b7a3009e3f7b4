"""Backtests and judgements as plain calculations.

The web process imports `formula`, `spec`, `verdict`, `defects` and `confidence`, which need no NumPy.
"""

# Recorded with every run. Raise it when a change can alter a result.
VERSION = "3"
