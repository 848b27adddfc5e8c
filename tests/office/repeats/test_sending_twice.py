import re
import threading
from copy import deepcopy
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection
from django.db.models import F
from django.test import Client
from django.urls import reverse

from classeur.setup.services import setup_code
from office.admin import tasks
from office.models import Agent, Task
from office.repeats import middleware
from office.repeats.models import Sending
from office.repeats.sendings import drop_old_sendings
from tests.api.oauth.flow import Flow, query_of, works
from tests.support import OWNER_EMAIL, PASSWORD, at_once, stored_text
from tests.support.forms import forms_of


def form_at(client, name, *args):
    url = reverse(name, args=args)
    return next(form for form in forms_of(client.get(url)) if form.action == url)


def twin_of(client):
    """The same browser, as it is before the answer to its next request arrives."""
    twin = Client(enforce_csrf_checks=True)
    twin.cookies = deepcopy(client.cookies)
    return twin


def let_pass(**time):
    gone = timedelta(**time)
    Sending.objects.update(expires_at=F("expires_at") - gone, answer_expires_at=F("answer_expires_at") - gone)


def token_in(page):
    return re.search(r"<pre[^>]*>([^<]+)", page.text)[1]


def test_the_second_answer_has_the_firsts_redirect_and_message(owner_client):
    form, twin = form_at(owner_client, "admin:task_new"), twin_of(owner_client)
    form.send(owner_client)
    assert "The task is created" in twin.get(form.send(twin)["Location"]).text
    assert Task.objects.count() == 1


def test_opening_the_page_again_or_changing_a_field_makes_another(owner_client):
    form_at(owner_client, "admin:task_new").send(owner_client)
    form = form_at(owner_client, "admin:task_new")
    form.send(owner_client)
    form.send(owner_client, details="More")
    assert Task.objects.count() == 3


@pytest.mark.django_db(transaction=True)
def test_taps_that_arrive_together_act_once(owner_client):
    form = form_at(owner_client, "admin:agent_add")
    twins = [twin_of(owner_client) for _ in range(4)]
    pages = at_once([lambda twin=twin: form.send(twin) for twin in twins])
    assert len({token_in(page) for page in pages}) == Agent.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_repeat_waits_for_a_slow_sending_then_says_that_it_is_unfinished(owner_client, monkeypatch):
    form, twin = form_at(owner_client, "admin:task_new"), twin_of(owner_client)
    started, may_end, create_task = threading.Event(), threading.Event(), tasks.create_task

    def slowly(**arguments):
        started.set()
        may_end.wait(60)
        return create_task(**arguments)

    monkeypatch.setattr(tasks, "create_task", slowly)
    first = threading.Thread(target=lambda: (form.send(owner_client), connection.close()))
    first.start()
    started.wait(60)
    with monkeypatch.context() as impatient:
        impatient.setattr(middleware, "LONGEST_WAIT", 0)
        assert "has not finished" in form.send(twin).text
    threading.Timer(0.2, may_end.set).start()
    assert form.send(twin).status_code == 302
    first.join()
    assert Task.objects.count() == 1


@pytest.mark.parametrize("first_answer_arrived", [False, True])
def test_set_up_sent_twice_signs_in_and_shows_the_token(db, first_answer_arrived):
    client = Client(enforce_csrf_checks=True)
    form = form_at(client, "setup", setup_code())
    second = client if first_answer_arrived else twin_of(client)
    assert token_in(form.send(client)) == token_in(form.send(second))
    assert second.get("/admin/").status_code == 200


def test_a_sign_in_is_answered_again_to_its_own_browser_alone(owner):
    client, stranger = Client(enforce_csrf_checks=True), Client()
    form, typed = form_at(client, "account_login"), {"login": OWNER_EMAIL, "password": PASSWORD}
    twin = twin_of(client)
    stranger.get(form.action)
    for browser in (client, twin, stranger):
        form.send(browser, **typed)
    assert [browser.get("/admin/").status_code for browser in (client, twin, stranger)] == [200, 200, 302]


def test_a_token_is_not_shown_again_after_signing_out(owner_client):
    form, twin = form_at(owner_client, "admin:agent_add"), twin_of(owner_client)
    token = token_in(form.send(owner_client))
    owner_client.post(reverse("account_logout"))
    assert token not in form.send(twin).text + form.send(owner_client).text


def test_no_answer_or_typed_text_is_stored_in_the_clear(owner_client):
    form = form_at(owner_client, "admin:task_new")
    assert "plum-tree" in form.send(owner_client, title="", details="plum-tree").text
    token = token_in(form_at(owner_client, "admin:agent_add").send(owner_client))
    stored = stored_text() + "".join(bytes(row.sealed_answer).decode() for row in Sending.objects.all())
    for secret in ("plum-tree", token, form.fields["csrfmiddlewaretoken"][0]):
        assert secret not in stored


def test_a_late_reload_does_nothing_and_says_so(owner_client):
    form = form_at(owner_client, "admin:agent_add")
    form.send(owner_client)
    let_pass(hours=1)
    drop_old_sendings()
    assert Sending.objects.get().sealed_answer is None
    assert "Nothing was done a second time" in form.send(owner_client).text
    assert Agent.objects.count() == 1
    let_pass(days=14)
    drop_old_sendings()
    assert not Sending.objects.exists()


def test_reloading_a_refused_form_shows_it_again_with_its_text(owner_client):
    form = form_at(owner_client, "admin:task_new")
    form.send(owner_client, title="", details="plum-tree")
    let_pass(hours=1)
    assert "plum-tree" in form.send(owner_client, title="", details="plum-tree").text


def test_a_form_that_met_an_outage_can_be_sent_again(owner_client, monkeypatch):
    def fail(**arguments):
        raise OperationalError

    form = form_at(owner_client, "admin:task_new")
    with monkeypatch.context() as outage:
        outage.setattr(tasks, "create_task", fail)
        assert form.send(owner_client).status_code == 503
    form.send(owner_client)
    assert Task.objects.count() == 1


def test_a_button_pressed_after_the_session_ended_leads_back_to_its_page(owner, client):
    came_from = {"Referer": "http://testserver/admin/tasks/?status=open"}
    sign_in = client.post(reverse("admin:task_release", args=[1]), headers=came_from)["Location"]
    signed_in = client.post(sign_in, {"login": OWNER_EMAIL, "password": PASSWORD})
    assert signed_in["Location"] == "/admin/tasks/?status=open"


def test_an_upload_is_known_by_its_content(owner_client):
    form = form_at(owner_client, "admin:import_people")
    first, second = form.send(owner_client), form.send(owner_client)
    other = form.send(owner_client, **{form.uploads[0]: SimpleUploadedFile("a.csv", b"name\nPaul\n")})
    assert first["Location"] == second["Location"] != other["Location"]
    assert "Iris" in owner_client.get(second["Location"]).text


def test_consent_given_twice_makes_one_agent_and_a_code_that_works(owner_client):
    flow = Flow(owner_client)
    allow = forms_of(owner_client.get(flow.address()))[0]
    first, second = allow.send(owner_client), allow.send(owner_client)
    assert first["Location"] == second["Location"]
    assert works(flow.exchange(query_of(second["Location"])["code"]))
    assert Agent.objects.count() == 1
