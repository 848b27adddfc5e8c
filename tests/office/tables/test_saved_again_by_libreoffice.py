"""An export is opened by the real LibreOffice, saved again untouched, and imported."""

import os
import shutil
import subprocess

import pytest

from people.exporting import export_people
from people.formats import read_people
from people.importing import import_people
from people.models import Person
from records.models import Record
from records.transfer.exporting import export_records
from records.transfer.files import read_records
from records.transfer.importing import import_records

# Semicolons, quotes, UTF-8, from line 1, in French. The last option finds dates and times, as Excel does.
CSV = "Text - txt - csv (StarCalc):59,34,76,1,,1036,false,true"
RECORDS = [
    {
        "client": "Zoé Lœillet",
        "code_postal": "01400",
        "date": "2027-01-31",
        "heure": "09:30",
        "recu_le": "2027-01-31T09:30:15",
        "montant": 1234.5,
        "commande": "1234567890123456789",
        "compteur": 12345678901234567,
        "note": "=1+1",
        "paye": True,
    },
    {
        "client": "Ève « Çà; là »",
        "code_postal": "00042",
        "date": "2027-02-03",
        "heure": "00:00",
        "recu_le": "2027-02-03T23:59:00+01:00",
        "montant": -0.05,
        "commande": "1e5",
        "compteur": 123456789012,
        "note": '@SOMME(A1)\n"Deuxième" ligne',
        "paye": False,
    },
    {"client": "李娜 🙂", "code_postal": "3-4", "montant": 0.1 + 0.2, "commande": "10%", "note": "+2-1"},
    {"client": "'t Hooft", "code_postal": "1/2", "montant": 1e-7, "commande": "12 €", "note": "VRAI"},
]
PEOPLE = [
    {"name": "Zoé Lœillet", "emails": ["zoe@example.com"], "phones": ["06 39 98 00 01"], "notes": "01400"},
    {"name": "Ève Çà", "phones": ["0639980002", "0199000002"], "organisation": "=1+1", "tags": ["3-4"]},
    {"name": "李娜", "organisation": "007", "tags": ["été", "2027"], "notes": "Ligne; un\nLigne deux"},
    {"name": "Yann Morvan", "organisation": "1234567890123456789", "tags": ["09:30"], "notes": "2027-01-31"},
]


@pytest.fixture(scope="module")
def soffice(tmp_path_factory):
    program = shutil.which("soffice")
    if program is None:
        (pytest.fail if os.environ.get("REQUIRE_TEST_TOOLS") else pytest.skip)("No LibreOffice on PATH.")
    return [program, f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}", "--headless"]


def saved_again(soffice, folder, files, opened, saved):
    paths = [folder / f"{name}.{opened}" for name in files]
    for path in paths:
        path.write_bytes(files[path.stem])
    reading = [f"--infilter={CSV}"] if opened == "csv" else []
    writing = ["--convert-to", f"csv:{CSV}" if saved == "csv" else saved, "--outdir", folder / "saved"]
    in_french = os.environ | {"LC_ALL": "fr_FR.UTF-8"}
    subprocess.run([*soffice, *reading, *writing, *paths], env=in_french, check=True, timeout=300)
    return {name: (folder / "saved" / f"{name}.{saved}").read_bytes() for name in files}


def everything():
    return [row for model in (Record, Person) for row in model.objects.order_by("id").values()]


@pytest.mark.parametrize(
    ("opened", "saved"), [("csv", "csv"), ("csv", "xlsx"), ("xlsx", "xlsx"), ("xlsx", "ods"), ("xlsx", "csv")]
)
def test_an_export_saved_again_changes_nothing(soffice, api, owner, tmp_path, opened, saved):
    for number, (data, details) in enumerate(zip(RECORDS, PEOPLE, strict=True)):
        person = api.ok("save_person", **details)["id"]
        api.ok(
            "create_record", module="ventes", department="sales", data=data, key=f"00{number}", person=person
        )
    before = everything()
    exports = {
        "records": export_records(actor=owner, module="ventes", file_format=opened),
        "people": export_people(actor=owner, file_format=opened),
    }

    files = saved_again(soffice, tmp_path, exports, opened, saved)

    records = read_records(files["records"], module="ventes")
    reports = [
        import_records(actor=owner, module="ventes", department="sales", file=records),
        import_people(actor=owner, file=read_people(files["people"], region="FR")),
    ]
    assert [report.refused for report in reports] == [[], []]
    assert everything() == before
    assert [report.unchanged for report in reports] == [len(RECORDS), len(PEOPLE)]
