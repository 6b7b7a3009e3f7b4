"""Notice a pooler, such as PgBouncer, that does not give each connection a session of its own."""

import psycopg


def shares_sessions(url: str) -> bool:
    with _connect(url) as first:
        # A pooler greets its client with a process id of its own making.
        if _server_process(first) == first.info.backend_pid:
            return False
        with _connect(url) as second:
            turns = [first, first, second, second] * 2
            pairs = {(each, _server_process(each)) for each in turns}
    return not len(pairs) == len({process for _, process in pairs}) == 2


def _connect(url: str) -> psycopg.Connection:
    return psycopg.connect(url, autocommit=True, prepare_threshold=None)


def _server_process(connection: psycopg.Connection) -> int:
    return connection.execute("SELECT pg_backend_pid()").fetchall()[0][0]
