from urllib.parse import urlsplit

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from dossier.models.files import File
from office.addresses import absolute_url
from office.models import Actor
from office.models.fields import KeyField


class Site(models.Model):
    name = KeyField(max_length=63, unique=True)
    version = models.PositiveIntegerField(default=0)
    online = models.BooleanField(default=True)
    host = KeyField(max_length=253, blank=True)
    # Null until the owner has chosen, which counts as no.
    needs_approval = models.BooleanField(null=True)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["host"], condition=~models.Q(host=""), name="one_site_a_host")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:site", args=[self.name])

    @property
    def folder(self) -> str:
        """Where its text files are in the dossier."""
        return f"sites/{self.name}"

    @property
    def shared_url(self) -> str:
        """Its address on Classeur's own host, which works with or without a host name."""
        return absolute_url(f"/{self.folder}/")

    @property
    def url(self) -> str:
        if not self.host:
            return self.shared_url
        classeur = urlsplit(settings.CLASSEUR_URL)
        return f"{classeur.scheme}://{self.host}{f':{classeur.port}' if classeur.port else ''}/"

    def live_files(self) -> models.QuerySet["SiteFile"]:
        return self.files.filter(until=None)

    def files_at(self, version: int) -> models.QuerySet["SiteFile"]:
        return self.files.filter(models.Q(until=None) | models.Q(until__gt=version), since__lte=version)


class Deploy(models.Model):
    site = models.ForeignKey(Site, on_delete=models.PROTECT, related_name="deploys")
    version = models.PositiveIntegerField()
    actor = models.ForeignKey(Actor, on_delete=models.PROTECT, related_name="+")
    note = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-version"]
        constraints = [models.UniqueConstraint(fields=["site", "version"], name="one_deploy_a_version")]

    def __str__(self) -> str:
        return f"{self.site} {self.version}"


class Asset(models.Model):
    """An image, a font or a PDF, stored once however many paths, sites and deploys use it."""

    digest = KeyField(max_length=64, primary_key=True)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.digest


class TextAsset(models.Model):
    """A style sheet or a script too long for the dossier. It has no digest, since a purge may rewrite it."""

    site = models.ForeignKey(Site, on_delete=models.PROTECT, related_name="+")
    body = models.TextField()

    def __str__(self) -> str:
        return f"{self.site} {self.pk}"


class SiteFile(models.Model):
    """What one path held from the deploy `since` up to, but not in, the deploy `until`.

    Text is only named, as a version of a dossier file or as an asset, so that a purge leaves no copy.
    """

    site = models.ForeignKey(Site, on_delete=models.PROTECT, related_name="files")
    # The path inside the site in lower case, which is how paths compare.
    key = KeyField(max_length=200)
    path = models.CharField(max_length=200)
    since = models.PositiveIntegerField()
    until = models.PositiveIntegerField(null=True)
    file = models.ForeignKey(File, on_delete=models.PROTECT, null=True, related_name="+")
    file_version = models.PositiveIntegerField(null=True)
    asset = models.ForeignKey(Asset, on_delete=models.PROTECT, null=True, related_name="+")
    text_asset = models.ForeignKey(TextAsset, on_delete=models.PROTECT, null=True, related_name="uses")

    class Meta:
        ordering = ["key"]
        constraints = [
            models.UniqueConstraint(
                fields=["site", "key"], condition=models.Q(until=None), name="one_live_file_a_path"
            )
        ]

    def __str__(self) -> str:
        return self.path
