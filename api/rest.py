"""The catalogue as DRF views, one for each route."""

import re
from collections.abc import Callable
from typing import Any

from django.core.exceptions import TooManyFieldsSent
from django.http import HttpResponse
from django.urls import URLPattern, re_path
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema

from api.catalogue import OPERATIONS
from api.http import is_chunked, json_response
from api.views import AgentView
from office.catalogue.answers import RefusalSerializer
from office.catalogue.operation import Created, Operation
from office.refusals import Refusal


class RouteView(AgentView):
    http_method_names = ["get", "post", "put", "patch", "delete"]
    allow: tuple[str, ...] = ()

    def http_method_not_allowed(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        if not self.allow:
            raise Refusal("not_found", _("There is no such route. They are all in /api/v1/openapi.json."))
        self.headers["Allow"] = allow = ", ".join(self.allow)
        message = _("This route takes %(methods)s.") % {"methods": allow}
        raise Refusal("method_not_allowed", message)


def routes() -> list[URLPattern]:
    """Fixed routes come first, so that `/records/summary` is not taken for a record's id."""
    views: dict[str, type[RouteView]] = {}
    for operation in sorted(OPERATIONS.values(), key=lambda operation: "{" in operation.route):
        # drf-spectacular leaves the last slash out of the schema when it is in a group.
        pattern = "^v1" + re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", operation.route) + "(?:/)?$"
        view = views.setdefault(pattern, type("Route", (RouteView,), {}))
        setattr(view, operation.method.lower(), _handler(operation))
        view.allow += (operation.method,)
    views["^v1/"] = RouteView
    return [re_path(pattern, view.as_view()) for pattern, view in views.items()]


def _handler(operation: Operation) -> Callable[..., HttpResponse]:
    @extend_schema(
        operation_id=operation.name,
        description=operation.description,
        tags=[operation.route.split("/")[1]],
        request=None,
        responses={
            **dict.fromkeys(["200", "201"] if operation.creates else ["200"], operation.answer),
            **dict.fromkeys(["4XX", "503"], RefusalSerializer),
            # Only there to have the arguments described; `api.schema` moves them to their places.
            "arguments": operation.arguments,
        },
    )
    def handler(view: RouteView, request: Any, /, **from_route: str) -> HttpResponse:
        answer = operation.call(request.user, {**_arguments(request, operation), **from_route})
        return json_response(answer, 201 if isinstance(answer, Created) else 200)

    return handler


def _arguments(request: Any, operation: Operation) -> Any:
    try:
        query = request.query_params.dict()
    except TooManyFieldsSent:
        raise Refusal("invalid_arguments", _("There are too many arguments."), fields={}) from None
    if operation.in_query:
        return query
    if query:
        message = _("Send this argument in the JSON body, not in the address.")
        raise Refusal("invalid_arguments", message, fields={name: [message] for name in query})
    request.parser_context["limit"] = operation.request_limit
    if is_chunked(request.META):
        # DRF takes a body of no declared length for an empty one.
        return request.parsers[0].parse(request, parser_context=request.parser_context)
    return request.data
