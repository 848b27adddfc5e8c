"""What the home page asks of the owner: warnings, and the steps of getting started."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import urlencode

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from desk.dashboard.sections import Section
from dossier.models import Site
from dossier.reading import expired_files, live_files
from dossier.starter import PROMPTS
from office.jobs.models import Job
from office.jobs.running import KINDS, jobs_to_see
from office.jsontext import parse_json
from office.models import Actor, Agent, BlockedWrite, Company
from people.visitors import waiting_suggestions
from records.modules import nearly_full_modules
from sites.posting import closed_forms, live_forms

RECENTLY = timedelta(days=7)
BRAND_FILE = "brand.json"


@dataclass(frozen=True)
class Pointer:
    icon: str
    text: str
    url: str
    done: bool = False


def long_work(actor: Actor) -> Iterator[Pointer]:
    """Their own. An owner also sees others' changes, but could not open their previews."""
    for job in jobs_to_see():
        if job.actor_id == actor.pk or (actor.is_owner and not KINDS[job.kind].only_reads):
            yield _pointer_to(job)


def warnings() -> Iterator[Pointer]:
    for site in Site.objects.filter(online=True):
        for form in closed_forms(site, live_forms(site)):
            text = _("The form “%(form)s” on the site “%(site)s” is closed: visitors are turned away.")
            url = f"{reverse('admin:site_open_form', args=[site.name])}?{urlencode({'form': form})}"
            yield Pointer("block", text % {"form": form, "site": site.name}, url)
    for module in nearly_full_modules():
        text = _("“%(module)s” is %(percent)d%% full. Archive its old records to make room.")
        values = {"module": module.label, "percent": 100 * module.count // module.capacity}
        yield Pointer("inventory_2", text % values, reverse("admin:module_archive", args=[module.name]))
    if count := BlockedWrite.objects.filter(at__gte=timezone.now() - RECENTLY).count():
        text = ngettext(
            "The guard kept a secret or contact details out %(count)d time in the last 7 days.",
            "The guard kept secrets or contact details out %(count)d times in the last 7 days.",
            count,
        )
        yield Pointer("shield", text % {"count": count}, reverse("admin:guard"))
    if count := waiting_suggestions().count():
        text = ngettext(
            "%(count)d change of contact details from your site is waiting to be checked.",
            "%(count)d changes of contact details from your site are waiting to be checked.",
            count,
        )
        yield Pointer("contacts", text % {"count": count}, reverse("admin:people"))
    if count := expired_files().count():
        text = ngettext(
            "%(count)d file has expired. Bring it up to date, or delete it.",
            "%(count)d files have expired. Bring them up to date, or delete them.",
            count,
        )
        yield Pointer("event_busy", text % {"count": count}, reverse("admin:expired_files"))


def _pointer_to(job: Job) -> Pointer:
    icon, text = {
        Job.Status.RUNNING: ("hourglass_top", _("Under way: %(work)s")),
        Job.Status.DONE: ("task_alt", _("Finished: %(work)s")),
        Job.Status.STOPPED: ("error", _("Stopped before its end: %(work)s")),
    }[Job.Status(job.status)]
    return Pointer(icon, text % {"work": KINDS[job.kind].title}, job.get_absolute_url())


def first_steps(company: Company, sections: Sequence[Section]) -> list[Pointer]:
    """A file that the owner removed asks for nothing, and one department's goals are enough to start."""
    texts = {
        "direction.md": ("explore", _("Say what you do and where you are going")),
        "rules/offers.md": ("sell", _("List your offers and prices")),
        "rules/company.md": ("schedule", _("Give your address, hours and legal identity")),
        "rules/voice.md": ("chat", _("Describe how you speak to customers")),
        "rules/house-rules.md": ("gavel", _("Set your house rules")),
    }
    bodies = dict(live_files().filter(key__in=[*texts, BRAND_FILE]).values_list("key", "body"))
    has_called = Agent.objects.filter(first_call_at__isnull=False).exists()
    is_reachable = bool(company.website or any(company.contacts))
    has_goals = not sections or any(section.goals for section in sections)
    return [
        Pointer("cable", pgettext("step", "Connect your AI"), reverse("admin:connect"), has_called),
        Pointer("storefront", _("Say how customers reach you"), reverse("admin:company"), is_reachable),
        *(
            Pointer(icon, text, reverse("admin:file", args=[path]), _is_answered(bodies[path]))
            for path, (icon, text) in texts.items()
            if path in bodies
        ),
        Pointer("palette", _("Describe your brand"), reverse("admin:brand"), _has_a_brand(bodies)),
        Pointer("flag", _("Set a department’s goals"), reverse("admin:departments"), has_goals),
        *(
            Pointer(
                "language",
                _("Choose whether the site “%(site)s” changes only with your yes") % {"site": site.name},
                reverse("admin:site_approval", args=[site.name]),
                site.needs_approval is not None,
            )
            for site in Site.objects.all()
        ),
    ]


def _is_answered(body: str) -> bool:
    return not any(prompt in body for prompt in PROMPTS)


def _has_a_brand(bodies: dict[str, str]) -> bool:
    brand = parse_json(bodies.get(BRAND_FILE, "null"))
    return not isinstance(brand, dict) or any(brand.values())
