"""The owner's pages for staff and other owners."""

from functools import cached_property
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _

from desk.signin.factors import has_second_factor, remove_second_factors
from desk.signin.forms import AccountForm, InvitationForm
from desk.signin.links import HANDED_LINK_LASTS, invite, issue_link
from office.accounts import change_account, set_active
from office.admin.forms import department_choices, with_gone_departments
from office.admin.lists import Dropdown, ServiceAdmin, column, rendered
from office.admin.pages import Action, AdminView, FormPage, Framed, Text
from office.models import Actor, User
from office.refusals import Refusal


class RoleFilter(Dropdown):
    parameter_name, label, title = "actor__kind", _("Role"), _("Any role")
    options = [(kind, kind.label) for kind in (Actor.Kind.OWNER, Actor.Kind.STAFF)]


class StaffAdmin(ServiceAdmin):
    title = _("Staff")
    change_list_template = "signin/staff.html"
    row_url_name = "admin:staff_member"
    ordering = ["-is_active", "actor__kind", "actor__name"]
    search_fields, search_help_text = ["actor__name", "email"], _("Name or e-mail")
    list_filter = [RoleFilter]
    list_select_related = ["actor"]
    list_display = [
        column(_("Name"), "actor__name"),
        column(_("Role"), "actor__kind", rendered("signin/badges.html", "account")),
        column(_("E-mail address"), "email"),
        column(_("Departments"), show=lambda account: "" if account.actor.is_owner else account.access),
    ]

    def prepare_rows(self, rows: list[Any]) -> None:
        departments = department_choices()
        for account in rows:
            known = with_gone_departments(departments, account.actor.departments)
            names = [name for id, name in known if account.actor.works_in(id)]
            account.access = names or _("The people list only")


class BelowStaff(Framed):
    parent = StaffAdmin.title, "admin:staff"

    def show_link(self, account: User, link: str) -> HttpResponse:
        """In the answer to the POST itself, so that the link is stored nowhere."""
        context = self.get_context_data(account=account, link=link, days=HANDED_LINK_LASTS.days)
        return TemplateResponse(self.request, "signin/link.html", context)


class OfAccount(AdminView):
    @cached_property
    def account(self) -> User:
        return get_object_or_404(User.objects.select_related("actor"), pk=self.kwargs["id"])

    def next_url(self) -> str:
        return reverse("admin:staff_member", args=[self.account.pk])


class Invitation(BelowStaff, FormPage):
    title = _("Invite someone")
    form_class = InvitationForm
    submit_label = _("Create the invitation link")

    def save(self, form: InvitationForm) -> HttpResponse:
        is_owner = form.cleaned_data.pop("role") == "owner"
        return self.show_link(*invite(actor=self.actor, is_owner=is_owner, **form.cleaned_data))


class Member(OfAccount, BelowStaff, FormPage):
    template_name = "signin/member.html"
    form_class = AccountForm

    def get_title(self) -> Text:
        return self.account.actor.name

    def get_initial(self) -> dict[str, Any]:
        return {"name": self.account.actor.name, "departments": self.account.actor.departments}

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        if self.account.actor.is_owner:
            del form.fields["departments"]
        else:
            held = self.account.actor.departments
            form.fields["departments"].choices = with_gone_departments(department_choices(), held)
        return form

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        protected = has_second_factor(self.account)
        return super().get_context_data(account=self.account, has_second_factor=protected, **kwargs)

    def save(self, form: AccountForm) -> HttpResponse:
        change_account(actor=self.actor, user=self.account, **form.cleaned_data)
        return self.done(_("Saved."), "admin:staff")


class NewLink(OfAccount, BelowStaff):
    title = _("New sign-in link")

    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            return self.show_link(self.account, issue_link(actor=self.actor, user=self.account))
        except Refusal as refusal:
            messages.error(request, refusal.message)
            return redirect(self.next_url())


class Deactivate(OfAccount, Action):
    def perform(self) -> Text:
        set_active(actor=self.actor, user=self.account, active=False)
        return _("%(name)s can no longer sign in.") % {"name": self.account.actor.name}


class Reactivate(OfAccount, Action):
    def perform(self) -> Text:
        set_active(actor=self.actor, user=self.account, active=True)
        return _("%(name)s can sign in again.") % {"name": self.account.actor.name}


class RemoveSecondFactors(OfAccount, Action):
    def perform(self) -> Text:
        remove_second_factors(actor=self.actor, user=self.account)
        return _("%(name)s now signs in with a password alone.") % {"name": self.account.actor.name}


urlpatterns = [
    path("staff/", StaffAdmin.as_view(User), name="staff"),
    path("staff/invite/", Invitation.as_view(), name="staff_invite"),
    path("staff/<int:id>/", Member.as_view(), name="staff_member"),
    path("staff/<int:id>/link/", NewLink.as_view(), name="staff_link"),
    path("staff/<int:id>/deactivate/", Deactivate.as_view(), name="staff_deactivate"),
    path("staff/<int:id>/reactivate/", Reactivate.as_view(), name="staff_reactivate"),
    path("staff/<int:id>/second-factors/remove/", RemoveSecondFactors.as_view(), name="staff_remove_factors"),
]
