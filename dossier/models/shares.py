from django.db import models

from dossier.models.files import File, Folder


class Share(models.Model):
    """Lets staff read one file, or all that is in one folder."""

    file = models.ForeignKey(File, on_delete=models.CASCADE, null=True, related_name="+")
    folder = models.ForeignKey(Folder, on_delete=models.CASCADE, null=True, related_name="+")
    # The row outlives the sharing, so that an undo can bring it back.
    removed = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(file__isnull=True) ^ models.Q(folder__isnull=True), name="shares_one_place"
            )
        ]

    def __str__(self) -> str:
        return self.path

    @property
    def path(self) -> str:
        return str(self.file or self.folder)
