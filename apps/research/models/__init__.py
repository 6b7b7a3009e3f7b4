from apps.research.models.custody import SealedQuery, Targets
from apps.research.models.data import Dataset, DeskWithData, PriceUpload, UploadedFile, Window
from apps.research.models.findings import Evidence, Finding
from apps.research.models.hypotheses import Forecast, Hypothesis, Screening
from apps.research.models.observations import MarketObservation
from apps.research.models.registrations import Registration
from apps.research.models.results import Result
from apps.research.models.review import Critique, Objection, Replication
from apps.research.models.runs import Experiment, Progress, Reproduction, Run
from apps.research.models.verdicts import Verdict

__all__ = [
    "Critique",
    "Dataset",
    "DeskWithData",
    "Evidence",
    "Experiment",
    "Finding",
    "Forecast",
    "Hypothesis",
    "MarketObservation",
    "Objection",
    "PriceUpload",
    "Progress",
    "Registration",
    "Replication",
    "Reproduction",
    "Result",
    "Run",
    "Screening",
    "SealedQuery",
    "Targets",
    "UploadedFile",
    "Verdict",
    "Window",
]
