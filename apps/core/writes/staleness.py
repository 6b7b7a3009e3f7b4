"""A form carries the state that it was opened on, so that it cannot act on what came later."""

import hashlib
import json
from decimal import Decimal
from typing import Any

from apps.core.models import Entity
from apps.core.reads.cells import brief
from apps.core.refusals import Refused
from apps.core.writes.inputs import Input

STALE = "STALE_FORM"
SHOWN_LENGTH = 200


def mark(shape: type[Input], subject: Any) -> str:
    """What a form carries. It holds no values, only their digests."""
    return " ".join(map(_digest, _state(shape, subject).items()))


def refusal(shape: type[Input], subject: Any, opened_on: str) -> Refused | None:
    changes = [
        f"{name.replace('_', ' ').capitalize()}: now {_shown(value)}."
        for name, value in _state(shape, subject).items()
        if _digest((name, value)) not in opened_on.split()
    ]
    if not changes:
        return None
    advice = "What you typed is kept. Send it again if it still fits."
    said = " ".join([f"{subject.ref} has changed since you opened this form.", *changes, advice])
    return Refused(STALE, "form_is_fresh", said)


def _state(shape: type[Input], subject: Any) -> dict[str, Any]:
    """A form for any kind of record only says something about it, wherever it stands."""
    standing = subject.standing() if isinstance(subject, Entity) else {}
    return shape.current(subject) | standing | shape.relies_on(subject)


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:12]


def _shown(value: Any) -> str:
    if isinstance(value, Decimal):
        value = f"{value.normalize():f}"
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return "empty" if value in (None, "", [], {}) else f"“{brief(text, SHOWN_LENGTH)}”"
