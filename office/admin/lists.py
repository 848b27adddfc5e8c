"""The admin's lists. A list only reads; each of its bulk actions calls a service."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import BadRequest, ValidationError
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.choices import normalize_choices
from django.utils.translation import gettext as _
from unfold.admin import ModelAdmin
from unfold.templatetags.unfold_list import CHECKBOX_CLASSES, ROW_CLASSES, result_headers
from unfold.utils import display_for_value
from unfold.views import ChangeList

from office.admin.access import View, actor_of
from office.admin.pages import Text
from office.refusals import Refusal

LONGEST_SEARCH = 254
# Other writers wait while a bulk action runs.
MOST_CHANGED_AT_ONCE = 1000


class Rows(ChangeList):
    """Reads `search` and `page` from the address, as the admin's other pages do."""

    model_admin: "ServiceAdmin"
    list_filter: list[type["Dropdown"]]

    def get_filters_params(self, params: Any = None) -> dict[str, Any]:
        """Django would filter on any field that the address names, a password's hash included."""
        offered = {dropdown.parameter_name for dropdown in self.list_filter}
        return {name: values for name, values in self.filter_params.items() if name in offered}

    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> Any:
        self.query: str = request.GET.get("search", "").strip()[:LONGEST_SEARCH]
        return super().get_queryset(request, exclude_parameters)

    def get_results(self, request: HttpRequest) -> None:
        """Counts once, and shows the last page in place of one that an action has emptied."""
        self.paginator = self.model_admin.get_paginator(request, self.queryset, self.list_per_page)
        self.page = self.paginator.get_page(self.filter_params.pop("page", [1])[-1])
        self.result_list, self.result_count = list(self.page), self.paginator.count
        self.model_admin.prepare_rows(self.result_list)

    def url_for_result(self, result: Model) -> str:
        return reverse(self.model_admin.row_url_name, args=[result.pk])

    def table(self) -> dict[str, Any]:
        """In Unfold's style. Its own tag works out the headers again for each row, which is slow."""
        columns: list[Any] = [each for each in self.list_display if callable(each)]
        rows = [
            {
                "id": str(row.pk),
                "url": self.list_display_links and self.url_for_result(row),
                "cells": [display_for_value(show(row), "-") for show in columns],
            }
            for row in self.result_list
        ]
        classes = {"cell": " ".join(ROW_CLASSES), "checkbox": " ".join(CHECKBOX_CLASSES)}
        return {"headers": list(result_headers(self)), "rows": rows, "classes": classes}


class ServiceAdmin(ModelAdmin):
    """Only its list has an address (`as_view`), and Django may neither add, change nor delete."""

    title: Text
    row_url_name: str
    staff_allowed = False
    list_per_page = 50

    @classmethod
    def as_view(cls, model: type[Model]) -> View:
        admin.site.register(model, cls)
        return admin.site.get_model_admin(model).changelist_view

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.staff_allowed or actor_of(request).is_owner

    def _never(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_add_permission = has_change_permission = has_delete_permission = has_module_permission = _never

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> Any:
        return Rows

    def prepare_rows(self, rows: list[Any]) -> None:
        """Adds what the columns need to a page of rows, so that no row costs a query."""

    def page_context(self) -> dict[str, Any]:
        """What the template shows round the list."""
        return {}

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        context = extra_context or {"title": self.title, "actor": actor_of(request), **self.page_context()}
        return super().changelist_view(request, context)

    def response_action(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            for ticked in request.POST.getlist(ACTION_CHECKBOX_NAME):
                self.opts.pk.clean(ticked, None)
            return super().response_action(request, *args, **kwargs)
        except ValidationError as error:
            raise BadRequest from error
        except Refusal as refusal:
            return messages.error(request, refusal.message)


class Dropdown(admin.SimpleListFilter):
    """Its title is the choice that filters nothing. It applies even when it has nothing to offer."""

    label: Text
    options: Any  # Whatever a form field takes as its choices.

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        return normalize_choices(type(self).options)

    def has_output(self) -> bool:
        return True

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(**{str(self.parameter_name): self.value()}) if self.value() else queryset


def column(title: Any, field: Any = None, show: Callable[[Any], Any] | None = None) -> Any:
    """Sorts by `field`, and shows it unless `show` is given."""
    value = show or attrgetter(field.replace("__", "."))
    return admin.display(lambda row: value(row), description=title, ordering=field)


def rendered(template: str, name: str) -> Callable[[Any], str]:
    return lambda row: render_to_string(template, {name: row})


def ids_to_change(selection: QuerySet[Any]) -> list[Any]:
    ids = list(selection.values_list("pk", flat=True)[: MOST_CHANGED_AT_ONCE + 1])
    if len(ids) > MOST_CHANGED_AT_ONCE:
        message = _("Nothing was changed: choose at most %(limit)d at a time. A search narrows the list.")
        raise Refusal("too_large", message % {"limit": MOST_CHANGED_AT_ONCE})
    return ids
