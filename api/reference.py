"""The API described: the OpenAPI document for programs, a page for people."""

from contextlib import nullcontext

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from api.catalogue import OPERATIONS
from api.schema import PREFIX, arguments_schema, openapi
from office.addresses import absolute_url
from office.company import company_locale, find_company
from office.refusals import STATUS_BY_CODE


@require_safe
def openapi_document(request: HttpRequest) -> HttpResponse:
    company = find_company()
    with company_locale(company) if company else nullcontext():
        return JsonResponse({**openapi(), "servers": [{"url": absolute_url("")}]})


@require_safe
def reference_page(request: HttpRequest) -> HttpResponse:
    operations = [
        (operation, arguments_schema(operation), list(operation.answer().fields))
        for operation in OPERATIONS.values()
    ]
    context = {"operations": operations, "prefix": PREFIX, "base": absolute_url(""), "codes": STATUS_BY_CODE}
    return render(request, "api/reference.html", context)


def operations_table() -> str:
    """In Markdown, for the docs and the help pages."""
    rows = [f"| {_('Tool')} | {_('Route')} | {_('Arguments')} |", "| --- | --- | --- |"]
    for operation in OPERATIONS.values():
        fields = operation.arguments().fields
        names = ", ".join(f"`{name}{'' if field.required else '?'}`" for name, field in fields.items())
        rows.append(f"| `{operation.name}` | {operation.method} {operation.route} | {names} |")
    return "\n".join(rows)
