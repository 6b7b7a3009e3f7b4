"""What an author makes of a verdict, and the evidence for it. Confidence has no column."""

from django.db import models
from django.db.models import Q
from django.utils.safestring import SafeString

from apps.core.database.rules import UPDATE, Derive, Lifecycle, Rule, check, unique
from apps.core.models import Artifact, Entity
from apps.core.models.fields import Markdown, choices
from apps.core.provenance import trust
from apps.core.reads.figures import marked
from apps.knowledge.models import Item
from apps.knowledge.models.archive import cites_only_reviewed
from apps.research.models.hypotheses import Hypothesis
from apps.research.models.observations import MarketObservation
from apps.research.models.registrations import Registration
from apps.research.models.results import Result
from apps.research.models.verdicts import Verdict

INFERRED_FROM = "inferred from"
UNREADABLE = [label for label in trust.ENTITLEMENTS if not trust.permits(label, "show")]
PARENTS = f"""core_citation c LEFT JOIN research_evidence parent ON parent.id = c.cited_id
    WHERE c.source_id = NEW.id AND c.role = '{INFERRED_FROM}'"""


class Finding(Entity):
    Status = choices("Status", "DRAFT IN_REVIEW REVIEWED")

    hypothesis = models.ForeignKey(
        Hypothesis, models.PROTECT, db_default=0, related_name="findings"
    )
    registration = models.ForeignKey(Registration, models.PROTECT, related_name="findings")
    verdict = models.ForeignKey(
        Verdict, models.PROTECT, db_default=0, related_name="+", verbose_name="verdict when written"
    )
    statement = models.TextField()
    interpretation = Markdown()
    unsourced = models.JSONField("unsourced numbers", default=list)
    status = models.TextField(choices=Status, default=Status.DRAFT)

    prefix = "FND"
    # A title is shown in many places, and none of them can mark a number as unsourced.
    title_sql = """CASE WHEN statement ~ '[[][[]'
            OR EXISTS (SELECT FROM jsonb_array_elements_text(unsourced) n WHERE strpos(statement, n) > 0)
        THEN 'Finding on ' || (SELECT ref FROM research_hypothesis h WHERE h.id = hypothesis_id)
        ELSE statement END"""

    class Meta:
        triggers = [
            Derive(
                "grounds",
                hypothesis_id="(SELECT hypothesis_id FROM research_registration "
                "WHERE id = NEW.registration_id)",
                verdict_id="(SELECT max(id) FROM research_verdict "
                "WHERE registration_id = NEW.registration_id)",
            ),
            Lifecycle("status", "DRAFT", {"DRAFT": "IN_REVIEW REVIEWED", "IN_REVIEW": "REVIEWED"}),
            Rule(
                "finding_follows_a_verdict",
                require="NEW.verdict_id IS NOT NULL",
                code="NO_SUCH_VERDICT",
                message="A finding interprets a verdict. Wait for one.",
            ),
            Rule(
                "reviewed_finding_is_fixed",
                on=UPDATE,
                only_if="(NEW.statement, NEW.interpretation) <> (OLD.statement, OLD.interpretation)",
                require="""NOT EXISTS (SELECT FROM research_critique WHERE target_id = NEW.id)
                    AND NOT EXISTS (SELECT FROM research_objection WHERE target_id = NEW.id)""",
                code="WRONG_STATE",
                message="Its review has begun, so its words stand. Write a new finding.",
            ),
            Rule(
                "review_is_someone_elses",
                on=UPDATE,
                only_if="NEW.status = 'REVIEWED'",
                require="EXISTS (SELECT FROM research_critique "
                "WHERE target_id = NEW.id AND assessment = 'SOUND')",
                code="NOT_AS_REVIEWED",
                message="A finding is reviewed once a critique has found it sound.",
            ),
        ]

    def show_statement(self) -> SafeString:
        return marked(self.statement, self.unsourced)

    def show_interpretation(self) -> SafeString:
        return marked(self.interpretation, self.unsourced)

    def snippet_text(self) -> str:
        return "" if self.unsourced else self.interpretation


