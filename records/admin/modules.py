"""The list of modules, and what the owner does to a module as a whole."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from office.admin.forms import department_choices
from office.admin.pages import Action, FormPage, Page, Text
from records.admin.base import InModule
from records.archives import archive_records, serials_older_than
from records.fields import date_fields_of
from records.formatting import field_label, record_label
from records.models import NAME_LIMIT, Module
from records.modules import create_module, remove_module, update_module, visible_modules


class ModulesPage(Page):
    template_name = "records/modules.html"
    title = _("Records")
    staff_allowed = True

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        modules = visible_modules(self.actor).order_by("department", "archived", "name")
        return super().get_context_data(modules=modules, **kwargs)


class ModuleForm(forms.Form):
    label = forms.CharField(
        label=_("Name"), max_length=NAME_LIMIT, help_text=_("For example: Payments, Bookings, Stock.")
    )
    department = forms.ChoiceField(label=_("Department"), choices=department_choices)
    protected = forms.BooleanField(
        label=_("Protect this module"),
        required=False,
        help_text=_("Agents then always ask you before deleting one of its records."),
    )


class NewModulePage(FormPage):
    title = _("New module")
    form_class = ModuleForm
    submit_label = _("Create the module")
    parent = ModulesPage.title, "admin:modules"

    def get_initial(self) -> dict[str, Any]:
        return {"department": self.request.GET.get("department")}

    def save(self, form: ModuleForm) -> HttpResponse:
        return redirect("admin:module", create_module(actor=self.actor, **form.cleaned_data).name)


class SettingsPage(InModule, FormPage):
    template_name = "records/settings.html"
    title = _("Module settings")
    form_class = ModuleForm

    def get_initial(self) -> dict[str, Any]:
        module = self.module
        return {"label": module.label, "department": module.department_id, "protected": module.protected}

    def save(self, form: ModuleForm) -> HttpResponse:
        update_module(actor=self.actor, name=self.module.name, **form.cleaned_data)
        return self.done(_("The settings are saved."), "admin:module", self.module.name)


class RemoveModule(Action):
    next_page = "admin:modules"

    def perform(self) -> Text:
        remove_module(actor=self.actor, name=self.kwargs["name"])
        return _("The module is removed.")


class ArchiveForm(forms.Form):
    before = forms.DateField(
        label=_("Archive the records older than"), widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )

    def __init__(self, *, module: Module, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        choices = [(name, field_label(name)) for name in date_fields_of(module)]
        choices.append(("", str(_("The day the record was created"))))
        self.fields["field"] = forms.ChoiceField(
            label=_("Going by"), choices=choices, initial=choices[0][0], required=False
        )


class ArchivePage(InModule, FormPage):
    """Says how many records would move, and moves them on a second yes to the same choice."""

    template_name = "records/archive.html"
    title = _("Archive old records")
    form_class = ArchiveForm

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "module": self.module}

    def save(self, form: ArchiveForm) -> HttpResponse:
        count = len(serials_older_than(module=self.module, **form.cleaned_data))
        choice = "{count} {before} {field}".format(count=count, **form.cleaned_data)
        if count and self.request.POST.get("confirmed") != choice:
            return self.render_to_response(self.get_context_data(form=form, count=count, choice=choice))
        archive = archive_records(actor=self.actor, module=self.module.name, **form.cleaned_data)
        return self.done(_("The old records are now in this archive."), "admin:module", archive.name)


class DeletedPage(InModule, Page):
    template_name = "records/deleted.html"
    title = _("Deleted records")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = self.paginate(self.module.records.filter(deleted=True).order_by("-updated_at", "-serial"))
        rows = [(record, record_label(record)) for record in page]
        return super().get_context_data(page=page, rows=rows, **kwargs)
