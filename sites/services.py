"""Which modules are open to which sites."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from dossier.models import Site
from dossier.sites.hosting import log_site
from dossier.sites.reading import assets_of, get_site, images_of
from office.actors import require_owner
from office.models import Actor, Event
from office.refusals import Refusal
from office.transactions import writing
from records.modules import find_module, get_module, module_name, module_to_write, require_writable
from sites.models import SiteForm


def forms_of(site: Site) -> QuerySet[SiteForm]:
    """The open ones. Removing a module closes its forms for good, since an agent can start it again."""
    removals = Event.objects.filter(
        kind=Event.Kind.MODULE,
        key=OuterRef("module__name"),
        action=Event.Action.DELETED,
        at__gte=OuterRef("opened_at"),
    )
    forms = SiteForm.objects.filter(~Exists(removals), site=site)
    return forms.select_related("site", "module").order_by("module__name")


def get_form(site: Site, module: str) -> SiteForm:
    """A closed form and a module that doesn't exist look the same from outside."""
    try:
        return forms_of(site).get(module__name=module_name(module))
    except (SiteForm.DoesNotExist, Refusal):
        raise Refusal("not_found", _("This form is not open. Please contact us directly.")) from None


def open_form(*, actor: Actor, site: str, module: str, notify: bool) -> SiteForm:
    require_owner(actor)
    with writing():
        found, home = get_site(site), get_module(module)
        require_writable(actor, home)
        form, _created = SiteForm.objects.update_or_create(
            site=found, module=home, defaults={"notify": notify}
        )
        log_site(actor, found, Event.Action.CHANGED, form=home.name, open=True, notifies=notify)
    return form


def open_form_by_name(*, actor: Actor, site: str, module: str, department: str, notify: bool) -> SiteForm:
    """Starts the module if need be, under the very name that the site posts to."""
    require_owner(actor)
    with writing():
        if not find_module(module):
            module_to_write(actor=actor, name=module, department=department)
        return open_form(actor=actor, site=site, module=module, notify=notify)


def set_notify(*, actor: Actor, site: str, module: str, notify: bool) -> None:
    require_owner(actor)
    with writing():
        get_form(get_site(site), module)
        open_form(actor=actor, site=site, module=module, notify=notify)


def close_form(*, actor: Actor, site: str, module: str) -> None:
    require_owner(actor)
    with writing():
        for form in forms_of(get_site(site)).filter(module__name=module_name(module)):
            form.delete()
            log_site(actor, form.site, Event.Action.CHANGED, form=form.module.name, open=False)


def sites_as_json() -> list[dict[str, Any]]:
    """For the briefing. `forms` names the modules that are open to the site."""
    return [
        {
            "name": site.name,
            "version": site.version,
            "url": site.url,
            "online": site.online,
            "images": images_of(site),
            "assets": assets_of(site),
            "needs_approval": bool(site.needs_approval),
            "forms": [form.module.name for form in forms_of(site)],
        }
        for site in Site.objects.all()
    ]
