from django.db import models

from records.models import Module


class CardSettings(models.Model):
    """How the owner wants a module's card. A card needs none."""

    module = models.OneToOneField(Module, on_delete=models.CASCADE, primary_key=True, related_name="card")
    hidden = models.BooleanField(default=False)
    position = models.PositiveIntegerField(null=True)
    # For a month: an amount, or for a module with no money a number of records.
    target = models.DecimalField(max_digits=14, decimal_places=2, null=True)
    # The first release's corrections. A migration copied them into the module's shape; nothing reads them.
    fields = models.JSONField(default=dict)
    statuses = models.JSONField(default=dict)

    def __str__(self) -> str:
        return str(self.module)


class StoredFigures(models.Model):
    """A card's figures, good for as long as `basis` is. Any row can be dropped and is then made again."""

    module = models.OneToOneField(Module, on_delete=models.CASCADE, primary_key=True, related_name="+")
    basis = models.CharField(max_length=64)
    figures = models.JSONField()

    def __str__(self) -> str:
        return self.basis
