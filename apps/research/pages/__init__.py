from django.urls import path

from apps.core.reads.listings import listing
from apps.research.models import (
    Dataset,
    Experiment,
    Forecast,
    Hypothesis,
    PriceUpload,
    Registration,
    Result,
    Run,
    SealedQuery,
    Verdict,
    Window,
)
from apps.research.pages import evidence, rooms

__all__ = ["evidence"]

listing(
    Hypothesis,
    "claim state desk created_by created_at",
    "Claims that data can refute.",
    start="propose_hypothesis",
    featured="claim verdict",
    absorbs="edge",
)
listing(Forecast, "hypothesis probability created_by reason", "Predictions made before any run.")
listing(
    Registration,
    "hypothesis kind dataset declared_cells locked_at",
    "Designs, each locked before it ran.",
)
listing(Experiment, "registration engine created_at", "Registrations handed to an engine.")
listing(
    Run, "registration status computed_by started_at artifact", "Each attempt, failed ones too."
)
listing(
    Result,
    "metric split value low high run",
    "Measured figures. Only an engine or the Custodian can write one.",
)
listing(SealedQuery, "window number registration created_at", "Every look at sealed data.")
listing(
    Verdict,
    "outcome cause registration created_at",
    "What followed from each registration's results.",
    featured="reason",
)
listing(
    Dataset,
    "name version desk rows first last",
    "Prices, fingerprinted and never changed.",
    start="upload_prices",
    featured="name coverage",
)
listing(Window, "dev_start sealed_start sealed_end", "Where each set of prices is split.")
listing(
    PriceUpload, "name desk status dataset", "Price files that you sent.", start="upload_prices"
)

urlpatterns = [
    path("research/", rooms.research, name="research"),
    path("graveyard/", rooms.graveyard, name="graveyard"),
]