class Evidence(Entity):
    """One rung of the assertion ladder. No column can change, so nothing is promoted."""

    Kind = choices("Kind", "OBSERVED_FACT SOURCED_CLAIM INFERRED_CLAIM HYPOTHESIS SPECULATION")
    Polarity = choices("Polarity", "SUPPORTS CONTRADICTS")

    finding = models.ForeignKey(Finding, models.PROTECT, related_name="evidence")
    kind = models.TextField(choices=Kind)
    polarity = models.TextField(choices=Polarity)
    statement = models.TextField()
    result = models.ForeignKey(Result, models.PROTECT, null=True, related_name="+")
    artifact = models.ForeignKey(Artifact, models.PROTECT, null=True, related_name="+")
    item = models.ForeignKey(Item, models.PROTECT, null=True, related_name="+")
    passage = models.TextField(blank=True)
    observation = models.ForeignKey(MarketObservation, models.PROTECT, null=True, related_name="+")

    prefix, title_sql = "EVD", "initcap(replace(kind, '_', ' ')) || ': ' || statement"
    # A quotation is its item's text, and is shown only where that may be.
    withheld_columns = {"passage": Q(item__label__in=UNREADABLE)}

    class Meta:
        verbose_name_plural = "evidence"
        constraints = [
            check(
                "hypothesis_is_never_evidence",
                ~Q(kind="HYPOTHESIS"),
                "A hypothesis is evidence for nothing. Propose it and test it.",
            ),
            check(
                "sourced_claim_quotes_its_source",
                Q(kind="SOURCED_CLAIM")
                & (
                    Q(item__isnull=False, passage__regex=r"(\S\s*){12}", observation=None)
                    | Q(item=None, passage="", observation__isnull=False)
                )
                | ~Q(kind="SOURCED_CLAIM") & Q(item=None, passage="", observation=None),
                "A sourced claim, and nothing else, quotes at least 12 characters of an archive item, "
                "or else names a market observation.",
            ),
            unique("observed_once", "finding result", "That result is among its evidence already."),
        ]
        triggers = [
            Derive(
                "report",
                artifact_id="(SELECT artifact_id FROM research_result WHERE id = NEW.result_id)",
            ),
            Rule(
                "only_software_observes",
                require="""(NEW.kind = 'OBSERVED_FACT') = (NEW.result_id IS NOT NULL)
                    AND (NEW.kind = 'OBSERVED_FACT') = mc_holds(NEW.created_by_id, 'observe_evidence')""",
                code="OUT_OF_SCOPE",
                message="An observed fact is a result, and an engine or the Custodian writes it. "
                "Quote a source, or infer from other evidence.",
            ),
            cites_only_reviewed("item"),
            Rule(
                "passage_is_verbatim",
                only_if="NEW.item_id IS NOT NULL",
                require="""SELECT greatest(strpos(text, NEW.passage), strpos(summary, NEW.passage),
                    strpos(attached_text, NEW.passage)) > 0 FROM knowledge_item WHERE id = NEW.item_id""",
                code="NOT_VERBATIM",
                message="That passage does not stand in the item. Copy it exactly.",
            ),
            Rule(
                "observation_is_someone_elses",
                only_if="NEW.observation_id IS NOT NULL",
                require="""SELECT o.created_by_id NOT IN (NEW.created_by_id, f.created_by_id)
                    FROM research_marketobservation o, research_finding f
                    WHERE (o.id, f.id) = (NEW.observation_id, NEW.finding_id)""",
                code="OWN_RECORD",
                message="An observation is no evidence from its own author, or for their own finding.",
            ),
            Rule(
                "inference_has_a_parent",
                only_if="NEW.kind = 'INFERRED_CLAIM'",
                at_commit=True,
                require=f"""SELECT bool_and(parent.id IS NOT NULL AND parent.id < NEW.id
                    AND parent.kind <> 'SPECULATION') FROM {PARENTS}""",
                code="NO_PARENT_EVIDENCE",
                message="An inference names the earlier evidence that it follows from. "
                "Speculation cannot be among that.",
            ),
        ]

    @property
    def discredited(self) -> str:
        """Why its source no longer counts, if it does not."""
        if self.item and not trust.permits(self.item.label, "cite"):
            return f"its source is now {self.item.label}"
        is_revised = self.observation and self.observation.is_revised()
        return "its observation has been revised" if is_revised else ""
