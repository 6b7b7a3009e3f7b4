"""Grids against vectorbt, and three jobs against the barest way of doing them."""

import json
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import psycopg
from django.db import connection

from apps.audit import verification
from apps.audit.proof.witness import Witness
from apps.core.models import Event, Principal, Record
from apps.knowledge import search
from apps.knowledge.models import Item
from company.bench import large, peers, words
from company.bench.figures import Figure
from company.bench.load import milliseconds
from company.database import owner_url

PAGE = 20


def grid() -> Iterator[Figure]:
    script = Path(__file__).with_name("grid.py")
    ours = json.loads(subprocess.check_output([sys.executable, "-P", script, "ours"]))
    command: list[str | Path] = [peers.programs() / "python", "-P", script, "vectorbt"]
    theirs = json.loads(subprocess.check_output(command, env=peers.environment()))
    yield Figure("Crossover grid", ours[0], theirs[0], "s", 20)
    yield Figure("Crossover grid's memory", ours[1], theirs[1], "MB", 4)


def chain() -> Iterator[Figure]:
    """Both sides read the rows from PostgreSQL. The bare loop hashes each once, and checks nothing."""
    began = time.perf_counter()
    assert not list(verification.chain_damage(Witness([])))
    ours = Event.objects.latest("seq").seq / (time.perf_counter() - began)
    began, head, count = time.perf_counter(), b"", 0
    with connection.cursor() as cursor, cursor.copy("COPY core_event (payload) TO STDOUT") as rows:
        for row in rows:
            head, count = sha256(head + row).digest(), count + 1
    yield Figure("Chain verification", ours, count / (time.perf_counter() - began), "events/s", 0.7)


def importing(scale: float) -> Iterator[Figure]:
    count = int(large.ITEMS * scale / 10)
    ours = count / large.import_items(count)
    with psycopg.connect(owner_url(), dbname="postgres", autocommit=True) as owner:
        owner.execute("""DROP TABLE IF EXISTS bare; CREATE TABLE bare (text text,
            vector tsvector GENERATED ALWAYS AS (to_tsvector('english', text)) STORED);
            CREATE INDEX ON bare USING gin (vector)""")
        texts = list(words.archive_texts(range(count)))
        began = time.perf_counter()
        with owner.cursor().copy("COPY bare (text) FROM STDIN") as copy:
            for text in texts:
                copy.write_row([text])
        theirs = count / (time.perf_counter() - began)
        owner.execute("DROP TABLE bare")
    yield Figure("Archive import", ours, theirs, "items/s", 0.5)


def searching() -> Iterator[Figure]:
    """The best twenty, with their snippets."""
    visible = Record.visible_to(Principal.objects.get(username="viewer"))
    ours = milliseconds(
        lambda: search.hits(search.best(words.COMMON, visible, 0, PAGE), words.COMMON)
    )
    with closing(sqlite3.connect(":memory:")) as lite:
        lite.execute("CREATE VIRTUAL TABLE items USING fts5(text, tokenize = 'porter')")
        lite.executemany(
            "INSERT INTO items VALUES (?)", Item.objects.values_list("text").iterator()
        )
        lite.execute("INSERT INTO items (items) VALUES ('optimize')")
        best = """SELECT rowid, snippet(items, 0, '*', '*', '…', 24) FROM items
            WHERE items MATCH ? ORDER BY rank LIMIT ?"""
        theirs = milliseconds(lambda: lite.execute(best, [words.COMMON, PAGE]).fetchall())
    yield Figure("Ranked search for a common word", ours, theirs, "ms", 2)
