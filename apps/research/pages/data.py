from typing import Any

from apps.core.reads.panels import panel
from apps.research.engine.verdict import QUERIES_AT_THAT_BAR
from apps.research.models import Dataset, PriceUpload, Window
from apps.research.queries import budget

SYMBOLS_SHOWN = 200


@panel(PriceUpload, "research/upload.html")
def preview(request: Any, upload: PriceUpload) -> dict[str, Any]:
    return {"preview": upload.preview}


@panel(Dataset, "research/coverage.html")
def coverage(request: Any, dataset: Dataset) -> dict[str, Any]:
    return {"symbols": sorted(dataset.coverage.items())[:SYMBOLS_SHOWN]}


@panel(Dataset, "research/budget.html")
def queries_of_its_window(request: Any, dataset: Dataset) -> dict[str, Any] | None:
    return queries(request, dataset.window) if dataset.window else None


@panel(Window, "research/budget.html")
def queries(request: Any, window: Window) -> dict[str, Any]:
    return {**budget(window), "window": window, "allowance": QUERIES_AT_THAT_BAR}
