class CannotStart(Exception):
    """Something about this machine or its settings needs a person. The text says what."""
