import pytest

from dossier.reading import find_file
from dossier.services import write_file
from office.models import Event


@pytest.fixture
def write(owner):
    def write(actor, path, body):
        file = find_file(path)
        base = file.version if file else 0
        write_file(actor=actor, path=path, body=body, base_version=base, note="Because")
        return Event.objects.latest("id")

    return write
