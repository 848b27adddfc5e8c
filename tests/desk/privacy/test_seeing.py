from django.urls import reverse

from office.tasks import create_task
from people.services import create_person, update_person
from people.visitors import match_or_create
from records.services import update_record


def test_a_person_s_page_shows_the_records_that_the_viewer_may_see(
    owner_client, staff_client, add_record, eloise
):
    add_record({"title": "Linen apron"}, person=eloise)
    add_record({"title": "Late payment"}, module="payments", department="finance", person=eloise)
    as_owner, as_staff = (
        client.get(eloise.get_absolute_url()).text for client in (owner_client, staff_client)
    )
    assert ("Linen apron" in as_owner, "Late payment" in as_owner) == (True, True)
    assert ("Linen apron" in as_staff, "Late payment" in as_staff) == (True, False)


def test_download_and_erasure_are_the_owner_s(staff_client, eloise):
    for name in ("download_person", "review_download", "erase_person"):
        url = reverse(f"admin:{name}", args=[eloise.id])
        assert url not in staff_client.get(eloise.get_absolute_url()).text
        assert staff_client.get(url).status_code == 403
        assert staff_client.post(url, {"base_version": 1, "understood": "on"}).status_code == 403


def test_the_download_holds_all_on_the_person_and_nothing_else(owner_client, agent, add_record, eloise):
    update_person(actor=agent, id=eloise.id, base_version=1, name="Éloïse Tanguy")
    match_or_create(actor=agent, email=eloise.emails[0], phone="0639980009")
    order = add_record({"item": "Apron"}, person=eloise)
    update_record(actor=agent, id=order.id, base_version=1, data={"item": "Towel"})
    add_record({"item": "Someone else’s"})
    create_task(actor=agent, department="sales", title="Call Eloise Kervadec back")

    response = owner_client.get(reverse("admin:download_person", args=[eloise.id]))
    held = response.json()
    assert [version["name"] for version in held["history"]] == ["Éloïse Kervadec", "Éloïse Tanguy"]
    assert [each["phone"] for each in held["given_in_site_forms"]] == ["+33639980009"]
    assert [version["data"]["item"] for version in held["records"][0]["history"]] == ["Apron", "Towel"]
    assert [mention["words"] for mention in held["mentions"]] == ["Call Eloise Kervadec back"]
    assert "Someone else" not in response.text


def test_the_owner_reviews_what_goes_out(owner_client, agent, add_record, eloise):
    hers = add_record({"item": "Apron"}, person=eloise)
    loose = add_record({"email": "eloise.k@example.com", "item": "Towel"})
    by_mistake = add_record({"item": "Ana’s cushion"}, person=eloise)
    update_record(actor=agent, id=by_mistake.id, base_version=1, person="")
    url = reverse("admin:review_download", args=[eloise.id])

    page = owner_client.get(url)
    suggested = {item.mention.id: item.suggested.value for item in page.context["items"]}
    assert "It may be someone else’s" in page.text
    held = owner_client.post(url, suggested).json()
    assert [record["data"] for record in held["records"]] == [loose.data, hers.data]

    held = owner_client.post(url, suggested | {f"record:{hers.id}": "nothing", f"record:{loose.id}": "words"})
    assert held.json()["records"] == []
    assert [(each["module"], each["words"]) for each in held.json()["mentions"]] == [
        ("Orders", "eloise.k@example.com")
    ]
    assert "cushion" not in owner_client.get(reverse("admin:download_person", args=[eloise.id])).text


def test_a_version_that_was_linked_to_someone_else_stays_out(owner, owner_client, agent, add_record, eloise):
    record = add_record({"town": "Ana’s town"}, person=create_person(actor=owner, name="Ana Roux"))
    update_record(actor=agent, id=record.id, base_version=1, data={"town": "Brest"}, person=eloise.id)
    text = owner_client.get(reverse("admin:download_person", args=[eloise.id])).text
    assert ("Brest" in text, "Ana" in text) == (True, False)


def test_the_download_quotes_each_note_of_a_thread_that_names_them(owner_client, api, eloise):
    task = api.ok("create_task", department="sales", title="Call Éloïse Kervadec")["id"]
    for note in ("Éloïse Kervadec is unwell", "The kiln is mended", "Wrote to eloise.k@example.com"):
        api.ok("note_task", id=task, note=note)

    [mention] = owner_client.get(reverse("admin:download_person", args=[eloise.id])).json()["mentions"]
    assert (
        mention["words"] == "Call Éloïse Kervadec · Éloïse Kervadec is unwell · Wrote to eloise.k@example.com"
    )
