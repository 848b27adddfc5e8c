"""The owner's pages for sites."""

from collections.abc import Sequence
from functools import cached_property
from tempfile import TemporaryFile
from typing import Any

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _

from dossier.admin.restoring import Restoring
from dossier.models import Site
from dossier.sites.deploys import deploy_site, roll_back
from dossier.sites.hosting import set_host, set_needs_approval, set_online
from dossier.sites.reading import changes_in, find_site, images_of, write_zip
from office.admin.pages import Action, AdminView, Crumb, FormPage, Page, Text
from records.modules import create_module
from sites.admin.forms import ApprovalForm, HostForm, ImagesForm, OpeningForm
from sites.posting import closed_forms, live_forms
from sites.services import close_form, forms_of, open_form_by_name, set_notify

DEPLOYS_A_PAGE = 15


class SiteList(Page):
    title = _("Sites")
    template_name = "sites/sites.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        rows = [(site, site.deploys.select_related("actor").first()) for site in Site.objects.all()]
        return super().get_context_data(rows=rows, **kwargs)


class OfSite(AdminView):
    @cached_property
    def site(self) -> Site:
        if site := find_site(self.kwargs["name"]):
            return site
        raise Http404


class SitePage(OfSite, Page):
    template_name = "sites/site.html"
    parent = SiteList.title, "admin:sites"

    def get_title(self) -> Text:
        return self.site.name

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = self.paginate(self.site.deploys.select_related("actor"), DEPLOYS_A_PAGE)
        changes = changes_in(self.site, list(page))
        return super().get_context_data(
            site=self.site,
            page=page,
            deploys=[(deploy, changes[deploy.version]) for deploy in page],
            forms=forms_of(self.site),
            posted_to=(posted_to := live_forms(self.site)),
            closed=closed_forms(self.site, posted_to),
            images=images_of(self.site),
            **kwargs,
        )


class SiteFormPage(OfSite, FormPage):
    def get_crumbs(self) -> Sequence[Crumb]:
        return [(SiteList.title, reverse("admin:sites")), (self.site.name, self.site.get_absolute_url())]


class UploadImages(SiteFormPage):
    title = _("Add images")
    submit_label = _("Publish")
    form_class = ImagesForm

    def save(self, form: ImagesForm) -> HttpResponse:
        files = form.by_path(self.site.live_files().values_list("key", flat=True))
        note = form.cleaned_data["note"] or str(_("Images added."))
        deploy_site(
            actor=self.actor, site=self.site.name, files=files, base_version=self.site.version, note=note
        )
        return self.done(_("Published: %(paths)s") % {"paths": ", ".join(files)}, self.site)


class ChangeHost(SiteFormPage):
    title = _("The site’s own address")
    template_name = "sites/host.html"
    form_class = HostForm

    def get_initial(self) -> dict[str, Any]:
        return {"host": self.site.host}

    def save(self, form: HostForm) -> HttpResponse:
        site = set_host(actor=self.actor, site=self.site.name, host=form.cleaned_data["host"])
        return self.done(_("The site’s address is now %(url)s") % {"url": site.url}, self.site)


class ChooseApproval(SiteFormPage):
    title = _("Your yes before each change")
    template_name = "sites/approval.html"
    form_class = ApprovalForm

    def get_initial(self) -> dict[str, Any]:
        return {"needs_approval": {True: "yes", False: "no", None: ""}[self.site.needs_approval]}

    def save(self, form: ApprovalForm) -> HttpResponse:
        needs_approval = form.cleaned_data["needs_approval"] == "yes"
        set_needs_approval(actor=self.actor, site=self.site.name, needs_approval=needs_approval)
        if needs_approval:
            return self.done(_("This site changes only with your yes."), self.site)
        return self.done(_("Your AI’s changes to this site are public at once."), self.site)


