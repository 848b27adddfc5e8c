import io
import zipfile

from dossier.models import TextAsset
from dossier.reading import find_file
from dossier.sites.deploys import roll_back
from dossier.transfer.exporting import write_zip
from tests.dossier.sites.samples import deploy, encoded
from tests.support import KEY

LONG = "p { color: red }\n" + "a { margin: 0 }\n" * 13_000


def test_a_style_sheet_can_outgrow_the_dossier_and_come_back(api, agent, owner, client):
    deploy(agent, {"style.css": "p {}"})
    deploy(agent, {"style.css": LONG})
    assert find_file("sites/main/style.css") is None
    assert deploy(agent, {"style.css": LONG}).version == 2
    assert api.ok("briefing")["sites"][0]["assets"] == ["style.css"]
    edits = {"style.css": [{"old": "red", "new": "blue"}]}
    api.ok("deploy_site", site="main", edits=edits, base_version=2, note="Blue.")
    served = client.get("/sites/main/style.css")
    assert (served.text, served["Content-Type"]) == (LONG.replace("red", "blue"), "text/css; charset=utf-8")

    roll_back(actor=owner, site="main", version=2, base_version=3, note="Back.")
    write_zip(actor=owner, file=(export := io.BytesIO()))
    assert zipfile.ZipFile(export).read("sites/main/style.css").decode() == LONG
    assert TextAsset.objects.count() == 2
    roll_back(actor=owner, site="main", version=1, base_version=4, note="Back.")
    assert client.get("/sites/main/style.css").text == find_file("sites/main/style.css").body == "p {}"


def test_a_long_script_passes_the_guard_however_it_is_sent(api):
    for sent in (LONG + KEY, encoded(LONG + KEY)):
        api.refused(
            "secret_found", "deploy_site", site="main", files={"a.js": sent}, base_version=0, note="A."
        )


def test_a_pdf_must_be_one(api, client):
    new = {"site": "main", "base_version": 0, "note": "Prices."}
    api.refused("invalid_body", "deploy_site", files={"prices.pdf": encoded("<script>")}, **new)
    api.ok("deploy_site", files={"prices.pdf": encoded("%PDF-1.4")}, **new)
    assert client.get("/sites/main/prices.pdf")["Content-Type"] == "application/pdf"
