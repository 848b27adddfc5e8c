from django.db import models

from dossier.models.files import File


class Imported(models.Model):
    """What the last import put in a file, so that the next one knows its own work. It holds no text."""

    file = models.OneToOneField(File, primary_key=True, on_delete=models.CASCADE, related_name="+")
    # A hash of the name that the file came with, where that was respelled.
    source = models.CharField(max_length=64, blank=True)
    # A keyed hash of the text as it came, flagged values included.
    seal = models.CharField(max_length=64)
    version = models.PositiveIntegerField()
    # The version that was downloaded and edited; 0 for a text from elsewhere.
    downloaded_version = models.PositiveIntegerField()

    def __str__(self) -> str:
        return str(self.file)
