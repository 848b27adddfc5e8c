import pytest


@pytest.fixture
def write(api):
    def write(path, body="Some text", base_version=0):
        return api.ok("write", path=path, body=body, base_version=base_version, note="Test")

    return write


@pytest.fixture
def refused_write(api):
    def refused_write(code, path="notes/a.md", body="Some text", base_version=0, note="Test"):
        return api.refused(code, "write", path=path, body=body, base_version=base_version, note=note)

    return refused_write
