from apps.research.models.data import Dataset, DeskWithData, PriceUpload, Window
from apps.research.models.hypotheses import Forecast, Hypothesis
from apps.research.models.registrations import Registration
from apps.research.models.runs import Experiment, Result, Run, SealedQuery
from apps.research.models.verdicts import Verdict

__all__ = [
    "Dataset",
    "DeskWithData",
    "Experiment",
    "Forecast",
    "Hypothesis",
    "PriceUpload",
    "Registration",
    "Result",
    "Run",
    "SealedQuery",
    "Verdict",
    "Window",
]
