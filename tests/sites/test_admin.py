import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from dossier.models import Site
from dossier.sites.reading import images_of
from sites.models import SiteForm
from tests.dossier.sites.samples import CUSTOMER, PNG, SVG, deploy


def url(page, *arguments):
    return reverse(f"admin:{page}", args=["main", *arguments])


def upload(client, files, **fields):
    images = [SimpleUploadedFile(name, content) for name, content in files]
    return client.post(url("site_images"), {"images": images, **fields}, follow=True)


def test_with_no_site_the_list_says_what_to_do(owner_client):
    assert "Ask your AI" in owner_client.get(reverse("admin:sites")).text
    assert owner_client.get(url("site")).status_code == 404


def test_a_sites_page_says_who_changed_what_and_why(owner_client, agent, site):
    deploy(agent, {"prices.html": "Dearer"}, remove=["app.js"], note="<b>New prices</b>")
    page = owner_client.get(url("site")).text
    assert all(text in page for text in ("Claude", "&lt;b&gt;New prices", "2 files touched", "Removed"))


def test_going_back_is_refused_if_the_site_moved_on_since_the_page_was_shown(owner_client, agent, site):
    deploy(agent, {"index.html": "Two"})
    assert "now at version 2" in owner_client.post(url("site_roll_back", 1, 1), follow=True).text
    owner_client.post(url("site_roll_back", 2, 1))
    assert owner_client.get("/sites/main/").text == "<h1>Café</h1>"


def test_uploaded_images_get_plain_names_and_replace_nothing_unasked(owner_client, site):
    upload(owner_client, [("Été à l’atelier.PNG", PNG), ("IMG_20261224_153012.png", PNG), ("a.png", PNG)])
    upload(owner_client, [("a.png", PNG + b"2"), ("a.png", PNG + b"3")])
    assert [path.removeprefix("images/") for path in images_of(site)[:5]] == [
        "a-2.png",
        "a-3.png",
        "a.png",
        "ete-a-l-atelier.png",
        "img_20261224_153012.png",
    ]
    upload(owner_client, [("a.png", PNG + b"4")], replace="on")
    assert owner_client.get("/sites/main/images/a.png").content == PNG + b"4"
    assert Site.objects.get().version == 4


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ([], "required"),
        ([("page.html", b"Hi")], "is not an image"),
        ([("photo.jpg", PNG)], "not really a .jpg"),
        ([("card.svg", SVG.format(CUSTOMER).encode())], "contact details"),
    ],
)
def test_a_bad_upload_is_explained(owner_client, site, files, reason):
    assert reason in upload(owner_client, files).text
    assert Site.objects.get().version == 1


def test_the_zip_holds_the_site_as_it_is_now(owner_client, agent, site):
    deploy(agent, {"index.html": "Two"}, remove=["app.js"])
    archive = zipfile.ZipFile(io.BytesIO(owner_client.get(url("site_download")).getvalue()))
    assert (archive.read("index.html"), archive.read("logo.png")) == (b"Two", PNG)
    assert "app.js" not in archive.namelist()


def test_the_owner_opens_a_form_to_a_new_module_then_mutes_and_closes_it(owner_client, site):
    assert "Give the module a name" in owner_client.post(url("site_open_form"), {"department": "sales"}).text
    owner_client.post(url("site_open_form"), {"label": "Réservations", "department": "sales", "notify": "on"})
    assert SiteForm.objects.get(module__name="reservations").notify
    owner_client.post(url("site_notify", "reservations"))
    assert not SiteForm.objects.get().notify
    owner_client.post(url("site_close_form", "reservations"))
    owner_client.post(url("site_notify", "reservations"), {"notify": "on"})
    assert not SiteForm.objects.exists()


def test_the_owner_sets_the_host_and_takes_the_site_offline(owner_client, site):
    assert "Classeur’s own address" in owner_client.post(url("site_host"), {"host": "localhost"}).text
    owner_client.post(url("site_host"), {"host": "www.brumelle.example"})
    assert owner_client.get(url("site_offline")).status_code == 405
    owner_client.post(url("site_offline"))
    assert Site.objects.values_list("host", "online").get() == ("www.brumelle.example", False)


@pytest.mark.parametrize("page", ["site", "site_download", "site_images", "site_open_form", "site_offline"])
def test_staff_are_kept_out(staff_client, site, page):
    assert staff_client.get(url(page)).status_code == 403


def test_a_closed_form_on_the_site_is_pointed_out_and_offered(owner_client, agent, bookings):
    page = '<form action="forms/Contact_us"></form><!-- <form action="forms/old"> -->'
    deploy(agent, {"index.html": page})
    assert "“contact_us” on the site “main” is closed" in owner_client.get("/admin/").text
    assert "“old”" not in owner_client.get("/admin/").text
    assert '<option value="contact_us" selected>' in owner_client.get(url("site_open_form")).text
    elsewhere = owner_client.post(url("site_open_form"), {"module": "bookings"}, follow=True)
    assert "still turned away from: contact_us" in elsewhere.text
    owner_client.post(url("site_open_form"), {"module": "contact_us", "department": "sales"})
    assert "is closed" not in owner_client.get("/admin/").text
    assert owner_client.post("/sites/main/forms/Contact_us", {"name": "Iris"}).status_code == 303
