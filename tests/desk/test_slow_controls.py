"""The owner's controls in a server, at a company so large that each of their pages takes long."""

import threading

import pytest
from django.urls import reverse

from desk.activity import undo
from desk.activity.planning import plan_undo
from desk.leaks import rescan
from desk.leaks.by_value import purge_value
from desk.leaks.purge import purge_version
from dossier.reading import find_file
from office.jobs import running, slow_pages
from office.jobs.models import Job
from office.models import Event
from people.services import create_person
from tests.conftest import signed_in
from tests.desk.activity.undoing import undo_all
from tests.support import stored_text
from tests.support.forms import forms_of

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def slow(owner_client, monkeypatch):
    owner_client.get(reverse("admin:purge_value"))
    monkeypatch.setattr(slow_pages, "wait_aside", lambda *_: False)
    monkeypatch.setattr(rescan, "SECONDS_WITHOUT_A_JOB", 0)
    monkeypatch.setattr(running, "SECONDS_AWAITED", 60)
    running.has_workers.set()
    yield
    running.has_workers.clear()
    join_jobs()


def join_jobs():
    for thread in threading.enumerate():
        if thread.name in running.KINDS:
            thread.join()


def write(api, path, body, base_version=0):
    api.ok("write", path=path, body=body, base_version=base_version, note="A note")


def test_the_preview_of_a_purge_waits_for_its_own_browser_and_stores_no_value(api, owner, owner_client, slow):
    write(api, "a.md", "Say tilleul47")
    url = reverse("admin:purge_value")
    found = owner_client.post(url, {"value": "tilleul47"}, follow=True)
    job = Job.objects.get()
    assert "Say [purged]" in found.text
    assert [file for file in job.folder.iterdir() if "tilleul" in file.read_text()] == []
    assert signed_in(owner).get(job.get_absolute_url(), follow=True).redirect_chain[-1][0] == url

    forms_of(found)[-1].send(owner_client, understood="on")
    assert "tilleul" not in stored_text()
    assert not job.result_file.exists()


def test_the_previews_of_an_undo_and_an_erasure_send_their_forms_to_the_right_page(
    api, owner, owner_client, slow
):
    write(api, "a.md", "Text")
    person = create_person(actor=owner, name="Ana Roux")
    for url in (
        reverse("admin:undo_agent", args=[api.agent.pk]),
        reverse("admin:erase_person", args=[person.id]),
    ):
        preview = owner_client.get(url, follow=True)
        assert preview.redirect_chain
        [form] = [form for form in forms_of(preview) if form.action.endswith(url) and not form.button]
        form.send(owner_client, understood="on")
    assert (find_file("a.md"), "Ana Roux" in stored_text()) == (None, False)


def test_a_page_is_drawn_after_the_server_has_let_go_of_its_request(owner_client, slow, monkeypatch):
    answered = threading.Event()
    monkeypatch.setattr(running, "SECONDS_AWAITED", 0)
    monkeypatch.setattr("desk.leaks.pages.find_value", lambda **_: answered.wait(30) and [])
    response = owner_client.post(reverse("admin:purge_value"), {"value": "tilleul47"})
    response.wsgi_request.environ.clear()
    answered.set()
    join_jobs()
    assert "Purge for good" in owner_client.get(response.url, follow=True).text


def test_a_download_is_offered_once_it_is_ready(owner, owner_client, slow):
    person = create_person(actor=owner, name="Ana Roux")
    ready = owner_client.get(reverse("admin:download_person", args=[person.id]), follow=True)
    assert "Your file is ready." in ready.text
    assert owner_client.get(f"{ready.redirect_chain[-1][0]}?download").json()["person"]["name"] == "Ana Roux"


def test_after_a_restart_a_page_is_asked_for_again(owner, owner_client, slow, jobs_wait):
    url = reverse("admin:erase_person", args=[create_person(actor=owner, name="Ana Roux").id])
    preview = owner_client.get(url).url
    search = owner_client.post(reverse("admin:purge_value"), {"value": "tilleul47"}).url
    running.run_jobs()
    assert owner_client.get(owner_client.get(preview).url).url == url
    assert "keeps nothing of what you had sent" in owner_client.get(search).text


def test_the_report_of_a_scan_goes_with_any_purge(api, owner, owner_client, slow):
    write(api, "a.md", "Text")
    report = owner_client.get(reverse("admin:rescan"), follow=True)
    assert ("Nothing found" in report.text, "Scan again" in report.text) == (True, True)
    purge_version(actor=owner, path="a.md", version=1)
    assert "Its report is gone" in owner_client.get(report.redirect_chain[-1][0], follow=True).text


def test_an_undo_under_way_does_not_write_back_what_is_purged_meanwhile(api, owner, make_api, monkeypatch):
    other = make_api("Other")
    write(other, "a.md", "One")
    write(other, "b.md", "Say tilleul47")
    write(api, "a.md", "Two", 1)
    write(api, "b.md", "Two", 1)
    in_turns = undo.in_turns

    def after_a_purge(*arguments, **options):
        monkeypatch.setattr(undo, "in_turns", in_turns)
        purge_value(actor=owner, value="tilleul47")
        in_turns(*arguments, **options)

    monkeypatch.setattr(undo, "in_turns", after_a_purge)
    outcome = undo_all(owner, api.agent, ticked={"nothing"})
    assert [(left.subject.label, left.reason) for left in outcome.left] == [
        ("b.md", "It changed while this undo ran.")
    ]
    assert (find_file("a.md").body, "tilleul" in stored_text()) == ("One", False)


def kept_by_jobs():
    return " ".join(file.read_text() for job in Job.objects.all() for file in job.folder.iterdir())


def leave_a_line_that_cannot_be_undone(api, other):
    write(other, "a.md", "One")
    write(api, "a.md", "Say tilleul47", 1)
    write(other, "a.md", "Say tilleul47 twice", 2)


def test_an_undo_keeps_nothing_that_was_purged_while_it_planned(api, owner, make_api, monkeypatch):
    leave_a_line_that_cannot_be_undone(api, make_api("Other"))
    revise_arguments = undo.revise_arguments

    def after_a_purge(job, **settled):
        assert "tilleul47" in str(settled)
        purge_value(actor=owner, value="tilleul47")
        revise_arguments(job, **settled)

    monkeypatch.setattr(undo, "revise_arguments", after_a_purge)
    events = Event.objects.filter(actor=api.agent)
    job = undo.start_undo(
        actor=owner, events=[each.id for each in events], seen=plan_undo(events).fingerprint
    )
    assert undo.outcome_of(job) is None
    assert "tilleul47" not in kept_by_jobs()


def test_the_report_of_an_undo_goes_with_a_version_that_it_quotes(api, owner, make_api):
    leave_a_line_that_cannot_be_undone(api, make_api("Other"))
    undo_all(owner, api.agent)
    assert "tilleul47" in kept_by_jobs()
    for version in (2, 3):
        purge_version(actor=owner, path="a.md", version=version)
    assert "tilleul47" not in kept_by_jobs()
