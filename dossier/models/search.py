"""What search derives from the live files. Nothing here has a history, or outlives its file."""

from django.db import models

from dossier.models.files import File


class SearchEntry(models.Model):
    """A live file as search sees it. The database keeps its own index of `terms`."""

    file = models.OneToOneField(File, on_delete=models.CASCADE, primary_key=True, related_name="entry")
    # The short columns come first: SQLite reads through a long one to reach the next.
    title = models.CharField(max_length=200)
    valid_until = models.DateField(null=True, db_index=True)
    # Of the file's body.
    digest = models.CharField(max_length=32)
    terms = models.TextField()
    # The folded words in order, for phrases.
    words = models.TextField()

    def __str__(self) -> str:
        return self.title


class EmbeddingQuerySet(models.QuerySet["Embedding"]):
    def current(self, model: str) -> "EmbeddingQuerySet":
        return self.filter(model=model, digest=models.F("entry__digest"))

    def outdated(self) -> "EmbeddingQuerySet":
        return self.exclude(digest=models.F("entry__digest"))


class Embedding(models.Model):
    """The vectors of a file's passages. Each binary field holds one value for each passage, end to end."""

    entry = models.OneToOneField(SearchEntry, on_delete=models.CASCADE, primary_key=True)
    # The entry's, when the vectors were made. Once it differs, they only serve to spare the endpoint the
    # passages that have not changed.
    digest = models.CharField(max_length=32)
    model = models.TextField()
    dimensions = models.PositiveIntegerField()
    signs = models.BinaryField()
    starts = models.BinaryField()
    passage_digests = models.BinaryField()
    vectors = models.BinaryField()

    objects = EmbeddingQuerySet.as_manager()

    def __str__(self) -> str:
        return str(self.entry_id)
