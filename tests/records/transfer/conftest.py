import pytest

from records.models import Record
from records.transfer.exporting import export_records
from records.transfer.files import read_records
from records.transfer.importing import import_records


@pytest.fixture
def load(owner):
    def load(content, module="payments", **options):
        file = read_records(content.encode() if isinstance(content, str) else content, module=module)
        return import_records(actor=owner, module=module, department="finance", file=file, **options)

    return load


@pytest.fixture
def export(owner):
    return lambda file_format: export_records(actor=owner, module="payments", file_format=file_format)


@pytest.fixture
def stored():
    def stored(module="payments", attribute="data"):
        records = Record.objects.filter(module__name=module, deleted=False).order_by("serial")
        return [getattr(record, attribute) for record in records]

    return stored
