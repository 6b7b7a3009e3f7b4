"""Claude Code and Codex transcripts. One line is one item, and no id depends on where the file lies."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PureWindowsPath
from typing import Any

from apps.core.provenance import envelope
from apps.knowledge.readers.entries import ADAPTER_SCHEMA

CODEX_TYPES = ("session_meta", "turn_context", "event_msg", "response_item", "compacted")
# Where the two tools keep words, in the order in which they read well.
WORDY_KEYS = (
    "name",
    "text",
    "thinking",
    "message",
    "content",
    "summary",
    "item",
    "output",
    "attachment",
    "aggregated_output",
    "last_agent_message",
)
INPUT_KEYS = ("input", "arguments", "action")
# Codex's lines of settings, whose `summary` is one such as "none".
CODEX_SETTINGS = ("session_meta", "turn_context")
# Who speaks in a line or item of Codex's that names no role, by its type without case or underscores.
CODEX_ROLES = {
    "usermessage": "user",
    **dict.fromkeys(("agentmessage", "agentreasoning", "reasoning", "taskcomplete"), "assistant"),
}
SPEAKERS = {"user": "human", "assistant": "assistant", "tool": "tool"}


def harness_of(line: dict[str, Any]) -> str | None:
    if line.get("type") in CODEX_TYPES and isinstance(line.get("payload"), dict):
        return "codex"
    return (
        "claude"
        if isinstance(line.get("type"), str) and isinstance(line.get("sessionId"), str)
        else None
    )


def session_of(line: dict[str, Any]) -> str | None:
    payload = _object(line.get("payload"))
    meta_id = payload.get("id") if line.get("type") == "session_meta" else None
    found = line.get("sessionId") or meta_id or payload.get("session_id")
    return found if isinstance(found, str) else None


def fingerprint(line: dict[str, Any]) -> str:
    return envelope.digest(json.dumps(line, sort_keys=True))[:24]


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _words(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for each in value:
            yield from _words(each)
    elif isinstance(value, dict):
        for key in WORDY_KEYS:
            yield from _words(value.get(key))
        for given in filter(None, map(value.get, INPUT_KEYS)):
            yield from _given(given)


def _given(value: Any, name: str = "") -> Iterator[str]:
    """A tool's input as plain lines. In JSON, its escapes would hide words from search and the scan."""
    if isinstance(value, str) and not name and value.startswith("{"):
        with suppress(ValueError):
            value = json.loads(value)
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _given(each, f"{key}: ")
    elif isinstance(value, list):
        yield name + " ".join(line for each in value for line in _given(each))
    else:
        yield f"{name}{value}"


class Transcript:
    """Turns one file's lines, in order, into adapter records."""

    def __init__(self, harness: str, session: str) -> None:
        self.harness, self.session = harness, session
        self.context: dict[str, Any] = {}
        self.open_calls: dict[str, str] = {}
        self.last_id, self.repeats = "", 0
        # For each role: its last words, and the types of line that have carried them.
        self.last_said: dict[str, tuple[str, set[str]]] = {}

    def record(self, line: dict[str, Any]) -> dict[str, Any]:
        read = self._codex if self.harness == "codex" else self._claude
        item, role, answers = read(line)
        session = (session_of(line) if self.harness == "claude" else None) or self.session
        item["metadata"] = {
            **self.context,
            "harness": self.harness,
            "session_id": session,
            **item["metadata"],
        }
        return {
            "schema": ADAPTER_SCHEMA,
            "source": {"kind": self.harness},
            "collection": {
                "external_id": session,
                "kind": "agent_session",
                "name": f"{self.harness} session {session}",
            },
            "item": {**item, "created_at": line.get("timestamp")},
            "actor": {"external_id": role, "name": role, "type": SPEAKERS.get(role, "system")},
            "relations": [
                {"type": "result_of", "target": {"collection": session, "external_id": call}}
                for call in answers
            ],
        }

    def _own_id(self, line: dict[str, Any]) -> str:
        digest = fingerprint(line)
        self.repeats = self.repeats + 1 if digest == self.last_id else 0
        self.last_id = digest
        return f"{digest}-{self.repeats}" if self.repeats else digest

    def _remember(self, workspace: Any, model: Any) -> None:
        if isinstance(workspace, str):
            self.context.update(workspace=workspace, project=PureWindowsPath(workspace).name)
        if isinstance(model, str):
            self.context["model"] = model

    def _claude(self, line: dict[str, Any]) -> tuple[dict[str, Any], str, list[str]]:
        message, own_id = _object(line.get("message")), line.get("uuid") or self._own_id(line)
        content = message.get("content")
        blocks = list(map(_object, content)) if isinstance(content, list) else []
        calls = [block for block in blocks if block.get("type") == "tool_use"]
        results = [str(b.get("tool_use_id")) for b in blocks if b.get("type") == "tool_result"]
        self.open_calls.update({str(call.get("id")): own_id for call in calls})
        self._remember(line.get("cwd"), message.get("model"))
        item = {
            "external_id": own_id,
            "kind": "tool_result"
            if results
            else "tool_call"
            if calls
            else "message"
            if message
            else "event",
            "text": "\n".join(_words(line)),
            "metadata": {
                "event_type": line["type"],
                "file_path": next(
                    (_object(call.get("input")).get("file_path") for call in calls), None
                ),
            },
        }
        role = "tool" if results else str(message.get("role") or "system")
        return item, role, [self.open_calls.pop(call, call) for call in results]

    def _codex(self, line: dict[str, Any]) -> tuple[dict[str, Any], str, list[str]]:
        payload = _object(line.get("payload"))
        event = str(payload.get("type") or _object(payload.get("item")).get("type") or line["type"])
        call = payload.get("call_id") and f"call:{payload['call_id']}"
        is_call, is_result = (
            bool(call) and event.endswith("_call"),
            bool(call) and event.endswith("_output"),
        )
        self._remember(payload.get("cwd"), payload.get("model"))
        spoken_in = _object(payload.get("item")).get("type") if event == "item_completed" else event
        usual = CODEX_ROLES.get(str(spoken_in).lower().replace("_", ""), "system")
        role = (
            "tool" if is_result else "assistant" if is_call else str(payload.get("role") or usual)
        )
        text = "" if line["type"] in CODEX_SETTINGS else "\n".join(_words(payload))
        if text and not call and self._is_echo(role, text, f"{line['type']} {event}"):
            text = ""
        item = {
            # A call is known by its call id, so that a result finds it whichever comes first.
            "external_id": call if is_call else self._own_id(line),
            "kind": "tool_call"
            if is_call
            else "tool_result"
            if is_result
            else "message"
            if text
            else "event",
            "text": text,
            "metadata": {"event_type": event},
        }
        return item, role, [str(call)] if is_result else []

    def _is_echo(self, role: str, text: str, line_type: str) -> bool:
        """Codex writes one message in several types of line. In the same type again, it is said anew."""
        words, carriers = self.last_said.get(role, ("", set()))
        is_echo = words == text.strip() and line_type not in carriers
        self.last_said[role] = text.strip(), {line_type, *(carriers if is_echo else ())}
        return is_echo
