import re

from stdnum import iban

# As people write one: in one piece or in groups, in either case.
CANDIDATE = re.compile(r"[A-Za-z]{2}[ -]?\d{2}(?:[ -]?[A-Za-z0-9]){11,30}")


def without_ibans(text: str) -> str:
    return CANDIDATE.sub(lambda found: "[IBAN]" if _starts_with_one(found[0]) else found[0], text)


def _starts_with_one(candidate: str) -> bool:
    """The pattern may have run on into the next word."""
    compact = iban.compact(candidate)
    return any(
        iban.is_valid(compact[:length], check_country=False)
        for length in range(15, len(compact) + 1)
    )
