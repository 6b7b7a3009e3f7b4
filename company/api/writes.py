"""Every action, as a POST."""

import json
from typing import Any, get_args

from django.conf import settings
from django.http import HttpResponse
from ninja import Router

from apps.core.actions.artifacts import store_artifact
from apps.core.refusals import Invalid, Refused
from apps.core.writes.actions import ACTIONS, Action
from apps.core.writes.inputs import File
from company.api import limits, replies, schemas
from company.api.auth import Caller
from company.api.problems import Rejected

router = Router()


@router.get("/actions", response=list[schemas.ActionSummary], tags=["Reads"])
def list_actions(request: Any) -> list[dict[str, Any]]:
    """The actions that you may take with this credential, each with its input's JSON Schema."""
    return [
        {"name": a.name, "description": a.description, "input_schema": schemas.input_schema(a)}
        for a in within_reach(request.auth)
    ]


def within_reach(caller: Caller) -> list[Action]:
    return [
        a for a in ACTIONS.values() if not a.refusal_for(caller.principal, caller.credential.label)
    ]


# The schema lists it once for each action.
@router.post("/actions/{name}", include_in_schema=False)
def act(request: Any, name: str) -> HttpResponse:
    if name not in ACTIONS:
        raise Rejected(404, "UNKNOWN_ACTION", "There is no such action. GET /actions lists yours.")
    action = ACTIONS[name]
    kinds = [field.annotation for field in action.input.model_fields.values()]
    takes_file = any(File in (kind, *get_args(kind)) for kind in kinds)
    largest = settings.MAX_UPLOAD_BYTES if takes_file else settings.MAX_JSON_BYTES
    values = limits.parse_json(request.auth.body(request, largest))
    return _answer(request, action, values, json.dumps(values, sort_keys=True).encode())


@router.post(
    "/artifacts",
    response=schemas.Record,
    tags=["Artifacts"],
    openapi_extra={"requestBody": schemas.BINARY},
)
def upload_artifact(request: Any, name: str) -> HttpResponse:
    """Store the request's body as a file with this name. The whole company can read it."""
    content = request.auth.body(request, settings.MAX_UPLOAD_BYTES)
    values = {"file": {"name": name, "content": content}}
    return _answer(request, store_artifact, values, name.encode() + b"\0" + content)


def _answer(request: Any, action: Action, values: Any, sent: bytes) -> HttpResponse:
    caller: Caller = request.auth
    actor, request.action_sent = caller.principal, (action.name, values)
    refusals = limits.Rate(actor.pk, "refusals", settings.REFUSALS_PER_MINUTE)

    answer = replies.Answer()
    if (key := request.headers.get("Idempotency-Key")) is not None:
        # With the credential's kind, so that a token cannot fetch the reply to a signed request.
        asked = f"{action.name}\0{caller.credential.kind}\0".encode() + sent
        answer = replies.KeptAnswer(actor.pk, key, asked)
    try:
        action.perform(actor, values, caller.credential.label, answer)
    except replies.Answered as before:
        return before.response
    except Refused as refusal:
        if not isinstance(refusal, Invalid):  # That is not recorded, and leaves the key free.
            refusals.count()
        raise
    return answer.response
