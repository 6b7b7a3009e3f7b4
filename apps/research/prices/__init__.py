class Unreadable(Exception):
    """A price file cannot be read without guessing. The text names the line and the fix."""
