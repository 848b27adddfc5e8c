from dossier.models.files import File, Folder
from dossier.models.search import Embedding, SearchEntry
from dossier.models.sites import Asset, Deploy, Site, SiteFile, TextAsset

__all__ = ["Asset", "Deploy", "Embedding", "File", "Folder", "SearchEntry", "Site", "SiteFile", "TextAsset"]
