class Unreadable(Exception):
    """A price file cannot be read without guessing. The text names the line and the fix."""


# How a message names each option in the form, and what the command line calls it.
SYMBOL = "in the option “Symbol”"
DATES = "in the option “Dates”"
DECIMAL = "in the option “Decimal mark”"
AS_FLAGS = {
    SYMBOL: "with --symbol",
    DATES: "with --dates day-first or --dates month-first",
    DECIMAL: "with --decimal point or --decimal comma",
}
