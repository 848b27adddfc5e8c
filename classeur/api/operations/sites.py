from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from classeur.api.answers import Shape, WarningSerializer
from classeur.api.arguments import Arguments, JsonObject, RawText, Text, Version
from classeur.api.operation import Answer, Created, Operation
from dossier.sites.checks import SIZE_LIMIT
from dossier.sites.deploys import deploy_site
from office.models import Actor
from office.models.actors import Scope
from office.refusals import warning


class DeploySiteArguments(Arguments):
    site = Text(help_text=_("Its name, such as “main”."))
    files = JsonObject(help_text=_('Path in the site: whole text, or {"base64": …} for images and fonts.'))
    remove = serializers.ListField(child=RawText(), required=False, help_text=_("Paths to drop."))
    base_version = Version(help_text=_("The site’s version in briefing; 0 for a new site."))
    note = Text()


class DeployedSiteSerializer(Shape):
    site = serializers.CharField()
    version = serializers.IntegerField()
    url = serializers.CharField()
    changed = serializers.BooleanField()
    warnings = WarningSerializer(many=True)


def deploy(actor: Actor, **arguments: Any) -> Answer:
    deployed = deploy_site(actor=actor, **arguments)
    site = deployed.site
    offline = warning("site_offline", _("The owner took this site offline, so visitors don’t see it."))
    answer = {
        "site": site.name,
        "version": site.version,
        "url": site.url,
        "changed": deployed.changed,
        "warnings": [] if site.online else [offline],
    }
    return answer if arguments["base_version"] else Created(answer)


OPERATIONS = [
    Operation(
        name="deploy_site",
        method="POST",
        route="/sites/deploy",
        description=_(
            "Publish a static site, public at once. Files that you don’t name stay. Use relative links. "
            "For forms and the sandbox, first read skills/get-help/references/sites.md."
        ),
        arguments=DeploySiteArguments,
        answer=DeployedSiteSerializer,
        handler=deploy,
        scopes=(Scope.SITES,),
        creates=True,
        destructive=True,
        request_limit=SIZE_LIMIT,
    )
]
