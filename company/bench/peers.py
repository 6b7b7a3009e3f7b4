"""MLflow and vectorbt, in an environment of their own, with every outbound call off."""

import shutil
import subprocess
import sys
from contextlib import AbstractContextManager
from pathlib import Path

import psycopg
from django.conf import settings

from company.bench import servers
from company.bench.large import METRICS
from company.bench.load import HOST, free_port
from company.postgres.cluster import OWNER, Cluster

PINNED = ["mlflow==3.19.0", "psycopg2-binary==2.9.13", "vectorbt==1.2.3"]
# A run with ten metrics for each of our hypotheses, written straight into its tables.
SEED = [
    """INSERT INTO runs (run_uuid, name, source_type, user_id, status, start_time, end_time,
        lifecycle_stage, artifact_uri, experiment_id)
    SELECT md5(n::text), 'run ' || n, 'UNKNOWN', 'bench', 'FINISHED', n, n + 1, 'active', '/', 0
    FROM generate_series(1, %(runs)s::int) n""",
    """INSERT INTO metrics (key, value, timestamp, run_uuid, step, is_nan)
    SELECT split || '_' || metric, random() * 1.4 - 1, start_time, run_uuid, 0, false
    FROM runs, unnest(ARRAY['train', 'dev']) split, unnest(%(metrics)s::text[]) metric""",
    """INSERT INTO latest_metrics (key, value, timestamp, step, is_nan, run_uuid)
    SELECT key, value, timestamp, step, is_nan, run_uuid FROM metrics""",
]


def programs() -> Path:
    folder = settings.HOME / "peers"
    stamp = folder / " ".join(PINNED)
    if not stamp.exists():
        python = folder / "bin" / "python"
        if uv := shutil.which("uv"):
            make = [uv, "venv", "--quiet", "--clear", "--python", sys.executable]
            install = [uv, "pip", "install", "--compile-bytecode", "--python", str(python)]
        else:
            make = [sys.executable, "-m", "venv", "--clear"]
            install = [str(python), "-m", "pip", "install"]
        subprocess.run([*make, folder], check=True, stdout=sys.stderr)
        subprocess.run([*install, "--quiet", *PINNED], check=True, stdout=sys.stderr)
        stamp.touch()
    return folder / "bin"


def environment() -> dict[str, str]:
    return {
        "PATH": str(programs()),  # So it finds no Docker.
        "HOME": str(programs().parent),
        "DO_NOT_TRACK": "true",
        "MLFLOW_DISABLE_TELEMETRY": "true",
        "MLFLOW_MODEL_CATALOG_URI": "",
        # Its background job runners have no part in tracking, and would double its memory.
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    }


def _url() -> str:
    return Cluster(settings.HOME).url(OWNER, "mlflow")


def mlflow(workers: int) -> AbstractContextManager[servers.Server]:
    port = free_port()
    store = _url().replace("postgresql:", "postgresql+psycopg2:", 1)
    command = [programs() / "mlflow", "server", "--host", HOST, "--port", port]
    command += ["--workers", workers, "--no-serve-artifacts", "--uvicorn-opts", "--no-access-log"]
    with_store = {**environment(), "MLFLOW_BACKEND_STORE_URI": store}
    return servers.running(command, port, "/health", with_store)


def seed_mlflow(runs: int) -> None:
    with psycopg.connect(_url(), dbname="postgres", autocommit=True) as admin:
        if not admin.execute("SELECT FROM pg_database WHERE datname = 'mlflow'").rowcount:
            admin.execute("CREATE DATABASE mlflow")
    with mlflow(1):  # It makes its tables.
        pass
    with psycopg.connect(_url(), autocommit=True) as owner:
        if not owner.execute("SELECT FROM runs LIMIT 1").rowcount:
            with owner.transaction():
                for statement in SEED:
                    owner.execute(statement, {"runs": runs, "metrics": METRICS})
        owner.execute("VACUUM ANALYZE")
