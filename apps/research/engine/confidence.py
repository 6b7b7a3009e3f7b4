"""How far a finding may be believed. Support earns a band, each doubt caps it, and the lowest wins."""

from dataclasses import dataclass
from typing import NamedTuple

BANDS = ("NONE", "WEAK", "MODERATE", "STRONG")
OPEN_OBJECTION_CAPS = {"CRITICAL": "NONE", "MAJOR": "WEAK", "MINOR": "MODERATE"}


class Doubt(NamedTuple):
    ref: str
    severity: str
    status: str
    # It is about the data, and was tested on another design.
    tested_elsewhere: bool = False


@dataclass(frozen=True)
class Grounds:
    independent_lines: int = 0
    replications_held: int = 0
    objections: tuple[Doubt, ...] = ()
    demoted: bool = False
    exploratory: bool = False
    inconclusive: bool = False
    interval_wider_than_effect: bool = False
    sealed_queries: int = 0


class Limit(NamedTuple):
    band: str
    reason: str


class Confidence(NamedTuple):
    band: str
    earned: Limit
    # Lowest first.
    caps: list[Limit]

    @property
    def cap_reason(self) -> str:
        """Why it stands below what it earned, if it does."""
        return self.caps[0].reason if self.band != self.earned.band else ""


def confidence(grounds: Grounds) -> Confidence:
    earned, caps = _earned(grounds), sorted(_caps(grounds), key=lambda cap: BANDS.index(cap.band))
    return Confidence(min((each.band for each in (earned, *caps)), key=BANDS.index), earned, caps)


def _earned(grounds: Grounds) -> Limit:
    lines = grounds.independent_lines
    if lines == 0:
        return Limit("NONE", "Nothing reportable supports it.")
    if lines == 1:
        return Limit("WEAK", "One independent line of evidence supports it.")
    if not grounds.replications_held:
        return Limit(
            "MODERATE", f"{lines} independent lines support it, but no replication has held."
        )
    return Limit("STRONG", f"{lines} independent lines support it, and a replication held.")


def _caps(grounds: Grounds) -> list[Limit]:
    queries = grounds.sealed_queries
    conditions = [
        (grounds.demoted, "NONE", "Its verdict has been demoted since it was written."),
        (grounds.exploratory, "WEAK", "Its registration is exploratory."),
        (grounds.inconclusive, "WEAK", "Its verdict is inconclusive."),
        (grounds.interval_wider_than_effect, "MODERATE", "Its interval is wider than its effect."),
        (queries > 1, "MODERATE", f"Its family has made {queries} sealed queries."),
    ]
    caps = [Limit(band, reason) for applies, band, reason in conditions if applies]
    for ref, severity, status, tested_elsewhere in grounds.objections:
        if status == "OPEN":
            caps.append(
                Limit(OPEN_OBJECTION_CAPS[severity], f"{ref} is open, and {severity.lower()}.")
            )
        elif status == "RESOLVED_UPHELD" and tested_elsewhere:
            caps.append(Limit(OPEN_OBJECTION_CAPS[severity], f"{ref} was upheld against its data."))
        elif status == "EXPIRED":
            caps.append(Limit("WEAK", f"{ref} expired unresolved, and stays as a limitation."))
    return caps
