import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from people.models import Person
from people.services import create_person, update_person
from tests.support import KEY

FILE = "Qui;Courriel;Maison\nAna Roux;ana@example.com;Cœur de Lin\n".encode()


def upload(client, data=FILE):
    file = SimpleUploadedFile("people.csv", data)
    return client.post(reverse("admin:import_people"), {"file": file}, follow=True)


def test_staff_add_a_person_and_find_them(staff_client):
    typed = {"name": "Ana <b>Roux</b>", "emails": "a@example.com\r\nb@example.com", "tags": "pro, vip"}
    page = staff_client.post(reverse("admin:add_person"), typed, follow=True).text
    assert "Ana &lt;b&gt;Roux" in page
    assert "<b>Roux" not in page
    assert (len(Person.objects.get().emails), Person.objects.get().tags) == (2, ["pro", "vip"])
    assert "a@example.com" in staff_client.get(reverse("admin:people"), {"search": "ROUX", "tag": "vip"}).text
    assert "Nobody matches" in staff_client.get(reverse("admin:people"), {"tag": "other"}).text


def test_a_duplicate_leads_to_the_person_already_listed(staff_client, eloise):
    page = staff_client.post(reverse("admin:add_person"), {"emails": "eloise@example.com"}).text
    assert eloise.get_absolute_url() in page
    assert Person.objects.count() == 1


def test_saving_a_form_untouched_changes_nothing(owner, staff_client):
    phones = ["+33639980001", "+12025550143", "+262639981234"]
    person = create_person(actor=owner, name="Ana", phones=phones, tags=["a, b", "c"], notes="one\ntwo")
    url = reverse("admin:edit_person", args=[person.id])
    assert staff_client.post(url, staff_client.get(url).context["form"].initial).status_code == 302
    assert Person.objects.get().version == 1


def test_a_stale_form_keeps_what_was_typed_and_shows_what_changed(agent, staff_client, eloise):
    update_person(actor=agent, id=eloise.id, base_version=1, notes="Moved to Brest")
    url = reverse("admin:edit_person", args=[eloise.id])
    response = staff_client.post(url, {"name": "Lili Typed", "base_version": 1})
    assert "Lili Typed" in response.text
    assert "<ins>Moved to Brest</ins>" in response.text
    assert Person.objects.get().name == eloise.name
    staff_client.post(url, response.context["form"].data)
    assert Person.objects.get().name == "Lili Typed"


def test_history_shows_each_change_and_the_owner_brings_a_version_back(
    agent, owner_client, staff_client, eloise
):
    update_person(actor=agent, id=eloise.id, base_version=1, name="Lili")
    page = staff_client.get(reverse("admin:person_history", args=[eloise.id])).text
    assert "<del>Éloïse Le Goff</del> <ins>Lili</ins>" in page
    url = reverse("admin:restore_person", args=[eloise.id, 1])
    assert staff_client.post(url, {"base_version": 2}).status_code == 403
    owner_client.post(url, {"base_version": 2})
    assert Person.objects.get().name == eloise.name


def test_an_import_writes_only_what_was_previewed(staff_client):
    preview = upload(staff_client)
    url = preview.request["PATH_INFO"]
    corrected = {"column_0": "name", "column_1": "email", "column_2": "organisation", "confirm": ""}
    preview = staff_client.post(url, {**corrected, "previewed": preview.context["previewed"]})
    assert (preview.context["report"].added, Person.objects.count()) == (1, 0)
    staff_client.post(url, {**corrected, "previewed": preview.context["previewed"]})
    assert list(Person.objects.values_list("name", "organisation")) == [("Ana Roux", "Cœur de Lin")]
    assert "no longer here" in staff_client.get(url, follow=True).text


def test_a_preview_never_shows_a_secret_back(staff_client):
    page = upload(staff_client, f"Name,Company\nAna Roux,{KEY}\nYann Morvan,Acme\n".encode()).text
    assert ("Yann Morvan" in page, "Acme" in page, KEY[:20] in page) == (True, True, False)


def test_an_unreadable_file_leads_back_to_the_upload_with_its_cause(staff_client):
    response = upload(staff_client, b"%PDF-1.4\x00\x01\x02")
    assert response.request["PATH_INFO"] == reverse("admin:import_people")
    assert "notice error" in response.text


@pytest.mark.parametrize("file_format", ["csv", "vcf"])
def test_an_export_follows_the_filter_of_the_list(owner, staff_client, eloise, file_format):
    create_person(actor=owner, name="Ana Roux")
    url = reverse("admin:export_people")
    assert "will hold 1 person" in staff_client.get(url, {"tag": "fidele"}).text
    response = staff_client.get(url, {"tag": "fidele", "format": file_format})
    assert response["Content-Disposition"].startswith("attachment")
    assert ("Éloïse" in response.text, "Roux" in response.text) == (True, False)
