from dossier.models.files import File, Folder, SearchEntry
from dossier.models.sites import Asset, Deploy, Site, SiteFile

__all__ = ["Asset", "Deploy", "File", "Folder", "SearchEntry", "Site", "SiteFile"]
