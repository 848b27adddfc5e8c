from django.db import models

from dossier.models import Site
from records.models import Module


class SiteForm(models.Model):
    """The owner's leave for a site's visitors to add records to a module."""

    site = models.ForeignKey(Site, on_delete=models.CASCADE, related_name="+")
    module = models.ForeignKey(Module, on_delete=models.CASCADE, related_name="+")
    notify = models.BooleanField(default=True)
    opened_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["site", "module"], name="one_form_a_module")]

    def __str__(self) -> str:
        return f"{self.site} {self.module}"

    @property
    def action(self) -> str:
        """Where it posts, from the site's root."""
        return f"forms/{self.module.name}"
