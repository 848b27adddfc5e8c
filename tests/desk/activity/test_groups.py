from django.urls import reverse

from desk.leaks.by_value import purge_value
from dossier.reading import find_file
from office.activity import grouped_events


def entries(client, url="/admin/activity/", **filters):
    return [(entry.label, entry.others) for entry in client.get(url, filters).context["entries"]]


def test_a_group_is_one_entry_that_opens_and_is_undone_as_one(api, owner_client, write):
    with grouped_events() as group:
        write(api.agent, "a.md", "Text")
        with grouped_events():
            write(api.agent, "departments/sales/b.md", "Text")
            write(api.agent, "departments/sales/c.md", "Text")
    write(api.agent, "d.md", "Text")

    assert entries(owner_client, actor=api.agent.pk) == [("d.md", 0), ("a.md", 2)]
    assert entries(owner_client, department="sales") == [("departments/sales/b.md", 1)]
    assert len(entries(owner_client, reverse("admin:activity_group", args=[group]))) == 3
    assert [event["target"] for event in api.ok("history")["events"]][1] == "departments/sales/c.md"

    url = reverse("admin:undo_group", args=[group])
    owner_client.post(url, {"seen": owner_client.get(url).context["plan"].fingerprint})
    assert [path for path in ("a.md", "departments/sales/c.md", "d.md") if find_file(path)] == ["d.md"]


def test_a_batch_is_headed_by_a_record_and_not_by_its_new_module_or_people(api, owner_client):
    rows = [{"data": {"label": name}, "person": {"name": name}} for name in ("Ana Roy", "Léo Roy")]
    api.ok("save_records", module="guests", department="sales", rows=rows)

    assert entries(owner_client, actor=api.agent.pk) == [("Guests · Ana Roy", 4)]


def test_a_purge_is_not_offered_to_be_undone(api, owner, owner_client, write):
    write(api.agent, "a.md", "Say marmelade at the door")
    purge_value(actor=owner, value="marmelade")

    timeline = owner_client.get("/admin/activity/")
    opened = owner_client.get(
        reverse("admin:activity_group", args=[timeline.context["entries"][0].event.group])
    )
    assert "Undo these changes" not in timeline.text + opened.text
