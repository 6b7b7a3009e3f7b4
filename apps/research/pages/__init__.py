import django_filters
from django.urls import path

from apps.core.reads.listings import listing
from apps.research import models
from apps.research.models import MarketObservation
from apps.research.pages import buttons, data, downloads, evidence, graveyard, review, rooms
from apps.research.pages.filters import MomentFilter

__all__ = ["buttons", "data", "evidence", "review"]

listing(
    models.Hypothesis,
    "claim state review desk created_by created_at",
    "Claims that data can refute.",
    start="propose_hypothesis",
    featured="claim verdict",
    absorbs="edge finding objection screening forecast hypothesis",
)
listing(
    models.Screening, "hypothesis novelty duplicate_of", "Each hypothesis against its prior art."
)
listing(
    models.Forecast, "hypothesis probability created_by reason", "Predictions made before any run."
)
listing(
    models.Registration,
    "hypothesis kind dataset declared_cells locked_at",
    "Designs and their variations, each locked before it ran.",
    absorbs="finding objection replication",
)
listing(models.Experiment, "registration engine created_at", "Registrations handed to an engine.")
listing(
    models.Run,
    "registration status computed_by started_at artifact",
    "Each attempt, failed ones too.",
)
listing(
    models.Result,
    "metric split cell value low high run",
    "Measured figures. Only an engine or the Custodian can write one.",
    filters={
        "judged": django_filters.BooleanFilter(label="Judged cell only"),
        "above": django_filters.NumberFilter("value", "gt", label="Value above"),
        "below": django_filters.NumberFilter("value", "lt", label="Value below"),
    },
    always_shown="above below",
    one_way="artifact",
)
listing(
    models.Reproduction, "run status hash created_by", "Runs done again, to compare their hashes."
)
listing(
    models.SealedQuery, "window number bar registration created_at", "Every look at sealed data."
)
listing(
    models.Targets,
    "registration as_of dataset created_at",
    "What confirmed designs call for on FORWARD bars.",
)
listing(
    models.Verdict,
    "outcome cause registration created_at",
    "What followed from each registration's results.",
    featured="reason",
)
listing(
    models.Finding,
    "statement status hypothesis created_by created_at",
    "What authors make of verdicts. Each one's confidence is derived when it is read.",
    featured="statement interpretation unsourced",
    absorbs="edge evidence objection",
)
listing(models.Evidence, "kind polarity statement finding", "What speaks for and against findings.")
listing(
    models.Objection,
    "type severity status target created_by",
    "Doubts, each with a run that can settle it.",
    featured="resolution planned_test",
    paneled_on="meeting",
)
listing(
    models.Replication,
    "varied outcome registration created_by",
    "Designs run again with a declared variation.",
)
listing(models.Critique, "target assessment text created_by", "Reviews of findings and hypotheses.")
listing(
    models.Dataset,
    "name version desk rows first last",
    "Prices, fingerprinted and never changed.",
    start="upload_prices",
    featured="name coverage calendar warnings",
)
listing(models.Window, "dev_start sealed_start sealed_end", "Where each set of prices is split.")
listing(
    models.PriceUpload,
    "name desk status dataset",
    "Price files that you sent.",
    start="upload_prices",
    featured="preview warnings problem confirmed",
)
listing(
    MarketObservation,
    "subject value as_of observed_at source desk",
    "What sources said of markets, with when it was true and when the company learned it.",
    start="record_observation",
    filters={
        "subject": django_filters.CharFilter(label="Subject", lookup_expr="iexact"),
        "known_at": MomentFilter(
            label="As known at", method=lambda rows, _, at: MarketObservation.known_at(rows, at)
        ),
    },
    always_shown="known_at",
)

urlpatterns = [
    path("research/", rooms.research, name="research"),
    path("research/funnel.csv", downloads.funnel, name="funnel_data"),
    path("research/effects.csv", downloads.effects, name="effects_data"),
    path("research/calibration.csv", downloads.calibration, name="calibration_data"),
    path("research/<ref>/equity.csv", downloads.equity, name="equity_data"),
    path("research/<ref>/family.csv", downloads.family, name="family_data"),
    path("preflight/", rooms.preflight, name="preflight"),
    path("graveyard/", graveyard.graveyard, name="graveyard"),
]
