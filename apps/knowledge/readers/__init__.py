"""Outside formats, read into plain entries."""


class Unreadable(Exception):
    """A line or file cannot be read. The text never quotes it, since it has not been scanned."""
