from functools import partial
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from desk.leaks.by_value import purge_value
from desk.notices.news import gather_news
from office import questions
from office.models import Event, Task
from office.questions import answer_question, ask_owner
from office.refusals import Refusal
from office.tasks import create_task
from tests.desk.activity.undoing import reasons, take_back, undo_all
from tests.support import KEY, at_once, stored_text

QUESTION = "May I offer a discount?"


@pytest.fixture
def task(owner):
    return str(create_task(actor=owner, department="sales", title="Quote").id)


def state(api):
    [task] = api.ok("list_tasks")["tasks"]
    return task["status"], [note["text"] for note in task["notes"]]


def test_a_question_waits_until_the_answer_opens_it(owner, api):
    asked = api.ok("ask_owner", question=QUESTION)
    assert (asked["title"], asked["status"], asked["department"]) == (QUESTION, "waiting", "operations")
    assert api.refused("task_held", "claim_task", id=asked["id"])["status"] == "waiting"
    api.refused("task_not_held", "release_task", id=asked["id"], done=True)
    assert [len(api.ok("list_tasks", status=status)["tasks"]) for status in ("open", "waiting")] == [0, 1]

    answer_question(actor=owner, id=asked["id"], answer="Ten per cent")
    assert state(api) == ("open", [QUESTION, "Ten per cent"])


def test_the_briefing_brings_an_answer_first_even_if_another_finished_its_task(owner, api, make_api, task):
    id = api.ok("ask_owner", question=QUESTION)["id"]
    assert [each["id"] for each in api.ok("briefing")["tasks"]] == [task, id]
    answer_question(actor=owner, id=id, answer="No")
    assert [each["id"] for each in api.ok("briefing", department="sales")["tasks"]] == [id, task]

    other = make_api("Other")
    other.ok("claim_task", id=id)
    other.ok("release_task", id=id, done=True)
    assert api.ok("briefing")["tasks"][0]["notes"][-1]["text"] == "No"


def test_asking_twice_asks_once(api):
    first = api.ok("ask_owner", question=QUESTION, choices=["Yes", "No"])
    assert api.ok("ask_owner", question=f" {QUESTION.lower()}", choices=["Yes", "No", "No"]) == first
    assert api.ok("ask_owner", question=QUESTION, choices=["Yes", "No"], task=first["id"]) == first
    api.refused("task_held", "ask_owner", question="And a gift?", task=first["id"])


@pytest.mark.django_db(transaction=True)
def test_simultaneous_askings_make_one_task(agent):
    at_once([partial(ask_owner, actor=agent, question=QUESTION)] * 4)
    assert Task.objects.count() == 1


def test_only_its_holder_asks_on_a_held_task_and_nobody_on_a_done_one(owner, api, make_api, task):
    api.ok("claim_task", id=task)
    make_api("Other").refused("task_held", "ask_owner", question=QUESTION, task=task)
    api.refused("department_mismatch", "ask_owner", question=QUESTION, task=task, department="finance")
    assert api.ok("ask_owner", question=QUESTION, task=task)["held_by"] is None
    answer_question(actor=owner, id=task, answer="No")
    api.ok("claim_task", id=task)
    api.ok("release_task", id=task, done=True)
    api.refused("already_decided", "ask_owner", question=QUESTION, task=task)


def test_a_narrowed_agent_asks_in_its_own_department(make_api):
    seller = make_api("Seller", departments=["sales"])
    assert seller.ok("ask_owner", question=QUESTION)["department"] == "sales"
    seller.refused("forbidden", "ask_owner", question=QUESTION, department="finance")


def test_questions_and_choices_are_checked(api, monkeypatch):
    api.refused("secret_found", "ask_owner", question=KEY)
    api.refused("secret_found", "ask_owner", question="Which?", choices=["None", KEY])
    for choices in ([" "], ["a" * 201], list("abcdefghi")):
        api.refused("invalid_arguments", "ask_owner", question="Which?", choices=choices)
    asked = api.ok("ask_owner", question="Which number? " * 60, choices=["06 39 98 41 27"])
    assert (asked["warnings"][0]["code"], asked["title"][-1]) == ("contact_found", "…")
    monkeypatch.setattr(questions, "MOST_WAITING", 1)
    api.refused("limit_reached", "ask_owner", question=QUESTION)


