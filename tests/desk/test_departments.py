from django.urls import reverse

from office.models import Task
from tests.support import KEY


def test_a_department_shows_its_page_modules_and_tasks(owner_client, api):
    body = "# Workshop\n\nWe mend **bicycles**. <script>alert(1)</script>"
    api.ok("write", path="departments/workshop/page.md", body=body, base_version=0, note="A new department")
    api.ok("create_record", module="Repairs", department="workshop", data={"label": "Brakes"})
    api.ok("create_task", department="workshop", title="Order <b>tyres</b>")

    page = owner_client.get(reverse("admin:department", args=["workshop"])).text

    for shown in ("<strong>bicycles</strong>", "Not written yet", "Repairs", "Order &lt;b&gt;tyres"):
        assert shown in page
    assert "<script>alert" not in page
    assert "1 unfinished task" in owner_client.get(reverse("admin:departments")).text
    assert owner_client.get(reverse("admin:department", args=["legal"])).status_code == 404


def test_the_owner_creates_a_task_sees_who_holds_it_and_frees_it(owner_client, api):
    owner_client.post(reverse("admin:task_new"), {"title": "Call back", "department": "sales"})
    id = api.ok("claim_task", id=Task.objects.get().id)["id"]
    assert "Held by Claude until" in owner_client.get(reverse("admin:tasks")).text

    freed = owner_client.post(reverse("admin:task_release", args=[id]), {"next": "//elsewhere.example/"})

    assert freed.url == reverse("admin:tasks")
    assert api.ok("list_tasks")["tasks"][0]["status"] == "open"


def test_a_finished_task_leaves_the_list_and_keeps_its_note(owner_client, api):
    id = api.ok("create_task", department="sales", title="Call back")["id"]
    api.ok("claim_task", id=id)
    api.ok("release_task", id=id, done=True, note="She will order in May.")

    assert "Call back" not in owner_client.get(reverse("admin:tasks")).text
    assert "She will order in May." in owner_client.get(reverse("admin:tasks"), {"status": "done"}).text


def test_a_task_with_a_secret_comes_back_as_typed(owner_client):
    page = owner_client.post(
        reverse("admin:task_new"), {"title": "Pay", "department": "sales", "details": KEY}
    )
    assert (page.context["refusal"].code, KEY in page.text) == ("secret_found", True)
    assert not Task.objects.exists()
