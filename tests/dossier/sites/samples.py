"""Files for test sites, and a way to deploy them that follows the site's version."""

import base64

from dossier.sites.deploys import deploy_site
from dossier.sites.reading import find_site

# One transparent pixel.
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="
)
SVG = '<svg xmlns="http://www.w3.org/2000/svg">{}</svg>'
CUSTOMER = "josiane.perrichon" + "@orange.fr"


def encoded(content):
    return {"base64": base64.b64encode(content.encode() if isinstance(content, str) else content).decode()}


def deploy(actor, files, *, site="main", remove=(), note="A deploy."):
    known = find_site(site)
    return deploy_site(
        actor=actor,
        site=site,
        files=files,
        remove=remove,
        base_version=known.version if known else 0,
        note=note,
    ).site