def test_only_the_owner_answers_and_only_what_was_shown(owner, staff, api, owner_client, task):
    api.ok("ask_owner", question=QUESTION, task=task)
    with pytest.raises(Refusal, match="Only the owner"):
        answer_question(actor=staff, id=task, answer="Yes")
    form = {"seen": owner_client.get("/admin/").context["questions"][0][1].id, "answer": "Go ahead"}
    answer_question(actor=owner, id=task, answer="No")
    late = owner_client.post(reverse("admin:task_answer", args=[task]), form).text
    assert ("not waiting for an answer" in late, "Go ahead</textarea>" in late) == (True, True)

    api.ok("ask_owner", question="Shall I delete it all?", task=task)
    stale = owner_client.post(reverse("admin:task_answer", args=[task]), form).text
    assert ("The question has changed" in stale, state(api)[0]) == (True, "waiting")


def test_the_owner_answers_from_the_home_page_in_a_tap_or_a_line(owner, api, open_page):
    api.ok("ask_owner", question=QUESTION, choices=["Yes", "No"])
    api.ok("ask_owner", question="Which day?", choices=["Monday"])
    page = open_page(owner)
    page.goto("/admin/")
    with page.expect_navigation():
        page.get_by_role("button", name="No", exact=True).click()
    page.get_by_label("Your answer").fill("Any Friday")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert [task["notes"][-1]["text"] for task in api.ok("list_tasks")["tasks"]] == ["Any Friday", "No"]


def test_a_notice_links_to_a_waiting_question_without_quoting_it(owner, api):
    asked = api.ok("ask_owner", question=QUESTION)
    notice, _modules = gather_news(Event.objects.all(), [])
    assert notice.title.endswith("1 question is waiting")
    assert notice.body == f"Claude has a question for you (Operations)\n{asked['url']}"
    answer_question(actor=owner, id=asked["id"], answer="No")
    assert gather_news(Event.objects.all(), [])[0] is None


def test_the_command_lists_and_answers(api):
    id = api.ok("ask_owner", question=QUESTION, choices=["Yes", "No"])["id"]
    call_command("answer", stdout=(listed := StringIO()))
    assert listed.getvalue().startswith(f"{id}  Claude  {QUESTION}  Yes | No")
    with pytest.raises(CommandError, match="then your answer"):
        call_command("answer", id)
    call_command("answer", id, "Not this year", stdout=StringIO())
    assert state(api) == ("open", [QUESTION, "Not this year"])
    with pytest.raises(CommandError, match="not waiting"):
        call_command("answer", id, "Yes")


def test_a_purge_reaches_the_question_its_choices_and_its_title(owner, api, owner_client):
    api.ok("ask_owner", question="Is Quillevère coming?", choices=["Quillevère is", "No"])
    purge_value(actor=owner, value="Quillevère")
    assert "Quillev" not in stored_text()
    [(_task, asked)] = owner_client.get("/admin/").context["questions"]
    assert (asked.note.endswith("coming?"), asked.details["choices"][1]) == (True, "No")


def test_undo_withdraws_a_question_unless_it_was_answered(owner, api, task):
    api.ok("ask_owner", question=QUESTION, task=task)
    outcome = undo_all(owner, api.agent)
    assert state(api) == ("open", [])
    take_back(owner, outcome)
    assert state(api) == ("waiting", [QUESTION])

    answer_question(actor=owner, id=task, answer="No")
    api.ok("note_task", id=task, note="I will anyway")
    assert reasons(undo_all(owner, api.agent)) == {"Quote": "Changed since by Maëlle."}
    assert state(api) == ("open", [QUESTION, "No"])
