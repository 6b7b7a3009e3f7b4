"""The vocabulary of the write-scope matrix."""

from dataclasses import dataclass, field
from typing import Any

from apps.core.charters import CHARTERS, DEPARTMENTS, HUMAN_ROLES

# Refusals that Python and the triggers both raise: code, rule and sentence.
INACTIVE = (
    "INACTIVE_PRINCIPAL",
    "writer_is_active",
    "Only an active principal can work here. An operator or the board can activate you.",
)
UNSIGNED = (
    "SIGNATURE_REQUIRED",
    "sensitive_writes_are_signed",
    "This changes permissions or keys. Sign the request, or do it signed in; a token is not enough.",
)
BEARER = "token:"


@dataclass(frozen=True)
class Who:
    """Some groups, and the words a refusal uses for their members."""

    words: str
    groups: tuple[str, ...]

    def __or__(self, other: Who) -> Who:
        return Who(f"{self.words} or {other.words}", (*self.groups, *other.groups))


def holders(words: str, *names: str) -> Who:
    return Who(words, tuple(CHARTERS[name].group for name in names))


def heads(words: str) -> Who:
    return holders(words, *(next(iter(remits)) for _, remits in DEPARTMENTS.values()))


def department(words: str, name: str) -> Who:
    held = [c for c in CHARTERS.values() if c.department == name and not c.by_software]
    return Who(words, tuple(charter.group for charter in held))


PEOPLE = Who("a person", tuple(f"role:{role}" for role in HUMAN_ROLES))
CHARTERED = Who("an agent", tuple(c.group for c in CHARTERS.values() if not c.by_software))


@dataclass(frozen=True)
class Right:
    """One way to write one model. Every condition in it must hold."""

    verb: str
    by: Who
    operation: str = ""
    """INSERT, UPDATE or DELETE. Blank for a request that software carries out."""
    columns: tuple[str, ...] = ()
    grant: str = ""
    """The object permission that the writer must hold on the row."""
    on: str = ""
    """The foreign key to the record that carries the grant, if that is not the row itself."""
    own: str = ""
    """The column that must name the writer."""
    during: dict[str, tuple[Any, ...]] = field(default_factory=dict)
    """The values that columns must have before the write, or in a new row."""
    signed: bool = False
    """Whether it takes a signature or a signed-in person. A bearer token is too easily copied."""

    def codename(self, model_name: str) -> str:
        return f"{self.verb}_{model_name}"

    @property
    def who(self) -> str:
        if self.own == "id":
            return f"{self.by.words}, for themselves"
        if not (
            standing := self.grant or self.own.replace("created_by", "author").removesuffix("_id")
        ):
            return self.by.words
        return f"its {self.on}'s {standing}" if self.on else f"its {standing}, as {self.by.words}"

    @property
    def when(self) -> str:
        return " and ".join(
            f"its {column.replace('_at', '_time').replace('_', ' ')} is "
            + " or ".join(str(value or "not set") for value in values)
            for column, values in self.during.items()
        )

    def who_sentence(self, noun: str) -> str:
        return f"To {self._doing(noun)} you must be {self.who}."

    def when_sentence(self, noun: str) -> str:
        return f"You can {self._doing(noun)} only while {self.when}."

    def _doing(self, noun: str) -> str:
        return f"{self.verb.replace('_', ' ')} {'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def create(by: Who, **conditions: Any) -> Right:
    return Right("add", by, "INSERT", **conditions)


def change(verb: str, columns: str, by: Who, **conditions: Any) -> Right:
    return Right(verb, by, "UPDATE", tuple(columns.split()), **conditions)


def remove(by: Who, **conditions: Any) -> Right:
    return Right("remove", by, "DELETE", **conditions)


def ask(verb: str, by: Who, **conditions: Any) -> Right:
    return Right(verb, by, **conditions)
