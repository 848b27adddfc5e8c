import pytest

from dossier.company_file import as_file_body
from dossier.models import Asset, File, Site
from dossier.reading import get_file
from dossier.services import write_file
from dossier.sites.deploys import roll_back
from dossier.sites.reading import body_of, changes_in
from office.refusals import Refusal
from tests.dossier.sites.samples import CUSTOMER, PNG, deploy


@pytest.fixture
def site(agent):
    deploy(agent, {"index.html": "one", "old.html": "old", "logo.png": PNG, "same.css": "p{}"})
    return deploy(
        agent, {"index.html": "two", "new.html": "new", "logo.png": PNG + b"2"}, remove=["old.html"]
    )


def back(actor, version, base_version=2):
    return roll_back(actor=actor, site="main", version=version, base_version=base_version, note="Back").site


def refusal_of(*arguments):
    with pytest.raises(Refusal) as caught:
        back(*arguments)
    return caught.value


def test_a_roll_back_is_a_new_deploy_of_the_old_files(owner, site):
    site = back(owner, 1)
    files = {entry.path: body_of(entry) for entry in site.live_files()}
    assert files == {"index.html": "one", "old.html": "old", "logo.png": PNG, "same.css": "p{}"}
    assert (site.version, Asset.objects.count(), get_file("sites/main/index.html").body) == (3, 2, "one")


def test_each_deploy_knows_the_files_that_it_touched(site):
    changes = changes_in(site, [site.deploys.first()])[2]
    assert {change.entry.path: change.how for change in changes} == {
        "index.html": "changed",
        "logo.png": "changed",
        "new.html": "added",
        "old.html": "removed",
    }


def test_version_0_is_an_empty_site(owner, site):
    assert not back(owner, 0).live_files().exists()


def test_a_purged_text_can_not_come_back(owner, site):
    File.history.filter(key="sites/main/index.html", version=1).update(purged=True, body="")
    refusal = refusal_of(owner, 1)
    assert "“index.html” had then was purged" in refusal.message
    assert Site.objects.get().version == 2


def test_a_roll_back_passes_the_guard_again(owner):
    company = {"name": "Atelier Brumelle", "language": "en", "region": "FR"}
    listed = as_file_body({**company, "public_contacts": [CUSTOMER]})
    write_file(actor=owner, path="company.json", body=listed, base_version=1, note="Listed")
    deploy(owner, {"index.html": CUSTOMER})
    deploy(owner, {"index.html": "Hi"})
    write_file(actor=owner, path="company.json", body=as_file_body(company), base_version=2, note="Unlisted")
    assert refusal_of(owner, 1).code == "contact_found"


def test_a_roll_back_needs_the_owner_the_current_base_and_a_known_version(owner, agent, site):
    assert refusal_of(agent, 1).code == "forbidden"
    assert refusal_of(owner, 1, 1).code == "stale_version"
    assert refusal_of(owner, 3).code == "not_found"
