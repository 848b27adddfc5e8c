"""How files lead to each other. `dossier.links` keeps these tables in step with each write."""

from django.db import models

from dossier.models.files import File


class Forward(models.Model):
    """Where a moved file now is. It counts only while its source is deleted, and never makes a chain."""

    source = models.OneToOneField(File, on_delete=models.CASCADE, primary_key=True, related_name="forward")
    target = models.ForeignKey(File, on_delete=models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.source_id} → {self.target_id}"


class PageName(models.Model):
    """What [[a name]] may call a page: its file's name, which outlives a move, or its title."""

    file = models.ForeignKey(File, on_delete=models.CASCADE, related_name="+")
    name = models.CharField(max_length=200, db_index=True)
    is_title = models.BooleanField()

    def __str__(self) -> str:
        return self.name


class PageLink(models.Model):
    """A link in a live page. It is broken if it has no target, or a deleted one."""

    source = models.ForeignKey(File, on_delete=models.CASCADE, related_name="+")
    target = models.ForeignKey(File, on_delete=models.SET_NULL, null=True, related_name="+", db_index=False)
    typed = models.CharField(max_length=200)
    # What it may mean, as in `dossier.links.meanings.Meanings`.
    beside = models.CharField(max_length=200, db_index=True)
    from_root = models.CharField(max_length=200, db_index=True)
    name = models.CharField(max_length=200, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["target", "source"], name="link_by_target")]

    def __str__(self) -> str:
        return self.typed
