"""Where an agent's work meets someone else's."""

from django.urls import reverse
from django.utils import timezone

from approvals.deciding import approve, approve_edited
from dossier.reading import find_file
from records.reading import get_record
from records.services import create_record, update_record
from tests.desk.activity.undoing import reasons, take_back, undo_all
from tests.support.days import in_days


def test_an_agents_line_is_taken_back_and_the_owners_stays(agent, owner, write):
    write(owner, "a.md", "One\n\nTwo\n\nThree\n")
    write(agent, "a.md", "Wrong\n\nTwo\n\nThree\n")
    write(owner, "a.md", "Wrong\n\nDeux\n\nThree\n")
    write(agent, "a.md", "Wrong\n\nDeux\n\nWorse\n")
    write(owner, "a.md", "Wrong\n\nDeux !\n\nWorse\n")
    outcome = undo_all(owner, agent)
    assert (find_file("a.md").body, outcome.left) == ("One\n\nDeux !\n\nThree\n", [])
    again = undo_all(owner, agent)
    assert (again.steps, again.left) == ([], [])
    take_back(owner, outcome)
    assert find_file("a.md").body == "Wrong\n\nDeux !\n\nWorse\n"


def test_an_agents_field_is_taken_back_and_the_owners_stays(api, owner):
    data = {"guests": 2, "note": "Window", "paid": 1}
    id = create_record(actor=owner, module="tables", department="sales", data=data).id
    api.ok("update_record", id=str(id), base_version=1, data={"guests": None, "paid": True})
    update_record(actor=owner, id=id, base_version=2, data={"note": "Terrace"})
    assert undo_all(owner, api.agent).left == []
    assert repr(get_record(id).data) == repr({"guests": 2, "note": "Terrace", "paid": 1})


def test_a_clash_shows_what_is_still_there_and_can_be_ticked(api, owner):
    id = create_record(actor=owner, module="tables", department="sales", data={"a": 1, "b": 1, "c": 1}).id
    api.ok("update_record", id=str(id), base_version=1, data={"a": 2, "b": 2})
    update_record(actor=owner, id=id, base_version=2, data={"a": 3, "c": 3})
    [left] = undo_all(owner, api.agent).left
    shown = left.still_there
    assert [name for name in shown.after if shown.after[name] != shown.before[name]] == ["A", "B"]
    assert get_record(id).data == {"a": 3, "b": 2, "c": 3}
    assert undo_all(owner, api.agent, ticked={f"record:{id}"}).left == []
    assert get_record(id).data == {"a": 1, "b": 1, "c": 3}


def test_approved_and_reworded_texts_stay_unless_ticked(api, owner, owner_client, write):
    def propose(path):
        return api.ok("propose", kind="file_change", path=path, body="Its text", base_version=1, note="Why")

    for path in ("rules/a.md", "rules/b.md", "rules/c.md"):
        write(owner, path, "Before")
    approve(actor=owner, id=propose("rules/a.md")["id"])
    approve(actor=owner, id=propose("rules/b.md")["id"])
    approve_edited(actor=owner, id=propose("rules/c.md")["id"], body="My words", base_version=1)
    outcome = undo_all(owner, api.agent)
    assert (outcome.steps, list(reasons(outcome).values())) == (
        [],
        ["Approved by Maëlle.", "Approved by Maëlle.", "Reworded by Maëlle."],
    )

    url = reverse("admin:undo_agent", args=[api.agent.pk])
    seen = owner_client.get(url).context["plan"].fingerprint
    owner_client.post(url, {"seen": seen, "also": ["file:rules/a.md", "file:rules/c.md"]})
    assert [find_file(f"rules/{name}.md").body for name in "abc"] == ["Before", "Its text", "Before"]


def test_a_time_typed_without_showing_it_undoes_nothing_older(agent, owner, owner_client, write):
    write(agent, "old.md", "Keep")
    url = reverse("admin:undo_agent", args=[agent.pk])
    page = owner_client.get(url).context
    form = {"seen": page["plan"].fingerprint, "shown_since": page["view"].form.data["since"]}
    typed = f"{in_days(2)}T00:00"
    answer = owner_client.post(url, {**form, "since": typed}, follow=True)
    assert find_file("old.md")
    assert "Nothing is undone yet" in answer.text
    assert f'value="{typed}"' in answer.text


def test_a_key_that_was_taken_since_is_listed_in_the_preview(api, owner):
    record = api.ok("create_record", module="stock", department="sales", key="A", data={"n": 1})
    task = api.ok("create_task", department="sales", title="Tidy")
    api.ok("claim_task", id=task["id"])
    since = timezone.now()
    api.ok("delete_record", id=record["id"], base_version=1)
    create_record(actor=owner, module="stock", key="A", data={"n": 2})
    assert list(reasons(undo_all(owner, api.agent, since)).values()) == ["Another record now has its key."]
