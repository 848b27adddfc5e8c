from collections.abc import Iterable
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from dossier.models import Site
from dossier.operations import MOST_EDITS, edits_field
from dossier.sites.checks import FILES_LIMIT, SIZE_LIMIT
from dossier.sites.deploys import SiteChange, deploy_site
from dossier.sites.reading import site_or_new
from office.addresses import absolute_url
from office.catalogue.answers import AnswerSerializer, WarningSerializer
from office.catalogue.arguments import Arguments, JsonObject, RawText, Text, Version
from office.catalogue.operation import Answer, Created, Operation, register
from office.models import Actor
from office.models.actors import Scope
from office.refusals import warning
from sites.drafts import make_draft
from sites.posting import closed_forms, forms_in


class EditsByPath(serializers.DictField):
    child = edits_field(min_length=1)

    def run_child_validation(self, data: Any) -> Any:
        """DRF judges every item before it counts them."""
        lengths = [len(edits) for edits in data.values() if isinstance(edits, list)]
        if len(data) > FILES_LIMIT or max(lengths, default=0) > MOST_EDITS:
            message = _("At most %(files)d files, with %(edits)d edits each.")
            raise serializers.ValidationError(message % {"files": FILES_LIMIT, "edits": MOST_EDITS})
        return super().run_child_validation(data)


class DeploySiteArguments(Arguments):
    site = Text(help_text=_("Its name, such as “main”."))
    files = JsonObject(
        required=False, help_text=_('{"index.html": "its whole text", "images/logo.png": {"base64": "…"}}')
    )
    edits = EditsByPath(required=False, help_text=_("By path, as in edit."))
    remove = serializers.ListField(child=RawText(), required=False, help_text=_("Paths to drop."))
    base_version = Version(help_text=_("The site’s version in briefing, not a file’s; 0 for a new site."))
    note = Text(help_text=_("What changes and why, for the owner."))
    draft = serializers.BooleanField(
        required=False, help_text=_("true: publish nothing; get a preview, and an id for a change_set.")
    )


class DeployedSiteSerializer(AnswerSerializer):
    site = serializers.CharField()
    version = serializers.IntegerField()
    url = serializers.CharField()
    changed = serializers.BooleanField()
    warnings = WarningSerializer(many=True)
    draft = serializers.CharField(required=False)
    preview_url = serializers.CharField(required=False)


def deploy(actor: Actor, draft: bool = False, **arguments: Any) -> Answer:
    if draft:
        made = make_draft(actor=actor, change=SiteChange(**arguments))
        answer = _answer(site_or_new(made.site), False, made.files.values_list("text", flat=True))
        return {**answer, "draft": made.id, "preview_url": made.preview_url}
    deployed = deploy_site(actor=actor, **arguments)
    written = [path.lower() for way in ("files", "edits") for path in arguments.get(way, {})]
    texts = deployed.site.live_files().filter(key__in=written, file__isnull=False)
    answer = _answer(deployed.site, deployed.changed, texts.values_list("file__body", flat=True))
    return answer if arguments["base_version"] else Created(answer)


def _answer(site: Site, changed: bool, texts: Iterable[str]) -> dict[str, Any]:
    return {
        "site": site.name,
        "version": site.version,
        "url": site.url,
        "changed": changed,
        "warnings": _warnings(site, forms_in(site, texts)) if site.pk else [],
    }


def _warnings(site: Site, posted_to: Iterable[str]) -> list[dict[str, str]]:
    offline = _("The owner took this site offline, so visitors don’t see it.")
    closed = _(
        "The form “%(module)s” is closed, so visitors who send it are turned away. Ask the owner to "
        "open it, under that name, at %(url)s"
    )
    url = absolute_url(reverse("admin:site_open_form", args=[site.name]))
    return ([] if site.online else [warning("site_offline", offline)]) + [
        warning("form_closed", closed % {"module": module, "url": url})
        for module in closed_forms(site, posted_to)
    ]


register(
    Operation(
        name="deploy_site",
        method="POST",
        route="/sites/deploy",
        description=_(
            "Publish a static site, public at once. Files that you don’t name stay. Use relative links. For "
            "forms and the sandbox, first read skills/get-help/references/sites.md. On stale_version, read "
            "your files again under sites/<site>/, redo your change and send current_version."
        ),
        arguments=DeploySiteArguments,
        answer=DeployedSiteSerializer,
        handler=deploy,
        scopes=(Scope.SITES,),
        creates=True,
        destructive=True,
        request_limit=SIZE_LIMIT,
    ),
    order=80,
)
