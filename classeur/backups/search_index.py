"""The search index's words would be a third of a backup, so a restore makes them again from the files."""

from dossier.models import SearchEntry
from dossier.search.entries import entry_for
from office.imports import Progress

# The rows themselves stay, as vectors hang from them.
LEFT_BLANK = {("dossier.searchentry", "terms"), ("dossier.searchentry", "words")}


def fill_search_index(progress: Progress) -> None:
    """Once the database is at this release. A real entry's words are never blank: spaces frame them."""
    for id in progress(list(SearchEntry.objects.filter(words="").values_list("pk", flat=True))):
        blank = SearchEntry.objects.filter(pk=id)
        entry = entry_for(*blank.values_list("file__path", "file__body").get())
        blank.update(terms=entry.terms, words=entry.words)
