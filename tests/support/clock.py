"""A clock that a test moves on, for Python and for the test's own database alike."""

from datetime import timedelta

from django.db import connection
from django.utils import timezone

from apps.core import jobs
from tests.support.jobs import work

TELLING_THE_TIME = {"now": "STABLE", "statement_timestamp": "STABLE", "clock_timestamp": "VOLATILE"}


class Clock:
    def __init__(self, owner, monkeypatch):
        self.owner, self.ahead, real = owner, timedelta(), timezone.now
        monkeypatch.setattr(timezone, "now", lambda: real() + self.ahead)
        owner("CREATE SCHEMA clock; CREATE TABLE clock.state AS SELECT interval '0' AS ahead")
        for name, volatility in TELLING_THE_TIME.items():
            owner(f"""
                ALTER FUNCTION pg_catalog.{name} RENAME TO real_{name};
                CREATE FUNCTION pg_catalog.{name}() RETURNS timestamptz
                    AS 'SELECT real_{name}() + ahead FROM clock.state'
                    LANGUAGE sql {volatility} SECURITY DEFINER""")
        connection.close()  # Its plans still call the real ones.

    def advance(self, by):
        """Then the worker's minute comes round. A duty that fails, fails the test."""
        self.ahead += by
        self.owner(
            "UPDATE clock.state SET ahead = make_interval(secs => %s)", self.ahead.total_seconds()
        )
        for duty in jobs._duties:
            duty()
        work()
