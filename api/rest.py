"""The catalogue as REST routes."""

import re
from typing import Any

from django.core.exceptions import TooManyFieldsSent
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, re_path
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from api.callers import calling_agent
from api.catalogue import OPERATIONS
from api.http import json_object, json_response, read_body, refusal_response
from office.catalogue.operation import Created, Operation
from office.refusals import Refusal


def operations_by_route() -> dict[str, dict[str, Operation]]:
    """Fixed routes come first, so that `/records/summary` is not taken for a record's id."""
    routes: dict[str, dict[str, Operation]] = {}
    for operation in sorted(OPERATIONS.values(), key=lambda operation: "{" in operation.route):
        routes.setdefault(operation.route, {})[operation.method] = operation
    return routes


def routes() -> list[URLPattern]:
    known = [
        re_path("^v1" + re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", route) + "/?$", answer, {"methods": methods})
        for route, methods in operations_by_route().items()
    ]
    return [*known, re_path(r"^v1/", answer, {"methods": {}})]


@csrf_exempt
def answer(request: HttpRequest, methods: dict[str, Operation], **from_route: str) -> HttpResponse:
    try:
        with calling_agent(request) as agent:
            operation = _operation(request, methods)
            result = operation.call(agent, {**_arguments(request, operation), **from_route})
    except Refusal as refusal:
        response = refusal_response(refusal)
        if refusal.code == "method_not_allowed":
            response["Allow"] = ", ".join(methods)
        return response
    return json_response(result, 201 if isinstance(result, Created) else 200)


def _operation(request: HttpRequest, methods: dict[str, Operation]) -> Operation:
    if not methods:
        raise Refusal("not_found", _("There is no such route. They are all in /api/v1/openapi.json."))
    if request.method not in methods:
        message = _("This route takes %(methods)s.") % {"methods": ", ".join(methods)}
        raise Refusal("method_not_allowed", message)
    return methods[request.method]


def _arguments(request: HttpRequest, operation: Operation) -> dict[str, Any]:
    try:
        query = request.GET.dict()
    except TooManyFieldsSent:
        raise Refusal("invalid_arguments", _("There are too many arguments."), fields={}) from None
    if operation.in_query:
        return query
    if query:
        message = _("Send this argument in the JSON body, not in the address.")
        raise Refusal("invalid_arguments", message, fields={name: [message] for name in query})
    return json_object(read_body(request, operation.request_limit))
