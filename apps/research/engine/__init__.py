"""Backtests and verdicts as plain calculations. `formula` and `verdict` need no NumPy."""

# Recorded with every run. Raise it when a change can alter a result.
VERSION = "1"
