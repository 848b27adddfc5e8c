from dossier.models.files import File, Folder
from dossier.models.imports import Imported
from dossier.models.links import Forward, PageLink, PageName
from dossier.models.search import Embedding, SearchEntry
from dossier.models.shares import Share
from dossier.models.sites import Asset, Deploy, Site, SiteFile, TextAsset

__all__ = [
    "Asset",
    "Deploy",
    "Embedding",
    "File",
    "Folder",
    "Forward",
    "Imported",
    "PageLink",
    "PageName",
    "SearchEntry",
    "Share",
    "Site",
    "SiteFile",
    "TextAsset",
]
