"""One load generator for both sides. Requests are built and signed before the clock starts."""

import http.client
import json
import socket
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any, NamedTuple

HOST, CLIENTS = "127.0.0.1", 8


class Request(NamedTuple):
    method: str
    path: str
    body: bytes | None = None
    headers: dict[str, str] = {}


def post(path: str, values: Any) -> Request:
    return Request("POST", path, json.dumps(values).encode(), {"Content-Type": "application/json"})


class Caller:
    def __init__(self, port: int) -> None:
        self._connection = http.client.HTTPConnection(HOST, port, timeout=300)

    def __call__(self, request: Request) -> bytes:
        self._connection.request(*request)
        response = self._connection.getresponse()
        body = response.read()
        if response.status != 200:
            raise ValueError(f"{request.path} answered {response.status}: {body[:300]!r}")
        return body

    def close(self) -> None:
        self._connection.close()


def per_second(
    ports: Sequence[int], work: Sequence[Any], do: Callable[[Caller, Any], Any]
) -> float:
    """The clients are spread evenly over the ports, and the work over the clients."""

    def client(number: int) -> None:
        with closing(Caller(ports[number % len(ports)])) as call:
            for each in work[number::CLIENTS]:
                do(call, each)

    with ThreadPoolExecutor(CLIENTS) as pool:
        began = time.perf_counter()
        list(pool.map(client, range(CLIENTS)))
        return len(work) / (time.perf_counter() - began)


def milliseconds(do: Callable[[], Any], times: int = 15) -> float:
    """The median, after one go to warm up."""
    taken = []
    for _ in range(times + 1):
        began = time.perf_counter()
        do()
        taken.append(time.perf_counter() - began)
    return 1000 * statistics.median(taken[1:])


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]
