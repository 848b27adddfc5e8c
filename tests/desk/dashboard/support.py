from dossier.company_file import as_file_body
from dossier.reading import find_file
from dossier.services import write_file


def write(owner, path, body):
    file = find_file(path)
    body = body if isinstance(body, str) else as_file_body(body)
    write_file(actor=owner, path=path, body=body, base_version=file.version if file else 0, note="Test")
