"""The API, and its OpenAPI document."""

from importlib.metadata import version
from typing import Any, cast

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.views.decorators.csp import csp_override
from ninja import NinjaAPI, Swagger
from ninja.errors import ValidationError

from apps.core.reads.listings import LISTINGS, Listing
from apps.core.refusals import Invalid, Refused
from apps.core.writes.actions import ACTIONS, Action
from company.api import knowledge, reads, research, schemas, tracing, writes
from company.api.auth import TokenOrSignature
from company.api.problems import MEDIA_TYPE, problem

ABOUT = """Agents write intent, interpretation, criticism and decisions. Only software writes facts.

Send a bearer token, or sign each request (RFC 9421). Start with `GET /me`."""


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Any) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **options: Any) -> Any:
        document = super().get_openapi_schema(**options)
        paths, named = document["paths"], document["components"]["schemas"]
        named.update(
            Problem=schemas.standalone(schemas.Problem), Page=schemas.standalone(schemas.Page)
        )
        paths.update({f"/api/v1/actions/{a.name}": {"post": _action(a)} for a in ACTIONS.values()})
        paths.update({f"/api/v1/lists/{x.slug}": {"get": _list(x)} for x in LISTINGS.values()})
        for operation in (each for methods in paths.values() for each in methods.values()):
            operation["security"] = [{TokenOrSignature.__name__: []}]
            operation["responses"]["4XX"] = _response("Refused", "Problem", MEDIA_TYPE)
        return document


def _response(words: str, name: str, media_type: str = "application/json") -> dict[str, Any]:
    schema = {"$ref": f"#/components/schemas/{name}"}
    return {"description": words, "content": {media_type: {"schema": schema}}}


def _action(action: Action) -> dict[str, Any]:
    model, right = action.scope
    scope = right.who_sentence(model._meta.verbose_name)
    signed = " It takes a signature." if right.signed else ""
    body = {"application/json": {"schema": schemas.input_schema(action)}}
    return {
        "operationId": action.name,
        "summary": action.label,
        "description": f"{action.description}\n\n{scope}{signed}",
        "tags": [f"Actions: {model._meta.app_config.verbose_name}"],
        "parameters": [{"name": "Idempotency-Key", "in": "header", "schema": {"type": "string"}}],
        "requestBody": {"required": True, "content": body},
        "responses": {200: _response("The record that it wrote", "Record")},
    }


def _list(listing: Listing) -> dict[str, Any]:
    limit = {"type": "integer", "minimum": 1, "maximum": schemas.LARGEST_PAGE}
    parameters = {**schemas.filters(listing), "cursor": {"type": "string"}, "limit": limit}
    return {
        "operationId": f"list_{listing.slug}",
        "summary": listing.title,
        "description": listing.about,
        "tags": ["Lists"],
        "parameters": [{"name": n, "in": "query", "schema": s} for n, s in parameters.items()],
        "responses": {200: _response("Newest first, unless sorted", "Page")},
    }


api = Api(
    title="Mission Control",
    version=version("mission-control"),
    description=ABOUT,
    urls_namespace="api",
    auth=TokenOrSignature(),
    # Without this, Swagger UI sends the document's address to an outside validator.
    docs=Swagger(settings={"validatorUrl": None, "persistAuthorization": False}),
    docs_decorator=csp_override(settings.CSP_WITH_INLINE_STYLES),
)
api.add_router("", reads.router)
api.add_router("", knowledge.router)
api.add_router("", research.router)
api.add_router("", tracing.router)
api.add_router("", writes.router)
api.exception_handler(Refused)(lambda _, refusal: problem(refusal))
api.exception_handler(ValidationError)(
    lambda _, error: problem(Invalid({str(e["loc"][-1]): f"{e['msg']}." for e in error.errors}))
)

urlpatterns, _, app_name = api.urls
for pattern in urlpatterns:
    login_not_required(cast(Any, pattern).callback)
