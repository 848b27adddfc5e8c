from django.db import models

from records.models import Module


class CardSettings(models.Model):
    """The owner's corrections to a module's card. A card needs none."""

    module = models.OneToOneField(Module, on_delete=models.CASCADE, primary_key=True, related_name="card")
    hidden = models.BooleanField(default=False)
    position = models.PositiveIntegerField(null=True)
    # By role, a field's name, or null for none. Under “unit”, “cents” or “main”.
    # What is left out is guessed.
    fields = models.JSONField(default=dict)
    # By status id, whether its records count. A status that is left out is guessed.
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
