import pytest

from dossier.reading import find_file
from dossier.services import write_file

PATH = "rules/voice.md"
TEXT = "Warm.\n\nShort sentences.\n\nNo jargon.\n"


@pytest.fixture
def rewrite(owner):
    """The owner writes the file that these proposals are about."""

    def rewrite(body):
        file = find_file(PATH)
        write_file(
            actor=owner, path=PATH, body=body, base_version=file.version if file else 0, note="By hand"
        )

    rewrite(TEXT)
    return rewrite


@pytest.fixture
def propose(api, rewrite):
    def propose(**change):
        change = change or {"body": TEXT.replace("Warm", "Kind")}
        return api.ok(
            "propose", **{"kind": "file_change", "path": PATH, "base_version": 1, "note": "Why", **change}
        )

    return propose
