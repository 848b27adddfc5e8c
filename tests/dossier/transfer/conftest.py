import zipfile

import pytest

from dossier.checks import Change
from dossier.reading import find_file
from dossier.services import apply_change, write_file
from dossier.transfer.exporting import export_dossier
from dossier.transfer.importing import import_dossier


class Dossier:
    """The owner's dossier, and a folder to export it to."""

    def __init__(self, owner, folder):
        self.owner, self.folder = owner, folder

    def text(self, path):
        file = find_file(path)
        return file and file.body

    def write(self, path, body):
        version = file.version if (file := find_file(path)) else 0
        write_file(actor=self.owner, path=path, body=body, base_version=version, note="Test")

    def delete(self, path):
        change = Change(path=path, base_version=find_file(path).version, delete=True)
        apply_change(actor=self.owner, change=change, note="Test")

    def export(self, target=None):
        return export_dossier(actor=self.owner, target=target or self.folder)

    def take(self, source=None, **options):
        return import_dossier(actor=self.owner, source=source or self.folder, **options)


@pytest.fixture
def dossier(owner, tmp_path):
    return Dossier(owner, tmp_path / "export")


@pytest.fixture
def make_zip(tmp_path):
    def make(files):
        path = tmp_path / "upload.zip"
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return path

    return make
