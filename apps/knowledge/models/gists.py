"""The index of prior art. Triggers keep its texts, and the worker adds their vectors."""

import pgtrigger
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.db.models import Q

from apps.core.database.rules import INSERT, UPDATE
from apps.core.models import Entity, Record
from apps.knowledge.models.corpora import CorpusTrial
from apps.knowledge.models.lessons import Lesson

LONGEST_TITLE, LONGEST_BODY = 1000, 4000
# The query that gives each kind's rows, as `t`, their gists.
GIST_QUERIES: list[str] = []
WRITE = """
    INSERT INTO knowledge_gist (record_id, title, body, words)
    SELECT id, title, body, setweight(mc_stems(title), 'A') || mc_stems(body) FROM ({}) fresh
    WHERE NOT EXISTS (SELECT FROM knowledge_gist g
        WHERE (g.record_id, g.title, g.body) = (fresh.id, fresh.title, fresh.body))
    ON CONFLICT (record_id) DO UPDATE
    SET title = excluded.title, body = excluded.body, words = excluded.words, vector = NULL"""


class Gist(models.Model):
    """What a record is about. It derives from the record, and is no part of it."""

    record = models.OneToOneField(
        Record, models.DO_NOTHING, primary_key=True, related_name="+", db_constraint=False
    )
    title = models.TextField()
    body = models.TextField()
    # The title's have weight A.
    words = SearchVectorField()
    vector = models.BinaryField(null=True)
    # In the order of their commits, so that a reader can ask for those since its last.
    embedded_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        indexes = [
            # A question looks up many words, and each look-up would read the whole pending list.
            GinIndex(fields=["words"], name="gists_by_word", fastupdate=False),
            models.Index("record", condition=Q(vector=None), name="gists_without_a_vector"),
        ]


def keep_gists(
    model: type[Entity],
    *,
    title: str,
    body: str,
    columns: str,
    added_to_by: tuple[type[Entity], str] | None = None,
) -> None:
    """`title` and `body` are SQL over the row `t`, and read these of its `columns`.
    If the body reads another table too, `added_to_by` gives its model and its link to `t`."""
    query = f"""SELECT id, left({title}, {LONGEST_TITLE}) AS title,
        left({body}, {LONGEST_BODY}) AS body FROM {model._meta.db_table} t"""
    GIST_QUERIES.append(query)

    def after(operation: pgtrigger.Operation, written: type[Entity], link: str, first: str) -> None:
        write = WRITE.format(f"{query} WHERE t.id = NEW.{link}")
        trigger = pgtrigger.Trigger(
            name="gist",
            when=pgtrigger.After,
            operation=operation,
            func=f"{first} {write}; RETURN NULL;",
        )
        pgtrigger.register(trigger)(written)

    unchanged = " AND ".join(f"NEW.{column} = OLD.{column}" for column in columns.split())
    after(INSERT | UPDATE, model, "id", f"IF {unchanged} THEN RETURN NULL; END IF;")
    if added_to_by:
        after(INSERT, *added_to_by, "")


keep_gists(Lesson, title="statement", body="detail", columns="statement detail")
keep_gists(
    CorpusTrial,
    title=CorpusTrial.title_sql,
    body="concat_ws(' ', family, evidence, notes)",
    columns="hypothesis title family evidence notes",
)
