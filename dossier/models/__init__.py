from dossier.models.files import File, Folder, SearchEntry

__all__ = ["File", "Folder", "SearchEntry"]
