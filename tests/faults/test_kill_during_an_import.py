import io
import re
import zipfile

from tests.faults.audit import check_nothing_is_half_there
from tests.faults.support import Owner, wait_until

FILES = 300


def test_an_import_from_the_admin_ends_after_the_server_was_killed(company):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for number in range(FILES):
            archive.writestr(f"imported/Note {number}.md", f"Note {number} about herons.\n" * 20)
    server = company.serve()
    owner = Owner(server).sign_in()
    preview = owner.upload("/admin/dossier/import/", "notes.zip", data.getvalue()).headers["Location"]
    fingerprint = re.search(r'name="fingerprint" value="(\w+)"', owner.get(preview).text)[1]
    progress = owner.post(preview, fingerprint=fingerprint).headers["Location"]

    def versions():
        return company.column("SELECT version FROM dossier_file WHERE key LIKE 'imported/%'")

    wait_until(versions)
    server.kill()
    wait_until(lambda: not server.holds_its_port())
    assert len(versions()) < FILES
    owner = owner.at(company.serve())
    wait_until(lambda: company.column("SELECT status FROM jobs_job") == ["done"])
    assert versions() == [1] * FILES
    assert f"<strong>{FILES}</strong> added" in owner.get(owner.get(progress).headers["Location"]).text
    check_nothing_is_half_there(company)
