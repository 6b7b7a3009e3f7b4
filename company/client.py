"""A client for the API. It needs no Django and no database.

with Client() as company:  # From MISSION_CONTROL_URL, and _TOKEN or _KEY.
    draft = company.act("propose_hypothesis", desk="EQUITIES", claim="…", rationale="…")
"""

import os
import secrets
import time
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import httpx2
from http_message_signatures import HTTPMessageSigner, MappingKeyResolver
from http_message_signatures.httpx2 import adapt_message

from apps.core import keys

__all__ = ["Client", "Document", "Problem", "Unreachable"]

Document = dict[str, Any]
RETRY_PAUSES = (0.2, 1, 3)


class Problem(Exception):
    """The server said no. The text says what would make the request legal."""

    def __init__(self, status: int, document: Document) -> None:
        super().__init__(document.get("detail", f"The server answered {status}."))
        self.status = status
        self.code: str = document.get("code", "")
        self.rule: str | None = document.get("rule")
        self.fields: dict[str, str] = document.get("fields", {})


class Unreachable(ConnectionError):
    """No answer came. A write may or may not have happened; its idempotency key will tell."""


class Signer(httpx2.Auth):
    requires_request_body = True

    def __init__(self, key: keys.Key) -> None:
        self.thumbprint = key.thumbprint()
        private: Any = key.private_key
        self._signer = HTTPMessageSigner(
            signature_algorithm=keys.ALGORITHMS[key.curve_name],
            key_resolver=MappingKeyResolver(
                public_keys={}, private_keys={self.thumbprint: private}
            ),
        )

    def auth_flow(self, request: httpx2.Request) -> Generator[httpx2.Request, httpx2.Response]:
        self._signer.sign(
            adapt_message(request),
            key_id=self.thumbprint,
            nonce=secrets.token_urlsafe(16),
            covered_component_ids=[*keys.COVERED, *{keys.IDEMPOTENCY_KEY} & {*request.headers}],
            body=request.content or None,
        )
        yield request


class Client:
    """Works as one principal. `key` is the path of a private key; it is preferred to a token."""

    def __init__(
        self,
        url: str | None = None,
        *,
        token: str | None = None,
        key: str | Path | None = None,
        timeout: float = 60,
        transport: httpx2.BaseTransport | None = None,
    ) -> None:
        if token is None and key is None:
            token, key = (
                os.environ.get("MISSION_CONTROL_TOKEN"),
                os.environ.get("MISSION_CONTROL_KEY"),
            )
        if not (token or key):
            raise ValueError("Set MISSION_CONTROL_TOKEN, or MISSION_CONTROL_KEY to a key's file")
        self.url = (url or os.environ.get("MISSION_CONTROL_URL") or "http://127.0.0.1:8000").rstrip(
            "/"
        )
        if not self.url.startswith(("http://", "https://")):
            raise ValueError(f"The server's URL starts with http:// or https://, unlike {self.url}")
        try:
            api = httpx2.URL(f"{self.url}/api/v1/")
        except httpx2.InvalidURL as error:
            raise ValueError(f"{self.url} is not a URL ({error})") from error
        self._http = httpx2.Client(base_url=api, timeout=timeout, transport=transport)
        if not key:
            self._http.headers["Authorization"] = f"Bearer {str(token).strip()}"
        elif (loaded := keys.load(Path(key).expanduser().read_text())).is_private:
            self._http.auth = Signer(loaded)
        else:
            raise ValueError(f"{key} holds a public key, and signing takes the private one")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def me(self) -> Document:
        """Who you are, what you may do, and your inbox."""
        return self._get("me")

    def actions(self) -> list[Document]:
        """The actions open to you, each with its input's JSON Schema."""
        return self._get("actions")

    def act(self, action: str, /, *, idempotency_key: str | None = None, **values: Any) -> Document:
        """Take an action and return its record. A lost reply is retried without a second write."""
        return self._post(f"actions/{_segment(action)}", idempotency_key, json=values)

    def record(self, ref: str) -> Document:
        return self._get(f"records/{_segment(ref)}")

    def wait(self, ref: str, seconds: float = 60) -> Document:
        """The record, once software has no work on it in progress or the time is up."""
        deadline = time.monotonic() + seconds
        while (found := self.record(ref))["in_progress"] and time.monotonic() < deadline:
            time.sleep(0.25)
        return found

    def record_types(self) -> list[Document]:
        return self._get("lists")

    def page(self, record_type: str, /, **query: Any) -> Document:
        """One page of a list: `records` and `next_cursor`."""
        return self._get(f"lists/{_segment(record_type)}", query)

    def records(self, record_type: str, /, **filters: Any) -> Iterator[Document]:
        """A whole list, fetched page by page."""
        query = {"limit": 500, **filters}
        while True:
            page = self.page(record_type, **query)
            yield from page["records"]
            if page["next_cursor"] is None:
                return
            query["cursor"] = page["next_cursor"]

    def search(self, words: str, /, **filters: Any) -> list[Document]:
        """The record and the archive, best match first."""
        return self._get("search", {**filters, "q": words})

    def prior_art(self, claim: str) -> list[Document]:
        return self.prior_art_answer(claim)["precedents"]

    def prior_art_answer(self, claim: str) -> Document:
        """The `precedents`, what they were `matched_by`, and whether the claim `may_be_new`."""
        response = self._send("GET", "prior-art", params={"claim": claim})
        found = response.json()
        return {
            "precedents": found,
            "matched_by": response.headers["Matched-By"],
            "may_be_new": not any(each["is_close"] for each in found),
        }

    def preflight(self, /, **design: Any) -> Document:
        """Check what `submit_design` would lock, and its power. It writes nothing."""
        return self._send("POST", "preflight", json=design).json()

    def brief(self, words: str, budget: int = 2000) -> Document:
        """What the archive has on a subject: `text` for a prompt, within a budget of bytes."""
        return self._get("brief", {"q": words, "budget": budget})

    def events(self, after: int = 0, limit: int = 100) -> Document:
        """The ledger after a seq: `events` and `next_after`."""
        return self._get("events", {"after": after, "limit": limit})

    def upload(self, name: str, content: bytes) -> Document:
        return self._post("artifacts", None, params={"name": name}, content=content)

    def download(self, ref: str) -> bytes:
        return self._send("GET", f"artifacts/{_segment(ref)}").content

    def _get(self, path: str, query: Document | None = None) -> Any:
        return self._send("GET", path, params=query or None).json()

    def _post(self, path: str, idempotency_key: str | None, **request: Any) -> Document:
        headers = {keys.IDEMPOTENCY_KEY: idempotency_key or secrets.token_urlsafe(16)}
        return self._send("POST", path, headers=headers, **request).json()

    def _send(self, method: str, path: str, **request: Any) -> httpx2.Response:
        for pause in (*RETRY_PAUSES, None):
            try:
                response = self._http.request(method, path, **request)
                is_passing = response.status_code == 503 and "Retry-After" in response.headers
                if not is_passing or pause is None:
                    break
            except httpx2.TransportError as error:
                if pause is None:
                    raise Unreachable(f"{self.url} does not answer ({error}).") from error
            time.sleep(pause or 0)
        if not response.is_success:
            is_problem = response.headers.get("Content-Type") == "application/problem+json"
            raise Problem(response.status_code, response.json() if is_problem else {})
        return response


def _segment(name: str) -> str:
    """A name stays one segment of the path, whatever it holds."""
    return quote(name.replace("/", " ").strip(". ") or "-", safe=":@&+$,!*'()")
