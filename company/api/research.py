from typing import Any

from django.conf import settings
from ninja import Router

from apps.core.writes.actions import validate
from apps.research.actions.designs import SubmitDesign, foresee, submit_design
from company.api import limits, schemas

router = Router(tags=["Reads"])
DESIGN = {
    "required": True,
    "content": {"application/json": {"schema": schemas.input_schema(submit_design)}},
}


@router.post("/preflight", response=schemas.Preflight, openapi_extra={"requestBody": DESIGN})
def preflight(request: Any) -> dict[str, Any]:
    """Check a design without locking it: formulas, coverage and power. It shows no performance."""
    values = limits.parse_json(request.auth.body(request, settings.MAX_JSON_BYTES))
    return foresee(validate(SubmitDesign, values, request.auth.principal))
