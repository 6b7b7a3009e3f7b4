"""Writing and finding runs, against MLflow."""

import json
import random
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from typing import Any

from apps.core.models import Principal
from apps.research.actions.designs import submit_design
from apps.research.actions.engines import register_engine
from apps.research.actions.hypotheses import propose_hypothesis
from apps.research.models import Experiment
from company.bench import ours, peers, servers, words
from company.bench.figures import Figure
from company.bench.large import METRICS
from company.bench.load import CLIENTS, Caller, Request, milliseconds, per_second, post

WRITES, RUNS, BATCHES, ROUNDS = 2000, 160, 24, 3
ENGINE, MLFLOW = "bench-engine", "/api/2.0/mlflow/runs/"


def starting() -> Iterator[Figure]:
    """Each as it is run: one command, with two web workers."""
    measured = []
    for start in (ours.serving, peers.mlflow):
        with start(servers.WORKERS):  # To warm the disk's cache, and do any jobs that wait.
            time.sleep(servers.SETTLING_SECONDS)
        with start(servers.WORKERS) as server:
            measured.append((server.idle_megabytes(), server.seconds_to_start))
    megabytes, seconds = zip(*measured, strict=True)
    yield Figure("Idle memory of web and worker", megabytes[0], megabytes[1], "MB", 2)
    yield Figure("Warm start", seconds[0], seconds[1], "s", 2)


def tracking() -> Iterator[Figure]:
    # MLflow's workers share a socket unevenly, so each is a server of its own with four clients.
    with ExitStack() as stack:
        theirs = [stack.enter_context(peers.mlflow(1)).port for _ in range(servers.WORKERS)]
        port = stack.enter_context(ours.serving()).port
        yield from _reading(port, theirs[0])
        yield _single_writes(port, theirs)
        yield _runs("Whole runs with 10 results", port, theirs, RUNS, cells=1, unit="runs/s")
        yield _runs(
            "Results in batches of 1,000", port, theirs, BATCHES, cells=100, unit="results/s"
        )


def _best(measure: Callable[[], float]) -> float:
    """The first round also warms each side up."""
    return max(measure() for _ in range(ROUNDS))


def _reading(port: int, theirs: int) -> Iterator[Figure]:
    browser, search = ours.signed_in("viewer"), {"experiment_ids": ["0"], "max_results": 50}
    best = {"filter": "metrics.dev_sharpe > 0.2", "order_by": ["metrics.dev_sharpe DESC"]}
    asked = {
        "First page of 50 runs": ("/list/run/", search),
        "Filter and order by a metric": (
            "/list/result/?metric=sharpe&split=DEV&above=0.2&sort=-value",
            {**search, **best},
        ),
    }
    for name, (path, query) in asked.items():
        page = _milliseconds(port, Request("GET", path, headers=browser))
        yield Figure(name, page, _milliseconds(theirs, post(f"{MLFLOW}search", query)), "ms", 3)


def _milliseconds(port: int, request: Request) -> float:
    with closing(Caller(port)) as call:
        return milliseconds(lambda: call(request))


def _new_run(call: Caller) -> str:
    created = call(post(f"{MLFLOW}create", {"experiment_id": "0", "start_time": 1}))
    return json.loads(created)["run"]["info"]["run_id"]


def _metric(key: str) -> dict[str, Any]:
    return {"key": key, "value": random.random(), "timestamp": 1, "step": 0}


def _single_writes(port: int, theirs: list[int]) -> Figure:
    sign = ours.Signing("intel")
    fact = {"desk": "EQUITIES", "source": "Bench", "as_of": "2020-01-01T00:00:00Z"}

    def observations() -> float:
        values = ({"subject": f"Series {n % 10}", "value": random.random()} for n in range(WRITES))
        requests = [sign(port, "record_observation", **fact, **each) for each in values]
        return per_second([port], requests, Caller.__call__)

    def metrics() -> float:
        with closing(Caller(theirs[0])) as call:
            runs = [_new_run(call) for _ in range(CLIENTS)]
        values = ({"run_id": runs[n % CLIENTS], **_metric(f"m{n % 10}")} for n in range(WRITES))
        return per_second(
            theirs, [post(f"{MLFLOW}log-metric", each) for each in values], Caller.__call__
        )

    return Figure("Single signed writes", _best(observations), _best(metrics), "writes/s", 2)


def _experiments(count: int, cells: int) -> list[str]:
    """Locked designs, waiting for an outside engine."""
    board, author = (Principal.objects.get(username=name) for name in ("board", "strat"))
    if not Principal.objects.filter(username=ENGINE).exists():
        register_engine(board, name="Bench engine", username=ENGINE)
    for _ in range(count):
        claim = words.sentence(random.Random(), 6)
        submit_design(
            author,
            hypothesis=propose_hypothesis(author, desk="EQUITIES", claim=claim, rationale="Speed"),
            dataset="S&P 500",
            engine=ENGINE,
            instructions=f"Invent results ({secrets.token_hex(8)}).",
            grid={"n": list(range(1, cells + 1))},
        )
    return [*Experiment.objects.order_by("-id").values_list("ref", flat=True)[:count]]


def _runs(name: str, port: int, theirs: list[int], count: int, cells: int, unit: str) -> Figure:
    figures = [
        {"cell": {"n": n + 1}, "split": split, "metric": metric, "standard_error": 0.35}
        for n in range(cells)
        for split in ("TRAIN", "DEV")
        for metric in METRICS
    ]

    def claim_and_record() -> float:
        refs, sign, work = _experiments(count, cells), ours.Signing(ENGINE), []
        for ref in refs:
            results = [{**each, "value": random.uniform(-1, 0.4)} for each in figures]
            report = {"experiment": ref, "code_version": "invented", "results": results}
            work.append(
                [sign(port, "claim_experiment", experiment=ref), sign(port, "record_run", **report)]
            )
        return per_second([port], work, lambda call, requests: [*map(call, requests)])

    def create_log_and_end(call: Caller, metrics: str) -> None:
        run = _new_run(call)
        batch = post(f"{MLFLOW}log-batch", {})
        call(batch._replace(body=f'{{"run_id": "{run}", "metrics": {metrics}}}'.encode()))
        call(post(f"{MLFLOW}update", {"run_id": run, "status": "FINISHED", "end_time": 2}))

    def in_mlflow() -> float:
        work = [json.dumps([_metric(f"m{n}") for n in range(len(figures))]) for _ in range(count)]
        return per_second(theirs, work, create_log_and_end)

    each = len(figures) if unit == "results/s" else 1
    return Figure(name, each * _best(claim_and_record), each * _best(in_mlflow), unit, 2)