class OpenForm(SiteFormPage):
    title = _("Open a form")
    submit_label = _("Open the form")
    template_name = "sites/opening.html"
    form_class = OpeningForm

    def get_initial(self) -> dict[str, Any]:
        return {"module": self.request.GET["form"]} if "form" in self.request.GET else {}

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "closed": closed_forms(self.site, live_forms(self.site))}

    def save(self, form: OpeningForm) -> HttpResponse:
        chosen = form.cleaned_data
        module = chosen["module"]
        if not module:
            module = create_module(
                actor=self.actor, label=chosen["label"], department=chosen["department"]
            ).name
        opened = open_form_by_name(
            actor=self.actor,
            site=self.site.name,
            module=module,
            department=chosen["department"],
            notify=chosen["notify"],
        )
        posted_to = live_forms(self.site)
        if opened.module.name in posted_to:
            return self.done(_("The form is open: visitors can send it."), self.site)
        if not (closed := closed_forms(self.site, posted_to)):
            return self.done(
                _("The form is open. If it is not on your site yet, ask your AI to add it."), self.site
            )
        message = _(
            "No form on your site sends to “%(module)s”. Visitors are still turned away from: %(closed)s."
        )
        messages.warning(self.request, message % {"module": opened.module.label, "closed": ", ".join(closed)})
        return redirect(self.site)


class SiteAction(OfSite, Action):
    def next_url(self) -> str:
        return self.site.get_absolute_url()


class RollBack(SiteFormPage, Restoring):
    def perform(self) -> Text:
        version = self.kwargs["version"]
        deployed = roll_back(
            actor=self.actor,
            site=self.site.name,
            version=version,
            base_version=self.kwargs["base_version"],
            note=_("Back to version %(version)d.") % {"version": version},
        )
        if not deployed.changed:
            return _("The site is already the same as in that version.")
        return _("The site is back as it was in version %(version)d.") % {"version": version}


class SetOnline(SiteAction):
    online = True

    def perform(self) -> Text:
        set_online(actor=self.actor, site=self.site.name, online=self.online)
        return _("The site is online again.") if self.online else _("The site is offline. Nothing is lost.")


class SetNotify(SiteAction):
    def perform(self) -> Text:
        notify = "notify" in self.request.POST
        set_notify(actor=self.actor, site=self.site.name, module=self.kwargs["module"], notify=notify)
        return _("You will be notified of each request.") if notify else _("You will not be notified.")


class CloseForm(SiteAction):
    def perform(self) -> Text:
        close_form(actor=self.actor, site=self.site.name, module=self.kwargs["module"])
        return _("The form is closed. The requests already received are kept.")


class Download(OfSite):
    def get(self, request: HttpRequest, **kwargs: Any) -> FileResponse:
        filename = f"{self.site.name}-{self.site.version}.zip"
        archive = TemporaryFile()  # noqa: SIM115 (the response closes it)
        write_zip(self.site, archive)
        archive.seek(0)
        return FileResponse(archive, as_attachment=True, filename=filename)


urlpatterns = [
    path("sites/", SiteList.as_view(), name="sites"),
    path("sites/<name>/", SitePage.as_view(), name="site"),
    path("sites/<name>/images/", UploadImages.as_view(), name="site_images"),
    path("sites/<name>/address/", ChangeHost.as_view(), name="site_host"),
    path("sites/<name>/approval/", ChooseApproval.as_view(), name="site_approval"),
    path("sites/<name>/download/", Download.as_view(), name="site_download"),
    path("sites/<name>/offline/", SetOnline.as_view(online=False), name="site_offline"),
    path("sites/<name>/online/", SetOnline.as_view(), name="site_online"),
    path("sites/<name>/from/<int:base_version>/to/<int:version>/", RollBack.as_view(), name="site_roll_back"),
    path("sites/<name>/forms/", OpenForm.as_view(), name="site_open_form"),
    path("sites/<name>/forms/<module>/notify/", SetNotify.as_view(), name="site_notify"),
    path("sites/<name>/forms/<module>/close/", CloseForm.as_view(), name="site_close_form"),
]
