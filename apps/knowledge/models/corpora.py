"""Another organisation's trials, with its figures exactly as it published them."""

from django.db import models
from django.db.models import F, Q

from apps.core.database.rules import Rule, check, unique, written_with
from apps.core.models import Artifact, Entity
from apps.core.models.fields import Digest


class Corpus(Entity):
    """Also its reconciliation: what it claims, against what its entries account for."""

    name = models.TextField(unique=True)
    period = models.TextField(blank=True)
    digest = Digest()
    file = models.ForeignKey(Artifact, models.PROTECT, related_name="+")
    entries = models.PositiveIntegerField()
    documents = models.PositiveIntegerField("source documents")
    claimed_total = models.PositiveBigIntegerField("trials claimed", null=True)
    claimed_run = models.PositiveBigIntegerField("claimed as run", null=True)
    claimed_data_blocked = models.PositiveBigIntegerField("claimed as blocked by data", null=True)
    documented_total = models.PositiveBigIntegerField("trials documented")
    unallocated = models.GeneratedField(
        expression=F("claimed_total") - F("documented_total"),
        output_field=models.BigIntegerField(),
        db_persist=True,
    )
    unallocated_reason = models.TextField("the source's reason", blank=True)

    prefix, title_sql, known_as = "COR", "name", "name"

    class Meta:
        verbose_name_plural = "corpora"
        triggers = [
            Rule(
                "reconciliation_adds_up",
                at_commit=True,
                require="""SELECT (count(*), coalesce(sum(trial_count), 0))
                    = (NEW.entries, NEW.documented_total)
                    FROM knowledge_corpustrial WHERE corpus_id = NEW.id""",
                code="NOT_AS_PUBLISHED",
                message="The documented total is the sum of the entries, with nothing shared out by guess.",
            )
        ]

    def __str__(self) -> str:
        return self.name


class CorpusTrial(Entity):
    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="trials", db_index=False)
    position = models.PositiveIntegerField("entry number")
    hypothesis = models.TextField()
    title = models.TextField(blank=True)
    family = models.TextField(blank=True)
    trial_count = models.PositiveBigIntegerField("trials")
    ambiguous_allocation = models.BooleanField(default=False)
    grade = models.TextField(blank=True)
    protocol = models.TextField(blank=True)
    verdict = models.TextField("verdict, in their words", blank=True)
    maturity = models.TextField(blank=True)
    dsr = models.FloatField("deflated Sharpe as a number", null=True)
    dsr_published = models.TextField("deflated Sharpe", blank=True)
    dsr_n_trials = models.PositiveBigIntegerField("deflated against trials", null=True)
    source = models.TextField(blank=True)
    evidence = models.TextField(blank=True)
    notes = models.TextField(blank=True)
    other = models.JSONField("other keys", default=dict)

    prefix, title_sql = "TRL", "concat_ws(': ', hypothesis, nullif(title, ''))"

    class Meta:
        verbose_name = "inherited trial"
        constraints = [
            unique("entered_once", "corpus position", "That entry is stored already."),
            check(
                "dsr_travels_with_its_trials",
                Q(dsr=None, dsr_published="")
                | Q(dsr__isnull=False, dsr_n_trials__isnull=False, dsr_published__gt=""),
                "A deflated Sharpe means nothing without the number of trials behind it.",
            ),
        ]
        triggers = [written_with("corpus", "knowledge_corpus")]

    @classmethod
    def text_sql(cls) -> str:
        return "concat_ws(' ', family, verdict, evidence, notes)"

    def snippet_text(self) -> str:
        return " ".join([self.family, self.verdict, self.evidence, self.notes])
