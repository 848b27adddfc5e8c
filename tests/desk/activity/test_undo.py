import pytest
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from desk.activity.planning import plan_undo
from desk.activity.undo import all_done_by, one_change
from dossier.reading import find_file
from office.models import Event
from office.tasks import note_task
from tests.desk.activity.undoing import undo_all, undo_now
from tests.support import speak
from tests.support.browser import DESKTOP, PHONE, assert_fits


def test_all_that_an_agent_did_since_a_time_is_undone_with_new_versions(api, agent, owner, write):
    write(agent, "kept.md", "Before")
    write(owner, "gone.md", "Needed")
    payment = api.ok("create_record", module="payments", department="finance", data={"amount": 5})
    nora = api.ok("save_person", name="Nora")
    since = timezone.now()

    write(agent, "kept.md", "Wrong")
    write(agent, "kept.md", "Worse")
    write(agent, "new.md", "Noise")
    api.ok("delete_file", path="gone.md", base_version=1, note="Test")
    api.ok("update_record", id=payment["id"], base_version=1, data={"amount": 500})
    api.ok("save_person", id=nora["id"], base_version=1, name="Wrong")
    stranger = api.ok("save_person", name="Stranger")
    api.ok("create_record", module="payments", data={"amount": 9}, person=stranger["id"])
    api.ok("deploy_site", site="shop", files={"index.html": "<p>Oops</p>"}, base_version=0, note="Test")

    outcome = undo_all(owner, agent, since)
    assert (len(outcome.steps), outcome.left) == (8, [])
    assert (find_file("kept.md").body, find_file("kept.md").version) == ("Before", 4)
    assert (find_file("new.md"), find_file("gone.md").body, find_file("sites/shop/index.html")) == (
        None,
        "Needed",
        None,
    )
    assert [record["data"] for record in api.ok("find_records", module="payments")["records"]] == [
        {"amount": 5}
    ]
    assert [person["name"] for person in api.ok("find_people")["people"]] == ["Nora"]
    assert plan_undo(all_done_by(agent, since)).steps == []


def test_what_someone_else_changed_since_is_left_and_listed(agent, owner, write):
    write(agent, "theirs.md", "Draft")
    write(owner, "theirs.md", "Polished")
    for actor, body in [(agent, "Draft"), (owner, "Polished"), (agent, "Spoiled")]:
        write(actor, "shared.md", body)
    outcome = undo_all(owner, agent)
    assert find_file("theirs.md").body == find_file("shared.md").body == "Polished"
    assert {left.subject.label: "Maëlle" in left.reason for left in outcome.left} == {
        "theirs.md": True,
        "shared.md": True,
    }


def test_a_person_whom_others_have_linked_stays(api, make_api, owner):
    nora = api.ok("save_person", name="Nora")
    make_api("Other").ok(
        "create_record", module="bookings", department="sales", data={"guests": 2}, person=nora["id"]
    )
    assert [left.subject.label for left in undo_all(owner, api.agent).left] == ["Nora"]


def test_changes_are_undone_one_at_a_time_newest_first(agent, owner, write):
    _first, second, third = (write(agent, "a.md", body) for body in ("One", "Two", "Three"))
    assert undo_now(owner, one_change(second)).steps == []
    undo_now(owner, one_change(third))
    undo_now(owner, one_change(second))
    assert find_file("a.md").body == "One"


def test_a_move_is_undone_whole_and_never_loses_the_text(api, owner, write):
    write(owner, "a.md", "Only copy")
    api.ok("move_file", path="a.md", to="b.md", base_version=1, note="Test")
    undo_now(owner, one_change(Event.objects.latest("id")))
    assert (find_file("a.md").body, find_file("b.md")) == ("Only copy", None)

    since = timezone.now()
    api.ok("move_file", path="a.md", to="b.md", base_version=3, note="Test")
    api.ok("move_file", path="b.md", to="c.md", base_version=3, note="Test")
    write(owner, "a.md", "Another file")
    assert undo_all(owner, api.agent, since).steps == []
    assert find_file("c.md").body == "Only copy"


def test_an_undo_covers_only_what_its_preview_showed(agent, owner_client, write):
    events = all_done_by(agent, write(agent, "a.md", "One").at)
    seen = plan_undo(events.all()).fingerprint
    write(agent, "b.md", "Two")
    page = owner_client.post(reverse("admin:undo_agent", args=[agent.pk]), {"seen": seen}, follow=True)
    assert "changed meanwhile" in page.text
    assert find_file("a.md")


def test_what_an_undo_leaves_is_named_though_it_is_no_file(owner_client, api, owner):
    task = api.ok("create_task", department="finance", title="Count the till")
    note_task(actor=owner, id=task["id"], note="Keep this one")

    page = owner_client.get(reverse("admin:undo_agent", args=[api.agent.pk]))

    assert [left.subject.label for left in page.context["plan"].left] == ["Count the till"]
    assert "<strong>Count the till</strong></a>" in page.text


def test_the_timeline_filters_by_who_department_and_day(owner_client, api, owner, write):
    write(api.agent, "departments/sales/a.md", "One")
    write(owner, "b.md", "Two")
    api.ok("create_task", department="finance", title="Count the till")

    def labels(**filters):
        return [
            entry.label for entry in owner_client.get(reverse("admin:activity"), filters).context["entries"]
        ]

    assert labels(actor=api.agent.pk) == ["Count the till", "departments/sales/a.md"]
    assert labels(department="sales") == ["departments/sales/a.md"]
    assert labels(day="2020-01-01") == []


def test_the_timeline_names_a_file_in_plain_words_as_it_then_was(owner_client, api, owner, write):
    write(owner, "rules/voice.md", "Warm")
    write(api.agent, "a.md", "# Spring fair")
    write(api.agent, "a.md", "# Autumn fair")
    api.ok("move_file", path="a.md", to="b.md", base_version=2, note="Tidier")

    page = owner_client.get(reverse("admin:activity")).text

    for words in (">your voice</a>", ">the file “Spring fair”</a>", ">the file “Autumn fair”</a>"):
        assert words in page
    assert "a.md → b.md" in page or "b.md ← a.md" in page


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
@pytest.mark.parametrize("language", ["fr", "en"])
def test_the_owner_undoes_an_agents_work_from_the_timeline(open_page, agent, owner, write, language, width):
    speak(owner, language)
    write(owner, "a.md", "Right")
    write(agent, "a.md", "Wrong")
    page = open_page(owner, width=width)
    page.goto(f"{reverse('admin:activity')}?actor={agent.pk}")
    assert_fits(page)
    with translation.override(language):
        page.get_by_role("link", name=_("Undo what %(name)s did") % {"name": "Claude"}).click()
    assert page.locator(".markdown ins").inner_text() == "Right"
    assert_fits(page)
    page.locator(".decision button").click()
    page.get_by_role("status").wait_for()
    assert find_file("a.md").body == "Right"


def test_a_time_at_the_edge_of_the_calendar_is_a_form_error(agent, owner_client):
    page = owner_client.get(reverse("admin:undo_agent", args=[agent.pk]), {"since": "0001-01-01T00:00"})
    assert "Enter a valid date/time" in page.text


def test_a_move_is_one_entry_and_its_former_department_still_sees_it(api, agent, owner_client, write):
    write(agent, "departments/sales/a.md", "Text")
    api.ok("move_file", path="departments/sales/a.md", to="a.md", base_version=1, note="Tidy")
    for filters in ({}, {"department": "sales"}):
        entries = owner_client.get(reverse("admin:activity"), filters).context["entries"]
        assert [entry.event.action for entry in entries[:2]] == ["moved", "created"]
