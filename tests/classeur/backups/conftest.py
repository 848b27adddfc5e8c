import pytest

from classeur.backups.saving import save_backup


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    settings.CLASSEUR_HOME = tmp_path


@pytest.fixture
def backup(transactional_db, api, tmp_path):
    """A backup of the test company, with one file that has two versions."""
    api.ok("write", path="notes/a.md", body="Première", base_version=0, note="Test")
    api.ok("write", path="notes/a.md", body="Les réservations de sa sœur", base_version=1, note="Test")
    save_backup(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"
