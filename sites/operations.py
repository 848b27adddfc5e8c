from collections.abc import Mapping
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from dossier.models import Site
from dossier.sites.checks import SIZE_LIMIT
from dossier.sites.deploys import deploy_site
from office.addresses import absolute_url
from office.catalogue.answers import AnswerSerializer, WarningSerializer
from office.catalogue.arguments import Arguments, JsonObject, RawText, Text, Version
from office.catalogue.operation import Answer, Created, Operation, register
from office.models import Actor
from office.models.actors import Scope
from office.refusals import warning
from sites.services import closed_forms


class DeploySiteArguments(Arguments):
    site = Text(help_text=_("Its name, such as “main”."))
    files = JsonObject(
        help_text=_(
            '{"index.html": "its whole text", "images/logo.png": {"base64": "…"}}, or {} to only remove.'
        )
    )
    remove = serializers.ListField(child=RawText(), required=False, help_text=_("Paths to drop."))
    base_version = Version(help_text=_("The site’s version in briefing, not a file’s; 0 for a new site."))
    note = Text(help_text=_("What changes and why, for the owner."))


class DeployedSiteSerializer(AnswerSerializer):
    site = serializers.CharField()
    version = serializers.IntegerField()
    url = serializers.CharField()
    changed = serializers.BooleanField()
    warnings = WarningSerializer(many=True)


def deploy(actor: Actor, **arguments: Any) -> Answer:
    deployed = deploy_site(actor=actor, **arguments)
    site = deployed.site
    answer = {
        "site": site.name,
        "version": site.version,
        "url": site.url,
        "changed": deployed.changed,
        "warnings": _warnings(site, arguments["files"]),
    }
    return answer if arguments["base_version"] else Created(answer)


def _warnings(site: Site, files: Mapping[str, object]) -> list[dict[str, str]]:
    offline = _("The owner took this site offline, so visitors don’t see it.")
    closed = _(
        "The form “%(module)s” is closed, so visitors who send it are turned away. Ask the owner to "
        "open it, under that name, at %(url)s"
    )
    url = absolute_url(reverse("admin:site_open_form", args=[site.name]))
    return ([] if site.online else [warning("site_offline", offline)]) + [
        warning("form_closed", closed % {"module": module, "url": url})
        for module in closed_forms(site, files)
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
